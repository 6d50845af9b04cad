// Completion. Most fixtures are broken, as text is while someone types it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, type Fixture, read } from "./assist.js";
import { after } from "./engine.js";

/** The items that start with what is typed, in the page's order. */
async function offered(fixture: Fixture, explicit = true) {
  const answer = await ask("assist.complete", fixture, { explicit });
  const { files, path, offset } = read(fixture);
  const typed = files[path]?.slice(answer?.from, offset) ?? "";
  return (answer?.items ?? [])
    .filter(({ label }) => label.startsWith(typed))
    .sort((a, b) => b.rank - a.rank || a.label.localeCompare(b.label));
}

const labels = async (fixture: Fixture, explicit = true) =>
  (await offered(fixture, explicit)).map(({ label }) => label);

/** `expected` is every label in order, or after `~` some that must be there and, with `!`, some that must not. */
function completes(rule: string, fixture: Fixture, expected: string): void {
  test(rule, async () => {
    const found = await labels(fixture);
    if (!expected.startsWith("~")) return assert.equal(found.join(" "), expected);
    for (const word of expected.split(" ").slice(1)) {
      assert.equal(found.includes(word.replace(/^!/, "")), !word.startsWith("!"), `${word} in ${found.slice(0, 40)}`);
    }
  });
}

const PET = 'resource "random_pet" "a" {}\n';
const KEY = 'resource "tls_private_key" "k" {\n';
const GROUP = 'resource "aws_security_group" "g" {\n';
const SERVERS =
  'variable "servers" {\n  type = map(object({ size = number, disks = list(object({ gb = number })) }))\n}\n';
const CHILD = {
  "child/main.tf": `variable "name" {}
variable "tier" {
  default = "small"
  validation {
    condition     = contains(["small", "large"], var.tier)
    error_message = "No."
  }
}
variable "disk" {
  type    = object({ gb = number, kind = optional(string) })
  default = null
}
resource "random_pet" "inner" {}
output "id" { value = { short = 1, long = 2 } }
`,
};
const call = (inside: string, rest = "") => ({
  ...CHILD,
  "main.tf": `module "m" {\n  source = "./child"\n${inside}\n}\n${rest}`,
});
const output = (value: string) => `output "o" {\n  value = ${value}\n}\n`;

completes("top-level blocks", "re‸", "resource removed");
completes("a block after one that lacks its brace", 'locals {\n  a = 1\n\nvariable "v" {\n  sen‸\n}', "sensitive");
completes("a body that is not closed yet", 'resource "random_pet" "a" {\n  pre‸', "prefix");
completes(
  "a line after an unclosed call",
  'resource "random_pet" "a" {\n  prefix = upper(\n  length = 1\n  se‸\n}',
  "separator",
);
completes(
  "a line after an unclosed string",
  'resource "random_pet" "a" {\n  prefix = "a${var."\n  se‸\n}',
  "separator",
);
completes("non-ASCII text and CRLF", '# é😀\r\nresource "random_pet" "ü" {\r\n  pre‸\r\n}\r\n', "prefix");
completes("required arguments come first", 'resource "random_integer" "a" {\n  m‸\n}', "max min");
completes(
  "neither what is set nor what is computed",
  'resource "random_integer" "a" {\n  min = 1\n  ‸\n  count = 1\n}',
  "~ max seed lifecycle !min !result !id !count !for_each",
);
completes("lifecycle", 'resource "random_pet" "a" {\n  lifecycle {\n    pre‸\n  }\n}', "prevent_destroy precondition");
completes("a data source's lifecycle", 'data "local_file" "a" {\n  lifecycle {\n    pre‸\n  }\n}', "precondition");
completes("a nested block", 'resource "tls_cert_request" "a" {\n  subject {\n    co‸\n  }\n}', "common_name country");
completes("an attribute written as blocks", `${GROUP}  ingress {\n    from‸\n  }\n}`, "from_port");
completes("a dynamic block's label", `${GROUP}  dynamic "‸" {}\n}`, "~ ingress egress !name !lifecycle");
completes(
  "a dynamic block's content",
  `${GROUP}  dynamic "ingress" {\n    content {\n      to_‸\n    }\n  }\n}`,
  "to_port",
);
completes(
  "a provisioner",
  'resource "terraform_data" "a" {\n  provisioner "local-exec" {\n    ‸\n  }\n}',
  "~ command when !inline",
);
completes("a provider block", 'provider "aws" {\n  regi‸\n}', "region");
completes("a backend", 'terraform {\n  backend "s3" {\n    buck‸\n  }\n}', "bucket");
completes(
  "a provider requirement",
  "terraform {\n  required_providers {\n    a = {\n      ‸\n    }\n  }\n}",
  "source configuration_aliases version",
);

