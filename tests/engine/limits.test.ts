// Runaway input is refused by name, and big legitimate input works, on the real wasm stack.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "./engine.js";

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");
const chain = (count, first, next) =>
  `locals {\nv0 = ${first}\n${lines(count, (i) => `v${i + 1} = ${next(`local.v${i}`)}`)}\n}\n`;
const output = (value) => `output "o" {\n  value = ${value}\n}\n`;
const nested = (depth, open, inner, close) => open.repeat(depth) + inner + close.repeat(depth);

const RUNAWAY = {
  "deep brackets": output(nested(5000, "[", "1", "]")),
  "deep templates": output(nested(5000, '"${', "1", '}"')),
  "a long operator chain": output(Array(5000).fill("1").join(" + ")),
  "values that double": chain(60, "[1]", (last) => `[${last}, ${last}]`),
  "types that double": chain(60, "[1]", (last) => `false ? [${last}, ${last}] : null`),
  "values that deepen": chain(400, "1", (last) => `[${last}]`),
  "strings that double": chain(60, '"ab"', (last) => `"\${${last}}\${${last}}"`),
  "numbers that square": chain(60, "99", (last) => `${last} * ${last}`),
  "a huge exponent": output('"${1e99999999}!"'),
  "a huge count": 'resource "terraform_data" "a" {\n  count = 1e15\n}\n',
  "loops in loops": output(
    "length([for a in range(999) : [for b in range(999) : [for c in range(999) : c if false]]])",
  ),
  "a limit inside try":
    chain(18, "[1]", (last) => `[${last}, ${last}]`) + output("try(length([for i in range(999) : local.v18]), 0)"),
  "a limit in an unused arm": output('true ? "a" : format("%999999999s", "")'),
  "modules that multiply": {
    "main.tf": 'module "m" {\n  source = "./m"\n  count  = 1000\n}\n',
    "m/main.tf": 'resource "terraform_data" "a" {\n  count = 1000\n}\n',
  },
  "a big value in every instance": `${chain(17, "[1]", (last) => `[${last}, ${last}]`)}resource "terraform_data" "a" {\n  count = 10000\n  input = local.v17\n}\n`,
  "a template that branches for ever": {
    "main.tf": output('templatefile("t", {})'),
    t: '${try(templatefile("t", {}), "")}${try(templatefile("t", {}), "")}',
  },
  "deep syntax in a recursive template": {
    "main.tf": output('templatefile("t", {})'),
    t: `\${${nested(100, "[", 'templatefile("t", {})', "]")}}`,
  },
};

for (const [name, files] of Object.entries(RUNAWAY)) {
  test(`refuses ${name}`, async () => {
    const { ok, diagnostics } = await run(files, "plan");
    assert.equal(ok, false);
    assert.equal(diagnostics[0].summary, "Planpad limit reached");
    assert.ok(diagnostics[0].range);
  });
}

const LEGITIMATE = {
  "128 levels of brackets": [output(`length(flatten(${nested(126, "[", "1", "]")}))`), 1],
  "128 levels of calls": [output(nested(128, "abs(", "1", ")")), 1],
  "a 1 MB map": [
    `locals {\n m = {\n${lines(40000, (i) => `  "key-${i}" = "value-${i}"`)}\n }\n}\n${output("length(local.m)")}`,
    40000,
  ],
  "5,000 chained locals": [chain(5000, "0", (last) => `${last} + 1`) + output("local.v5000"), 5000],
  "5,000 instances that refer to 5,000 others": [
    `resource "terraform_data" "a" {\n  count = 5000\n  input = count.index\n}
resource "terraform_data" "b" {\n  count = 5000\n  input = terraform_data.a[count.index].input\n}\n${output("terraform_data.b[4999].input")}`,
    4999,
  ],
  "30 nested modules": [
    Object.fromEntries([
      ...Array.from({ length: 30 }, (_, i) => [
        `${"m/".repeat(i)}main.tf`,
        `module "m" {\n  source = "./m"\n}\n${output("module.m.o + 1")}`,
      ]),
      [`${"m/".repeat(30)}main.tf`, output("0")],
    ]),
    30,
  ],
  "a recursive template that ends": [
    {
      "main.tf": output('templatefile("t", { n = 3 })'),
      t: '%{ if n > 0 }${n}${templatefile("t", { n = n - 1 })}%{ endif }',
    },
    "321",
  ],
};

for (const [name, [files, expected]] of Object.entries(LEGITIMATE)) {
  test(`plans ${name}`, async () => {
    const { diagnostics, plan } = await run(files, "plan");
    assert.deepEqual(diagnostics, []);
    assert.equal(plan.output_changes.o.after, expected);
  });
}
