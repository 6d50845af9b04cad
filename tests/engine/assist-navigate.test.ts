// Definitions, references and renaming. In a fixture, `«»` marks each place that names the symbol.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, type Files, type Fixture, read } from "./assist.js";
import { actions, after, analyze, filesOf, patched, places } from "./engine.js";

const mapped = (files: Files, change: (text: string) => string): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));

const plain = (files: Files) => mapped(files, (text) => text.replace(/[«»]/g, ""));

/** From each marked place, all of them are found and renamed, and the definition is the first. */
function names(rule: string, fixture: Fixture): void {
  test(rule, async () => {
    const marked: Files = filesOf(fixture);
    const spots = Object.entries(marked).flatMap(([path, text]) =>
      [...text.matchAll(/«/g)].map(({ index }, earlier) => ({ path, offset: index - 2 * earlier })),
    );
    const files = plain(marked);
    for (const { path, offset } of spots.filter((spot) => !spot.path.endsWith(".json"))) {
      const text = files[path] ?? "";
      const here = { ...files, [path]: `${text.slice(0, offset)}‸${text.slice(offset)}` };
      const found = (await ask("assist.references", here))?.places ?? [];
      const listed = found.map(({ range }) => `${range.filename}:${range.start.utf16}`);
      assert.deepEqual(
        listed.sort(),
        spots.map((spot) => `${spot.path}:${spot.offset}`).sort(),
        `from ${path}:${offset}`,
      );
      const to = (await ask("assist.definition", here))?.to;
      assert.deepEqual({ path: to?.filename, offset: to?.start.utf16 }, spots[0]);
      assert.deepEqual(
        await renamed(here, "neü"),
        mapped(marked, (own) => own.replace(/«.*?»/g, "neü")),
      );
    }
  });
}

async function renamed(fixture: Fixture, name: string, moved = false): Promise<Files> {
  const renaming = await ask("assist.rename", fixture, { name, moved });
  assert.equal(renaming?.refusal, null);
  return patched(read(fixture).files, renaming?.edits ?? []);
}

names("a root variable, with its values and tests", {
  "main.tf": `variable "«a»" {}
locals {
  a = "var.a é😀 \${var.«a»}" # var.a
  b = [for var in [] : var.a]
  c = { a = var.«a».a, (var.«a») = var.a-b }
}
module "m" {
  source = "./m"
  a      = var.«a»
}`,
  "m/main.tf": 'variable "a" {}\noutput "o" { value = var.a }',
  "terraform.tfvars": "«a» = { a = 1 }\r\n",
  "env/prod.tfvars.json": '{ "«a»": { "a": 1 } }',
  "tests/a.tftest.hcl":
    'variables {\n  «a» = 1\n}\nrun "r" {\n  expect_failures = [var.«a»]\n}\nrun "s" {\n  module {\n    source = "./m"\n  }\n  variables {\n    a = 1\n  }\n}',
});

names("a module's variable, with every caller's argument", {
  "m/main.tf": 'variable "«a»" {}\noutput "o" { value = var.«a» }',
  "main.tf": 'variable "a" {}\nmodule "x" {\n  source = "./m"\n  «a» = var.a\n}',
  "examples/uncalled/main.tf": 'module "y" {\n  source = "../../m"\n  «a» = { a = 1 }\n}',
});

names("an output, however the instance is reached", {
  "m/main.tf": 'output "«o»" { value = 1 }',
  "main.tf": `module "one" { source = "./m" }
module "many" {
  source   = "./m"
  for_each = toset(["o"])
}
output "o" {
  value = [module.one.«o», module.one["«o»"], module.many["o"].«o», module.many.o.«o», values(module.many)[*].«o», [for m in module.many : m.«o»]]
}
resource "terraform_data" "t" {
  for_each = module.many
  input    = each.value.«o»
}`,
});

names("a local value", {
  "a.tf": "locals {\n  «a» = 1\n}",
  "b.tf": 'output "a" {\n  value = <<EOT\nlocal.a ${local.«a»}\nEOT\n}',
});

