// Hover docs, signature help and the list of functions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, type Fixture } from "./assist.js";
import { session } from "./engine.js";

function hovers(rule: string, fixture: Fixture, expected: RegExp | null): void {
  test(rule, async () => {
    const docs = (await ask("assist.hover", fixture))?.docs;
    if (!expected) return assert.equal(docs, undefined);
    assert.match([docs?.title, docs?.flags.join(", "), ...(docs?.paragraphs ?? []), docs?.link].join(" | "), expected);
  });
}

const local = (value: string) => `locals {\n  a = ${value}\n}\n`;

hovers("a function", local('jo‸in("-", [])'), /^join\(separator string, lists\.\.\. list\(string\)\) string \|/);
hovers("a provider's function", local('provider::ti‸me::rfc3339_parse("")'), /^provider::time::rfc3339_parse\(/);
hovers("a block", "mov‸ed {}", /^moved \{ … \} .* new address/);
hovers("a meta-argument", 'resource "random_pet" "a" {\n  cou‸nt = 1\n}', /^count number .*`count\.index`/);
hovers(
  "a resource type",
  'resource "random_p‸et" "a" {}',
  /checked against the real provider.*hashicorp\/random\/[\d.]+\/docs\/resources\/pet$/,
);
hovers(
  "an argument",
  'resource "random_pet" "a" {\n  len‸gth = 1\n}',
  /^length number \| optional, forces replacement \| Defaults to `2`\. \| https:/,
);
hovers(
  "allowed values",
  'resource "tls_private_key" "a" {\n  algo‸rithm =\n}',
  /required.*One of `"ECDSA"`, `"ED25519"`, `"RSA"`/,
);
hovers("a cloud's argument", 'resource "aws_instance" "a" {\n  am‸i = "x"\n}', /^ami string .*forces replacement/);
hovers(
  "an attribute in a reference",
  `resource "random_password" "a" {}\n${local("random_password.a.res‸ult")}`,
  /^result string \| read-only, sensitive \|/,
);
hovers(
  "a variable",
  `variable "v" {\n  type = list(string)\n  description = "Zones."\n  default = ["a"]\n}\n${local("var.‸v")}`,
  /^var\.v list\(string\) \| {2}\| Zones\. \| Defaults to `\["a"\]`/,
);
hovers(
  "a sensitive default stays hidden",
  `variable "v" {\n  sensitive = true\n  default = "x"\n}\n${local("var.‸v")}`,
  /^var\.v \| sensitive \| $/,
);
hovers(
  "a module's input",
  { "main.tf": 'module "m" {\n  source = "./m"\n  na‸me = 1\n}', "m/a.tf": 'variable "name" { description = "Who." }' },
  /required \| Who\./,
);
hovers("a type", 'variable "v" {\n  type = object({ a = opti‸onal(string) })\n}', /may be left out/);
hovers("nothing in a comment", "# resou‸rce", null);
hovers("nothing in a string", local('"upp‸er(1)"'), null);
hovers("nothing for what is not declared", local("var.‸v"), null);

test("signature help names the parameter at the cursor", async () => {
  const cases: [string, string | undefined][] = [
    ["substr(‸", "substr 0"],
    ['substr("a,b", [1, 2][0], ‸)', "substr 2"],
    ['substr(upper("a"‸), 1)', "upper 0"],
    ['substr(upper("a")‸, 1)', "substr 0"],
    ['format("%s", 1, 2, ‸)', "format 1"],
    ['upper("a", ‸)', "upper null"],
    ["provider::terraform::encode_expr(\n    ‸\n  )", "provider::terraform::encode_expr 0"],
    ['upper("a,‸")', undefined],
    ["merge({ a = 1,‸ })", undefined],
    ["[for a in (‸) : a]", undefined],
    ["upper(1)‸", undefined],
  ];
  for (const [value, expected] of cases) {
    const help = await ask("assist.signature", local(value));
    assert.equal(help ? `${help.function.name} ${help.active}` : undefined, expected, value);
  }
});

test("every function is listed with its docs and an example", async () => {
  const functions = await session.ask(["assist.functions", null]);
  const names = functions.map(({ name }) => name);
  for (const name of ["try", "provider::time::rfc3339_parse", "provider::aws::arn_parse"])
    assert.ok(names.includes(name), name);
  for (const { name, docs, examples } of functions) assert.ok(docs && !docs.includes("```") && examples.length, name);
});
