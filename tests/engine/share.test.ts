// What the review of a scenario keeps out of links and exports, and that the receiver still gets the same plan.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import {
  findCredentials,
  parseScenario,
  play,
  printScenario,
  requestOf,
  scenarioOfFiles,
} from "../../wasm/js/scenario/index.js";
import { pathsIn, review } from "../../wasm/js/scenario/review.js";
import { after, session } from "./engine.js";

const SECRET = "Tr0ub4dor-and-3";
const VARIABLE = 'variable "v" {\n  sensitive = true\n}\n';
const USES = 'resource "terraform_data" "a" {\n  input = var.v\n}\n';
const DATABASE = (password) => `resource "aws_db_instance" "d" {
  identifier        = "app"
  engine            = "postgres"
  instance_class    = "db.t3.micro"
  allocated_storage = 10
  username          = "app"
  password          = ${password}
}\n`;

async function shared(given, keep = []) {
  const original = typeof given === "string" ? parseScenario(given) : "steps" in given ? given : scenarioOfFiles(given);
  const result = await review((question) => session.ask(["share.review", question]), original, { keep });
  const listed = result.items.map(({ id, reason }) => `${id} ${reason}`);
  return { ...result, original, listed, text: printScenario(result.scenario) };
}

/** What the receiver's plan changes, with the files that they end up with. */
async function received({ scenario }) {
  const { end } = await play(session, scenario);
  const { ok, entries, diagnostics } = await session.analyze(requestOf(end, ["plan", ...end.options]));
  assert.ok(ok, JSON.stringify(diagnostics));
  const changes = entries
    .filter(({ action }) => action !== "no-op")
    .map(({ action, address }) => `${action} ${address}`);
  return { changes, files: Object.fromEntries(end.files) };
}

function lacks({ text }, ...secrets) {
  for (const secret of secrets) assert.ok(!text.includes(secret), `${secret} is in:\n${text}`);
}

const stateOf = (resources, outputs = {}) =>
  JSON.stringify({ version: 4, serial: 1, lineage: "l", outputs, resources });
const resourceOf = (type, attributes, marked = []) => ({
  mode: "managed",
  type,
  name: "a",
  provider: `provider["registry.opentofu.org/hashicorp/${type.split("_")[0]}"]`,
  instances: [{ attributes, sensitive_attributes: marked }],
});

test("with nothing marked and nothing unread, the scenario is shared as it is", async () => {
  const result = await shared(`-- main.tf --\nvariable "password" {}\nresource "random_password" "p" { length = 9 }
output "o" { value = [var.password, file("a.txt")] }\n-- a.txt --\nhello\n-- terraform.tfvars --\npassword = "a name"\n$ apply`);
  assert.deepEqual(result.items, []);
  assert.equal(result.scenario, result.original);
});

const WAYS = {
  "an input": `$ input v=${SECRET}`,
  "the environment": `$ env TF_VAR_v=${SECRET}`,
  "terraform.tfvars": `-- terraform.tfvars --\nv = "${SECRET}" # was ${SECRET}`,
  "a heredoc": `-- a.auto.tfvars --\nv = <<-EOT\n  ${SECRET}\n  EOT\n`,
  JSON: `-- a.auto.tfvars.json --\n{"v": "${SECRET}"}`,
  "-var-file": `-- values --\nv = "${SECRET}"\n$ options -var-file values`,
  "-var": `$ apply -var v=${SECRET}\n$ options --var=v=${SECRET}`,
  "a value that loses": `$ env TF_VAR_v=${SECRET}\n$ options -var=v=other`,
  "an earlier step": `$ input v=${SECRET}\n$ apply\n$ input v=newer`,
  "an override's default": `-- override.tf --\nvariable "v" { default = "${SECRET}" }`,
  "a test": `$ input v=other\n-- a.tftest.hcl --\nrun "r" {\n  variables {\n    v = "${SECRET}"\n  }\n}`,
};
for (const [way, steps] of Object.entries(WAYS)) {
  test(`a sensitive variable's value gets a stand-in, given by ${way}`, async () => {
    const story = `-- main.tf --\n${VARIABLE}${USES}${steps}`;
    const result = await shared(story);
    lacks(result, SECRET);
    assert.deepEqual([result.listed, result.differences], [["var.v sensitive"], []]);
    assert.deepEqual((await received(result)).changes, (await received({ scenario: result.original })).changes);
    const kept = await shared(story, ["var.v"]);
    assert.equal(kept.scenario, kept.original);
    assert.deepEqual([kept.listed, kept.items[0].kept], [["var.v sensitive"], true]);
  });
}