names("a resource", {
  "main.tf": `resource "random_pet" "«a»" {}
data "random_pet" "a" {}
resource "random_id" "a" {
  prefix     = "\${random_pet.«a».id}\${resource.random_pet.«a».id}\${data.random_pet.a.id}"
  depends_on = [random_pet.«a», "random_pet.«a»"]
  lifecycle {
    replace_triggered_by = [random_pet.«a».id]
  }
}
import {
  to = random_pet.«a»
  id = "a"
}
moved {
  from = random_pet.z
  to   = random_pet.«a»
}`,
});

names("a resource in a module, by its address", {
  "m/main.tf": 'resource "random_pet" "«a»" {}',
  "main.tf": 'module "m" { source = "./m" }\nimport {\n  to = module.m.random_pet.«a»\n  id = "a"\n}',
  "a.tftest.hcl": "override_resource {\n  target = module.m.random_pet.«a»\n}",
});

names("a data source", 'data "local_file" "«a»" {}\noutput "a" { value = [data.local_file.«a».id, local_file.a] }');
names("a module call", {
  "main.tf": 'module "«m»" { source = "./m" }\noutput "m" { value = module.«m».m }',
  "m/a.tf": "",
});
names(
  "an iterator, but not one that hides it",
  "locals {\n  a = { for k, «v» in v : k => [«v».v, [for v in «v» : v]] if «v» != v() }\n}",
);
names("a template's iterator", 'locals {\n  a = "%{ for «v» in [] }v${«v»}%{ endfor }${v}"\n}');
names(
  "a dynamic block's iterator",
  'resource "a_b" "c" {\n  dynamic "d" {\n    iterator = «i»\n    for_each = i\n    content {\n      i = «i».key\n    }\n  }\n}',
);

names("a provider alias", {
  "main.tf": `provider "tls" { alias = "«b»" }
provider "random" { alias = "b" }
resource "tls_private_key" "b" { provider = tls.«b» }
module "m" {
  source    = "./m"
  providers = { tls.b = tls.«b» }
}`,
  "m/main.tf": "",
});

names("an alias that a module asks for", {
  "m/main.tf":
    'terraform {\n  required_providers {\n    tls = { configuration_aliases = [tls.«b»] }\n  }\n}\ndata "tls_public_key" "k" { provider = tls.«b» }',
  "main.tf": 'module "m" {\n  source    = "./m"\n  providers = { tls.«b» = tls }\n}',
});

test("a source and a path lead to their files", async () => {
  const others = { "m/a.tf": "", "m/main.tf": "", "t.tftpl": "" };
  const target = async (main: string) => (await ask("assist.definition", { ...others, "main.tf": main }))?.to.filename;
  assert.equal(await target('module "m" { source = "./‸m" }'), "m/main.tf");
  assert.equal(await target('locals { a = templatefile("${path.module}/t‸.tftpl", {}) }'), "t.tftpl");
});

test("renaming a dynamic block's label gives it an iterator", async () => {
  const block = (head: string, name: string) =>
    `resource "a_b" "c" {\r\n  dynamic "d" {\r\n    for_each = [] # all${head}\r\n    content {\r\n      e = ${name}.key\r\n    }\r\n  }\r\n}`;
  assert.deepEqual(await renamed(block("", "‸d"), "it"), { "main.tf": block("\r\n    iterator = it", "it") });
});

