// Files, modules, states and tests, at and past the limits.
import { lines, output, resource } from "./text.mjs";

const calls = (count) => lines(count, (i) => `module "m${i}" { source = "./m" }`);
const moved = (from, to) => `moved {\n  from = terraform_data.${from}\n  to   = terraform_data.${to}\n}`;
const fourFiles = (extension, text) => Object.fromEntries([0, 1, 2, 3].map((i) => [`f${i}.${extension}`, text(i)]));
const list = (item, bytes) => `[${`${item},`.repeat(bytes / (item.length + 1))}${item}]`;
const dense = (item) => fourFiles("tf", (i) => `locals {\n  l${i} = ${list(item, 3_800_000)}\n}\n`);

const state = (resources) => JSON.stringify({ version: 4, serial: 1, lineage: "x", outputs: {}, resources });
const stored = (name, { count, module } = {}) => ({
  module,
  mode: "managed",
  type: "terraform_data",
  name,
  provider: 'provider["terraform.io/builtin/terraform"]',
  instances: Array.from({ length: count ?? 1 }, (_, i) => ({
    index_key: count && i,
    schema_version: 0,
    attributes: { id: `${module ?? name.slice(0, 10)}-${i}`, input: null, output: null, triggers_replace: null },
  })),
});

export const RUNAWAY = {
  "16 MB of numbers": dense("1"),
  "16 MB of references": dense("a.b"),
  "16 MB of operators": dense("1+1+1+1"),
  "16 MB of blocks": fourFiles("tf", (i) => lines(200_000, (j) => `data a b${i}_${j} {}`)),
  "16 MB of JSON syntax": fourFiles("tf.json", (i) => `{"locals":{"l${i}":${list("1", 3_800_000)}}}`),
  "16 MB of templates in JSON": fourFiles("tf.json", (i) => `{"locals":{"l${i}":"\${${list("1+1", 3_800_000)}}"}}`),
  "16 MB of variables files": { "main.tf": "\n", ...fourFiles("auto.tfvars", () => `v = ${list("1", 3_800_000)}\n`) },
  "16 MB of test files": {
    "main.tf": "\n",
    ...fourFiles("tftest.hcl", () => `variables {\n  v = ${list("1", 3_800_000)}\n}\n`),
    args: ["test"],
  },
  "many calls of a module with many locals": {
    "main.tf": calls(1900),
    "m/main.tf": `locals {\n${lines(20_000, (i) => `l${i} = 1`)}}\n`,
  },
  "many calls of a module with a huge expression": {
    "main.tf": calls(1900),
    "m/main.tf": `variable "v" { default = 1 }\nlocals {\n  l = try(1, ${list("var.v", 1_200_000)})\n}\n`,
  },
  "many calls of a module with many resources": {
    "main.tf": calls(1900),
    "m/main.tf": lines(100, (i) => resource(`a${i}`, "count = 0")),
  },
  "one block overridden many times": { "main.tf": resource("a"), "override.tf": resource("a").repeat(20_000) },
  "a state of tiny lists": { "main.tf": "\n", "terraform.tfstate": `{"version":4,"x":${list("[1]", 15_000_000)}}` },
  "a cloud of tiny objects": {
    "main.tf": "\n",
    ".planpad/cloud.json": `{"version":1,"data":{"a":{"x":${list('{"":1}', 15_000_000)}}}}`,
  },
  "a module manifest of tiny lists": {
    "main.tf": 'module "m" { source = "a/b/c" }\n',
    ".terraform/modules/modules.json": list("[1]", 15_000_000),
  },
  "a huge name to line up with": {
    "main.tf": `locals {\n${"a".repeat(500_000)} = 1\n${lines(20_000, (i) => `b${i} = 1`)}}\n`,
    args: ["fmt"],
  },
  "a huge module to upgrade": {
    ...fourFiles("tf", (i) => `locals {\n  l${i} = ${list('"${1}"', 3_500_000)}\n}\n`),
    args: ["0.12upgrade"],
  },
  "40,000 kinds of block with no schema": `resource "foo_bar" "a" {\n${lines(40_000, (i) => `b${i} {}`)}}\n`,
  "a huge name": resource("a".repeat(1_000_000), "count = 20000"),
  "a huge name in a move": {
    "main.tf": `${moved("a", "b".repeat(1_000_000))}\n`,
    "terraform.tfstate": state([stored("a", { count: 5000 })]),
  },
  "a huge name in the state": {
    "main.tf": "\n",
    "terraform.tfstate": state([stored("a".repeat(1_000_000), { count: 5000 })]),
  },
  "a huge module key in the state": {
    "main.tf": "\n",
    "terraform.tfstate": state([{ ...stored("a", { count: 5000 }), module: `module.m["${"k".repeat(1_000_000)}"]` }]),
  },
  "many instances through a long chain of moves": {
    "main.tf": resource("a5000", "count = 2000") + lines(5000, (i) => moved(`a${i}`, `a${i + 1}`)),
    "terraform.tfstate": state([stored("a0", { count: 2000 })]),
  },
  "many test runs of many instances": {
    "main.tf": resource("a", "count = 2000"),
    "a.tftest.hcl": lines(2000, (i) => `run "r${i}" {}`),
    args: ["test"],
  },
};

/** Each with the value of its output `o`. */
export const LEGITIMATE = {
  "a call with 20,000 arguments": [
    {
      "main.tf": `module "m" {\n  source = "./m"\n${lines(20_000, (i) => `  v${i} = ${i}`)}}\n${output("module.m.o")}`,
      "m/main.tf": lines(20_000, (i) => `variable "v${i}" {}`) + output("var.v19999"),
    },
    19_999,
  ],
  "a state with a module key of 5,000 bytes": [
    {
      "main.tf": `module "m" {\n  source = "./m"\n  for_each = toset(["${"k".repeat(5000)}"])\n}\n${output("values(module.m)[0].o")}`,
      "m/main.tf": resource("a") + output("terraform_data.a.id"),
      "terraform.tfstate": state([{ ...stored("a"), module: `module.m["${"k".repeat(5000)}"]` }]),
    },
    "a-0",
  ],
  "10,000 independent moves": [
    {
      "main.tf": lines(10_000, (i) => resource(`b${i}`) + moved(`a${i}`, `b${i}`)) + output("terraform_data.b9999.id"),
      "terraform.tfstate": state(Array.from({ length: 10_000 }, (_, i) => stored(`a${i}`))),
    },
    "a9999-0",
  ],
  "a resource that gains count in 9,000 module instances": [
    {
      "main.tf": `module "m" {\n  source = "./m"\n  count  = 9000\n}\n${output("module.m[8999].o")}`,
      "m/main.tf": resource("a", "count = 1") + output("terraform_data.a[0].id"),
      "terraform.tfstate": state(Array.from({ length: 9000 }, (_, i) => stored("a", { module: `module.m[${i}]` }))),
    },
    "module.m[8999]-0",
  ],
  "a chain of 10,000 moves": [
    resource("a10000", "input = 1") +
      lines(10_000, (i) => moved(`a${i}`, `a${i + 1}`)) +
      output("terraform_data.a10000.input"),
    1,
  ],
};