test("a mark counts at every step, and an ephemeral variable is a secret too", async () => {
  const result = await shared(`-- main.tf --\nvariable "v" {}\n$ input v=${SECRET}\n$ apply
-- main.tf --\n${VARIABLE}variable "e" { ephemeral = true }\n$ input e=pin\n$ apply\n-- main.tf --\nlocals {}`);
  lacks(result, SECRET, "=pin");
  assert.deepEqual(result.listed, ["var.v sensitive", "var.e ephemeral"]);
});

test("a value is a secret if it is marked where it is used", async () => {
  const result = await shared({
    "main.tf": `variable "a" {}\nvariable "b" {}\nvariable "c" {}\n${DATABASE("var.a")}
module "m" {\n  source = "./m"\n  v = var.b\n}\nlocals { key = sensitive(file("key.pem")) }`,
    "m/main.tf": VARIABLE,
    "key.pem": "MIIEvQIBADAN\nBgkqhkiG9w0B\n",
    "terraform.tfvars": `a = "${SECRET}"\nb = "second-one"\nc = "eu-west-1"\n`,
  });
  lacks(result, SECRET, "second-one", "MIIE", "Bgkq");
  assert.deepEqual(result.listed, ["key.pem flows", "var.a flows", "var.b flows"]);
  assert.match(result.text, /eu-west-1/);
});

test("a literal in a sensitive argument gets a stand-in, and names stay", async () => {
  const result = await shared({
    "main.tf": `${DATABASE('"password"')}output "o" { value = { password = 1 }.password }`,
  });
  assert.deepEqual([result.listed, result.differences], [["aws_db_instance.d.password argument"], []]);
  assert.match(result.text, /password += "xxxxxxxx"/);
  assert.deepEqual(await findCredentials(session, result.scenario, result.standIns), []);
});

test("stand-ins keep type and shape, and are equal just where the secrets are", async () => {
  const value = `{ a = "${SECRET}", b = "${SECRET}", c = "Zq9xy7abc-def-8", port = 5432, on = true, none = null,
  ips = ["10.20.30.40"], json = "{\\"user\\":\\"administrator\\"}", encoded = "${btoa("open sesame")}" }`;
  const main = `variable "v" {\n  type = any\n  sensitive = true\n}
output "o" {\n  sensitive = true\n  value = merge(var.v, { json = jsondecode(var.v.json), encoded = base64decode(var.v.encoded) })\n}`;
  for (const step of [
    { kind: "write", path: "terraform.tfvars", content: `v = ${value}` },
    { kind: "input", name: "v", value },
  ]) {
    const steps = [{ kind: "write", path: "main.tf", content: main }, step, { kind: "run", args: ["apply"] }];
    const result = await shared({ steps });
    lacks(result, SECRET, "Zq9", "5432", "10.20", "administrator", btoa("open sesame"));
    assert.deepEqual(JSON.parse((await received(result)).files["terraform.tfstate"]).outputs.o.value, {
      a: "Xx1xx1xxx-xxx-1",
      b: "Xx1xx1xxx-xxx-1",
      c: "Xx1xx1xxx-xxx-2",
      port: 1111,
      on: true,
      none: null,
      ips: ["11.11.11.11"],
      json: { user: "xxxxxxxxxxxxx" },
      encoded: "xxxx xxxxxx",
    });
  }
});