test("a rename is refused where it would change a meaning", async () => {
  const cases: [Fixture, string, RegExp][] = [
    ['variable "‸a" {}', "1st", /starts with a letter/],
    ['variable "‸a" {}', "a b", /starts with a letter/],
    ['variable "‸a" {}', "count", /meaning of its own/],
    ['variable "‸a" {}\nvariable "b" {}', "b", /already declared at `main.tf:2`/],
    [{ "main.tf": 'variable "‸a" {}', "terraform.tfvars": "a = 1\nb = 2" }, "b", /already given a value/],
    ["locals {\n  a = var.‸x\n}", "b", /not declared/],
    ["locals {\n  a = [for ‸x in [] : var.y]\n}", "var", /means something else/],
    ["locals {\n  a = [for ‸x in [] : [for y in [] : x]]\n}", "y", /means something else/],
    ["locals {\n  a = [for y in [] : [for ‸x in [] : y]]\n}", "y", /means something else/],
    ["locals {\n  a = [for ‸x, y in [] : 1]\n}", "y", /means something else/],
    ['resource "a_b" "‸c" {}\nremoved {\n  from = a_b.d\n}', "d", /already says what became of `a_b.d`/],
    ['variable "‸a" {}\nlocals {\n  b = "${var.a"\n}', "b", /without its partner/],
    [{ "main.tf": 'variable "‸a" {}', "x.tf.json": '{"locals": {"b": "${var.a}"}}' }, "b", /x\.tf\.json/],
    [{ ".terraform/modules/m/main.tf": 'variable "‸a" {}' }, "b", /downloaded module/],
  ];
  for (const [fixture, name, reason] of cases) {
    const renaming = await ask("assist.rename", fixture, { name });
    assert.match(renaming?.refusal ?? "", reason, JSON.stringify(fixture));
    assert.deepEqual(renaming?.edits, []);
  }
});

const STACK = {
  "main.tf": `resource "random_pet" "a" {
  count = 2
}

module "m" {
  source   = "./m"
  for_each = toset(["x", "y"])
  prefix   = random_pet.a[0].id
}
`,
  "m/main.tf": 'variable "prefix" {}\n\nresource "random_pet" "inner" { prefix = var.prefix } # last line',
};

/** Renames the block with this label. */
function relabel(files: Files, from: string, to: string, moved = true): Promise<Files> {
  const [path, text] = Object.entries(files).find(([, own]) => own.includes(`"${from}" {`)) ?? assert.fail(from);
  return renamed({ ...files, [path]: text.replace(`"${from}" {`, `"‸${from}" {`) }, to, moved);
}

async function assertOnlyMoves(files: Files): Promise<void> {
  const analysis = await analyze(files);
  assert.deepEqual(places(analysis), []);
  assert.deepEqual(
    actions(analysis).filter((action) => /create|delete|replace|update/.test(action)),
    [],
  );
}

test("with the moved block, a renamed resource or module is not destroyed", async () => {
  const applied = await after(STACK, "apply");
  for (const label of ["a", "m", "inner"]) {
    await assertOnlyMoves(await relabel(applied, label, "b"));
    assert.match(actions(await analyze(await relabel(applied, label, "b", false))).join(), /delete/);
  }
});

test("what a removed block forgets is still forgotten after its module is renamed", async () => {
  const applied = await after(STACK, "apply");
  const removed = "removed {\n  from = module.m.random_pet.inner\n  lifecycle { destroy = false }\n}\n";
  const files = { ...applied, "m/main.tf": 'variable "prefix" {}', "removed.tf": removed };
  assert.match((await relabel(files, "m", "n"))["removed.tf"] ?? "", /module\.n\.random_pet\.inner/);
  assert.doesNotMatch(actions(await analyze(await relabel(files, "m", "n"))).join(), /delete/);
});

test("renames chain, and can go back, whichever of them were applied", async () => {
  const applied = await after(STACK, "apply");
  const once = await relabel(applied, "a", "b");
  assert.match(
    once["main.tf"] ?? "",
    /count = 2\n\}\n\nmoved \{\n {2}from = random_pet\.a\n {2}to {3}= random_pet\.b\n\}\n\nmodule/,
  );
  for (const files of [once, await after(once, "apply")]) {
    const twice = await relabel(files, "b", "c");
    await assertOnlyMoves(twice);
    await assertOnlyMoves(await relabel(files, "b", "a"));
    await assertOnlyMoves(await relabel(twice, "c", "a"));
  }
  assert.deepEqual(await relabel(once, "b", "a", false), applied);
});