completes("resource types", 'resource "random_p‸', "random_password random_pet");
completes("data source types", 'data "local_‸" "a" {}', "~ local_file !random_pet");
completes(
  "a cloud is a prefix until it is named",
  'resource "‸"',
  "~ random_pet terraform_data google_ !google_project",
);
completes(
  "a cloud's table loads for its first resource",
  'resource "azurerm_resource_group‸',
  "~ azurerm_resource_group",
);
completes("module sources", { ...CHILD, "main.tf": 'module "m" {\n  source = "‸"\n}' }, "./child");

completes("module inputs", call("  tier = 1\n  ‸"), "~ name disk count !tier !source");
completes("attributes of an input", call("  disk = {\n    ‸\n  }"), "gb kind");
completes("values that a validation lists", call('  tier = "‸"'), "large small");
completes("module outputs", call("  name = 1", output("module.m.‸")), "id");
completes("keys of an output", call("  name = 1", output("module.m.id.‸")), "long short");
completes(
  "a module that nothing calls",
  { "lone/main.tf": `locals {\n  a = { b = 1 }\n}\n${output("local.a.‸")}` },
  "b",
);

completes("allowed values", `${KEY}  algorithm = "‸"\n}`, "ECDSA ED25519 RSA");
completes("allowed values in an arm", `${KEY}  algorithm = true ? "RSA" : "EC‸\n}`, "ECDSA");
completes("allowed elements", 'resource "tls_self_signed_cert" "a" {\n  allowed_uses = ["ser‸"]\n}', "server_auth");
completes("a cloud's allowed values", 'resource "aws_vpc" "a" {\n  instance_tenancy = "‸"\n}', "~ default dedicated");
completes("a constant refers to nothing", `${PET}variable "v" {\n  sensitive = ‸\n}`, "false true null");
completes("types", 'variable "v" {\n  type = list(s‸)\n}', "string set");
completes("optional only in an object", 'variable "v" {\n  type = object({ a = o‸ })\n}', "object optional");

completes("variables", `${SERVERS}${output("var.‸")}`, "servers");
completes("a whole reference", `${SERVERS}${output("va‸")}`, "var.servers values");
completes("in an interpolation without its brace", `${SERVERS}${output('"a-${var.‸"')}`, "servers");
completes("in a heredoc", `${SERVERS}${output("<<EOT\n${var.‸\nEOT")}`, "servers");
completes("a local value does not offer itself", "locals {\n  a = 1\n  b = local‸\n}", "local.a");
completes("resource names", `${PET}${output("random_pet.‸")}`, "a");
completes("resource attributes", `${PET}${output("random_pet.a.‸")}`, "id keepers length prefix separator");
completes(
  "attributes of a broken resource",
  `resource "random_pet" "a" {\n  length =\n}\n${output("random_pet.a.i‸")}`,
  "id",
);
completes("after a splat", `resource "random_pet" "a" { count = 0 }\n${output("random_pet.a[*].i‸")}`, "id");
completes(
  "inside a nested block's value",
  `${GROUP}}\n${output("one(aws_security_group.g.ingress).from‸")}`,
  "from_port",
);
completes("keys of a known object", `locals {\n  a = merge({ b = 1 }, { c = 2 })\n}\n${output("local.a.‸")}`, "b c");
completes("keys in an index", `locals {\n  a = { "b c" = 1 }\n}\n${output('local.a["‸"]')}`, "b c");
completes("no keys of a sensitive map", `locals {\n  a = sensitive(tomap({ b = 1 }))\n}\n${output("local.a.‸")}`, "");
completes("no keys of a sensitive object", `locals {\n  a = sensitive({ b = 1 })\n}\n${output("local.a.‸")}`, "");
completes("each only with for_each", 'resource "random_pet" "a" {\n  prefix = each‸\n}', "");
completes(
  "each.value, from a type alone",
  `${SERVERS}resource "random_pet" "a" {\n  length = each.value.‸\n  for_each = var.servers\n}`,
  "disks size",
);
completes(
  "each.value through a filter",
  `${SERVERS}locals {\n  big = { for k, v in var.servers : k => v if v.size > 1 }\n}\nresource "random_pet" "a" {\n  for_each = true ? local.big : {}\n  length = each.value.‸\n}`,
  "disks size",
);
completes("count.index", 'resource "random_pet" "a" {\n  count = 2\n  length = count‸\n}', "count.index");
completes("self", 'resource "random_pet" "a" {\n  lifecycle {\n    postcondition {\n      condition = self.i‸\n', "id");
completes("path", output("path.‸"), "cwd module root");
completes("for iterators", `${SERVERS}${output("[for name, srv in var.servers : [for d in srv.disks : d.‸]]")}`, "gb");
completes("an iterator is not in its own collection", output("[for item in ite‸"), "");
completes("a template's iterator", output('"%{ for item in [] }${ite‸}%{ endfor }"'), "item");
completes(
  "a dynamic iterator",
  `${SERVERS}${GROUP}  dynamic "ingress" {\n    for_each = var.servers\n    iterator = it\n    content {\n      to_port = it.value.‸`,
  "disks size",
);
completes("functions", output("upper(cidrs‸)"), "cidrsubnet cidrsubnets");
completes("provider functions", output("provider::time::rfc‸"), "rfc3339_parse");