test("a state and a cloud lose their secrets and all that derives from them, and still plan no change", async () => {
  const main = `${VARIABLE}${DATABASE("var.v")}
resource "random_password" "p" { length = 20 }
resource "aws_ssm_parameter" "url" {\n  name = "url"\n  type = "SecureString"\n  value = "pg://app:\${var.v}@db/\${random_password.p.result}"\n}
resource "terraform_data" "loud" { triggers_replace = upper(var.v) }
resource "terraform_data" "copy" { input = nonsensitive("x \${var.v} y") }
resource "local_sensitive_file" "f" {\n  filename = "f.txt"\n  content = var.v\n}
output "hash" {\n  sensitive = true\n  value = sha256("salt\${var.v}")\n}
output "whole" {\n  sensitive = true\n  value = aws_db_instance.d\n}`;
  const files = await after({ "main.tf": main, "terraform.tfvars": `v = "${SECRET}"` }, "apply");
  const generated = JSON.parse(files["terraform.tfstate"]).resources.find(({ type }) => type === "random_password");
  const result = await shared(files);
  const hash = (algorithm, text) => createHash(algorithm).update(text).digest("hex");
  lacks(result, SECRET, SECRET.toUpperCase(), hash("sha256", `salt${SECRET}`), hash("md5", SECRET));
  lacks(result, generated.instances[0].attributes.result, generated.instances[0].attributes.bcrypt_hash);
  assert.deepEqual(result.differences, []);
  assert.deepEqual((await received(result)).changes, (await received({ scenario: result.original })).changes);
  assert.equal((await received(result)).files["main.tf"], main);
  assert.ok(result.listed.includes("random_password.p.result stored"), result.listed.join());
  lacks(await shared(files, ["output.whole"]), SECRET);
});

test("a real state's marks count without a schema, as does a schema without marks", async () => {
  const step = (value) => ({ type: "get_attr", value });
  const key = { type: "index", value: { value: "k", type: "string" } };
  const state = stateOf(
    [
      resourceOf("acme_box", { id: "1", pin: 7391, map: { k: "abc", other: "plain" }, note: `is ${SECRET}.` }, [
        [step("pin")],
        [step("map"), key],
      ]),
      resourceOf("aws_db_instance", { id: "db", password: SECRET, gone: "dropped-by-schema" }, [[step("gone")]]),
    ],
    { o: { value: "from-output", type: "string", sensitive: true }, open: { value: "in view", type: "string" } },
  );
  const result = await shared({ "main.tf": `locals { copy = "${SECRET}" }`, "terraform.tfstate": state });
  lacks(result, SECRET, "7391", '"abc"', "dropped-by-schema", "from-output");
  assert.match(result.text, /in view.*plain/s);
  assert.deepEqual(result.differences, []);
  const kept = await shared(result.original, ["output.o"]);
  assert.match(kept.text, /from-output/);
  lacks(kept, SECRET);
});

test("an edit of the cloud repeats what the receiver's apply stores", async () => {
  const main = `${VARIABLE}resource "random_password" "p" { length = 20 }
${DATABASE("upper(var.v)")}resource "aws_secretsmanager_secret_version" "s" {\n  secret_id = "s"\n  secret_string = random_password.p.result\n}`;
  const story = parseScenario(`-- main.tf --\n${main}\n$ input v=${SECRET}\n$ apply`);
  const cloud = (await received({ scenario: story })).files[".planpad/cloud.json"].replace(
    "db.t3.micro",
    "db.t3.large",
  );
  story.steps.push({ kind: "write", path: ".planpad/cloud.json", content: cloud }, { kind: "mark", label: "edit" });
  const result = await shared(story);
  lacks(result, SECRET, SECRET.toUpperCase());
  assert.deepEqual([result.listed, result.differences], [["var.v sensitive"], []]);
  const { files } = await received(result);
  const { objects } = JSON.parse(files[".planpad/cloud.json"]);
  for (const [type, name] of [
    ["aws_db_instance", "password"],
    ["aws_secretsmanager_secret_version", "secret_string"],
  ]) {
    const stored = JSON.parse(files["terraform.tfstate"]).resources.find((resource) => resource.type === type);
    assert.equal(Object.values(objects[type])[0][name], stored.instances[0].attributes[name]);
  }
});