completes(
  "depends_on",
  call("  name = 1", `${PET}resource "random_pet" "b" {\n  depends_on = [‸]\n}`),
  "module.m random_pet.a",
);
completes(
  "ignore_changes",
  'resource "random_pet" "a" {\n  lifecycle {\n    ignore_changes = [length, ‸]\n  }\n}',
  "keepers prefix separator",
);
completes(
  "an import goes into modules",
  call("  name = 1", "import {\n  to = module.m.‸\n}"),
  "module.m.random_pet.inner",
);
completes("provider aliases", `provider "tls" { alias = "b" }\n${KEY}  provider = tls.‸\n}`, "tls.b");
completes(
  "variables in .tfvars",
  { "main.tf": `${SERVERS}variable "set" {}`, "terraform.tfvars": "set = 1\ns‸" },
  "servers",
);
completes(
  "attributes in .tfvars",
  { "main.tf": SERVERS, "env/a.tfvars": "servers = { a = { disks = [{ ‸ }] } }" },
  "gb",
);

const tested = (text: string) => ({ "main.tf": `${SERVERS}${PET}${output("1")}`, "tests/a.tftest.hcl": text });
completes("a run", tested('run "a" {\n  command = ‸\n}'), "apply plan");
completes("a test's variables", tested("variables {\n  ‸\n}"), "servers");
completes("an assertion", tested('run "a" {\n  assert {\n    condition = ‸'), "~ output.o random_pet.a var.servers");
completes("earlier runs", tested('run "a" {}\nrun "b" {\n  variables {\n    servers = run.‸\n  }\n}\nrun "c" {}'), "a");
completes(
  "a mock's defaults",
  tested('mock_provider "random" {\n  mock_resource "random_pet" {\n    defaults = { i‸ }'),
  "id",
);
completes(
  "a provider of one's own",
  { "main.tf": "", "a.mock.hcl": 'resource "a_b" {\n  attribute "c" {\n    forc‸' },
  "forces_replacement",
);

test("a moved block is offered what only the state has, first", async () => {
  const files = await after(PET, "apply");
  const main = 'resource "random_pet" "b" {}\nmoved {\n  from = ‸\n}';
  assert.deepEqual(await labels({ ...files, "main.tf": main }), ["random_pet.a", "random_pet.b"]);
});

test("a new block comes with what it requires, and an existing one keeps what it has", async () => {
  const snippet = async (fixture: Fixture) => (await offered(fixture))[0]?.snippet;
  assert.equal(
    await snippet('variable "v" {\n  valid‸\n}'),
    "validation {\n\tcondition     = ${}\n\terror_message = ${}\n}",
  );
  assert.equal(await snippet('resource "random_integer" "a" {\n  ‸\n}'), "max = ${}\nmin = ${}");
  assert.equal(await snippet(`${PET}resource "random_pet" "b" {\n  depends_on = ‸\n}`), "[random_pet.a${}]");
  assert.equal(await snippet('resource "random_pet" "a" {\n  pre‸ = 1\n}'), null);
  assert.equal(
    await snippet(`resource "random_pet" "a" { count = 1 }\n${output("random_pet.a.i‸")}`),
    "[${1:0}].id${}",
  );
});

test("nothing pops up where it is not wanted", async () => {
  const quiet = [
    "# re‸",
    "/* re‸ */",
    "/*\nre‸",
    `${KEY}  algorithm = "RSA" # al‸\n}`,
    output('"up‸"'),
    output('"${1} var.‸"'),
    output("<<EOT\nvar.‸\nEOT"),
    output("<<-up‸"),
    output("1.‸"),
    output("[‸]"),
    output("[for up‸"),
    output("[for a in [] : a i‸]"),
    output("{ up‸ }"),
    "locals {\n  up‸\n}",
    'resource "random_pet" "ra‸" {}',
    'resource "random_pet" "a" {\n  ‸\n}',
  ];
  for (const fixture of quiet) assert.equal(await ask("assist.complete", fixture), null, fixture);
});

test("text that is newer than the analysis is completed", async () => {
  const text = `${PET}${output("random_pet.a.")}`;
  const answer = await ask("assist.complete", `‸${PET}`, { text, offset: text.lastIndexOf(".") + 1 });
  assert.ok(answer?.items.some(({ label }) => label === "id"));
});