test("files that nothing reads are left out, whatever their names", async () => {
  const files = {
    "main.tf": `output "o" { value = [file("id_rsa"), fileexists("flag"), fileset("site", "*")] }
data "archive_file" "z" {\n  type = "zip"\n  source_dir = "src"\n  output_path = "z.zip"\n}`,
    id_rsa: "read",
    flag: "FLAG",
    "site/a.html": "PAGE",
    "src/index.js": "zipped",
    "draft/main.tf": "locals {",
    ".env": "TOKEN=1",
    "notes.md": "hello",
    "cert.pfx": Uint8Array.of(0xff, 0, 1),
    "prod.tfvars": 'a = "b"',
    "terraform.tfstate.backup": stateOf([], { o: { value: SECRET, type: "string", sensitive: true } }),
    "terraform.tfstate.d/prod/terraform.tfstate": stateOf([]),
  };
  const result = await shared(files);
  assert.deepEqual(pathsIn(result.scenario), [
    "draft/main.tf",
    "flag",
    "id_rsa",
    "main.tf",
    "site/a.html",
    "src/index.js",
  ]);
  lacks(result, "FLAG", "PAGE");
  assert.deepEqual(result.differences, []);
  const kept = await shared(files, ["cert.pfx", "terraform.tfstate.backup"]);
  assert.deepEqual((await received(kept)).files["cert.pfx"], files["cert.pfx"]);
  assert.ok(kept.listed.includes("output.o stored"));
  lacks(kept, SECRET);
});

test("a file that only an earlier step read goes in, and one that was removed unread does not", async () => {
  const result = await shared(`-- main.tf --\noutput "o" { value = file("a") }\n-- a --\n1\n-- .env --\nT=1\n$ apply
$ rm .env\n-- main.tf --\nlocals {}`);
  assert.deepEqual([pathsIn(result.scenario), result.listed], [["a", "main.tf"], [".env unread"]]);
  assert.doesNotMatch(result.text, /\.env/);
});

test("a provider's schema goes in untouched", async () => {
  const attributes = { password: { type: "string", optional: true, sensitive: true } };
  const provider = { resource_schemas: { acme_box: { version: 0, block: { attributes } } } };
  const schema = JSON.stringify({
    format_version: "1.0",
    provider_schemas: { "registry.opentofu.org/hashicorp/acme": provider },
  });
  const result = await shared({ "s.json": schema, "main.tf": 'resource "acme_box" "a" { password = "password" }' });
  assert.deepEqual([result.listed, result.differences], [["acme_box.a.password argument"], []]);
  assert.equal((await received(result)).files["s.json"], schema);
});

test("broken text hides no secret, and loses no configuration", async () => {
  const broken = [
    { "main.tf": VARIABLE, "terraform.tfvars": `v = "${SECRET}\nw = 1\n` },
    { "main.tf": VARIABLE, "terraform.tfvars": `v = ${SECRET}\n` },
    { "main.tf": VARIABLE, "terraform.tfvars": `v = "a"\nv = "${SECRET}"\n` },
    { "main.tf": VARIABLE, "terraform.tfvars": `v: "${SECRET}"\n` },
    { "main.tf": VARIABLE, "terraform.tfvars.json": `{"v": "${SECRET}",` },
    { "main.tf": VARIABLE, "terraform.tfvars": `misspelt = "${SECRET}"\n` },
    { "main.tf": 'variable "v" {\n  sensitive = tru', "terraform.tfvars": `v = "${SECRET}"\n` },
    { "main.tf": 'variable "v {\n  sensitive = true\n}', "terraform.tfvars": `v = "${SECRET}"\n` },
    { "main.tf": VARIABLE, "terraform.tfstate": `{"version": 4, "outputs": {"o": {"value": "${SECRET}", "sens` },
    { "main.tf": 'module "m" {\n  source = "./m', "m/main.tf": "locals {", "m/a.tftpl": "${", ".env": SECRET },
  ];
  for (const files of broken) {
    const result = await shared(files);
    lacks(result, SECRET, "Tr0ub4dor");
    const written = Object.keys(files).filter((path) => /\.(tf|tftpl)$/.test(path));
    for (const path of written)
      assert.equal(result.scenario.steps.find((step) => step.path === path)?.content, files[path]);
  }
});

test("a stand-in that changes the result is pointed out", async () => {
  const result = await shared(`-- main.tf --\nvariable "v" {\n  sensitive = true
  validation {\n    condition = startswith(var.v, "Tr0")\n    error_message = "No."\n  }\n}\n$ input v=${SECRET}\n$ apply`);
  assert.deepEqual(result.differences, [
    'Step 1, `apply`, gives the error "Invalid value for variable".',
    'The plan gives the error "Invalid value for variable".',
  ]);
});
