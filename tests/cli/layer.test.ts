// What commands see through the pretend layer, and how it holds up.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { PROGRAM, realState, Scratch, stored } from "./program.js";

const OUTPUT = 'output "o" { value = "pretend" }\n';
const VPC = 'resource "aws_vpc" "v" { cidr_block = "10.0.0.0/16" }\n';
const vpcState = (id: string) => realState("real", [stored("aws_vpc", "v", { id, cidr_block: "10.0.0.0/16" })]);
const backend = (body: string) => `terraform {\n  backend "local" {\n    ${body}\n  }\n}\n`;
const files = (count: number, content: string) => `resource "local_file" "f" {
  count    = ${count}
  filename = "out/\${count.index}.txt"
  content  = "${content}"
}`;

test("commands see pretend files and deletions, until the real file is edited", (t) => {
  const folder = new Scratch(t, { "main.tf": files(1, "pretend"), "out/0.txt": "real" });
  const seen = () => folder.ok(["console", 'try(file("out/0.txt"), "gone")']).trim();
  folder.ok("apply");
  assert.equal(seen(), '"pretend"');
  assert.equal(folder.run("plan -detailed-exitcode").status, 0);
  folder.ok("destroy");
  assert.equal(seen(), '"gone"');
  folder.ok("apply");
  folder.write({ "out/0.txt": "edited" });
  assert.equal(seen(), '"edited"');
  assert.match(folder.ok("plan"), /1 to add/);
});

test("a change of the real state is told until reset drops the layer", (t) => {
  const folder = new Scratch(t, { "main.tf": OUTPUT, "terraform.tfstate": realState("first") });
  folder.ok("apply");
  assert.deepEqual(folder.run("output -raw o"), { status: 0, stdout: "pretend", stderr: "" });
  folder.write({ "terraform.tfstate": realState("second") });
  for (const args of ["plan", "destroy", "output -json", "console 1"]) {
    assert.match(folder.run(args).stderr, /The real state has changed.*planpad reset/s, args);
  }
  folder.ok("reset");
  assert.deepEqual(folder.run("output -raw o"), { status: 0, stdout: "second", stderr: "" });
});

test("the real state is the one that OpenTofu would use", (t) => {
  const folder = new Scratch(t, {
    "main.tf": `variable "env" {}\n${backend('path = "../states/${var.env}.json"')}${OUTPUT}`,
    "terraform.tfstate": realState("left over"),
    "../states/a.json": realState("a"),
    "../states/b.json": realState("b"),
    "../states/c.json": "{ damaged",
  });
  folder.ok("apply -var=env=a");
  assert.equal(folder.ok("output -var=env=a -raw o"), "pretend");
  assert.equal(folder.ok("output -var=env=b -raw o"), "b");
  assert.equal(folder.ok("output -state=terraform.tfstate -raw o"), "left over");
  assert.match(folder.run("output -var=env=c").stderr, /on \.\.\/states\/c\.json line 1.*\{ damaged/s);
  assert.match(folder.run("output").stderr, /The state cannot be found/);
  folder.ok("validate");

  // As after `tofu init -backend-config=path=...`.
  const data = join(folder.around, "data");
  const record = { version: 3, backend: { type: "local", config: { path: "../states/b.json", workspace_dir: null } } };
  folder.write({ "main.tf": backend(""), "../data/terraform.tfstate": JSON.stringify(record) });
  assert.equal(folder.ok("output -raw o", { TF_DATA_DIR: data }), "b");
  folder.write({ "main.tf": backend('path = "elsewhere"') });
  assert.match(folder.run("plan", { env: { TF_DATA_DIR: data } }).stderr, /another state.*states\/b\.json/s);
});

test("TF_DATA_DIR holds the selected workspace and the modules", (t) => {
  const folder = new Scratch(t, {
    "main.tf": 'module "m" { source = "example/m/null" }\noutput "o" { value = module.m.o }',
    ".terraform/environment": "unused",
    "terraform.tfstate.d/prod/terraform.tfstate": realState("prod"),
    "../data/environment": "prod",
    "../data/modules/m/main.tf": 'output "o" { value = "downloaded" }',
  });
  const TF_DATA_DIR = join(folder.around, "data");
  const module = { Key: "m", Source: "registry.opentofu.org/example/m/null", Dir: join(TF_DATA_DIR, "modules", "m") };
  folder.write({ "../data/modules/modules.json": JSON.stringify({ Modules: [module] }) });
  assert.match(folder.ok("plan", { TF_DATA_DIR }), /"prod" -> "downloaded"/);
});

test("workspaces are made, selected and deleted only in the layer", (t) => {
  const folder = new Scratch(t, { "main.tf": OUTPUT });
  fs.mkdirSync(join(folder.path, "terraform.tfstate.d", "empty"), { recursive: true });
  const before = folder.snapshot();
  folder.ok("workspace new a");
  assert.equal(folder.ok("workspace list"), "  default\n* a\n  empty\n\n");
  for (const args of ["apply", "workspace select default", "workspace delete a", "workspace delete empty"]) {
    folder.ok(args);
  }
  assert.equal(folder.ok("workspace list"), "* default\n\n");
  assert.deepEqual(folder.snapshot(), before);
});

test("the objects of a second real state exist, after an apply on the first", (t) => {
  const folder = new Scratch(t, {
    "main.tf": VPC,
    "terraform.tfstate": vpcState("vpc-1"),
    "terraform.tfstate.d/prod/terraform.tfstate": vpcState("vpc-2"),
  });
  folder.ok("destroy");
  assert.doesNotMatch(folder.ok("plan", { TF_WORKSPACE: "prod" }), /will be created|has been deleted/);
  assert.match(folder.ok("destroy", { TF_WORKSPACE: "prod" }), /1 destroyed/);
});

test("an edit of cloud.json is drift, and reset keeps what the user wrote there", (t) => {
  const written = { version: 1, objects: {}, data: { "data.aws_region.r": { name: "x" } } };
  const folder = new Scratch(t, {
    "main.tf": VPC,
    "terraform.tfstate": vpcState("vpc-1"),
    ".planpad/cloud.json": JSON.stringify(written),
  });
  assert.match(folder.ok("apply"), /1 added/);
  folder.write({ ".planpad/cloud.json": folder.read(".planpad/cloud.json").replace("10.0.0.0/16", "10.9.0.0/16") });
  assert.match(folder.ok("plan"), /"10.9.0.0\/16" -> "10.0.0.0\/16"/);
  folder.ok("reset");
  const { objects, data } = JSON.parse(folder.read(".planpad/cloud.json"));
  assert.deepEqual([objects, data], [written.objects, written.data]);
});

test("-state-out and -generate-config-out write real files, but never over the user's", (t) => {
  const main = `${VPC}resource "terraform_data" "a" {}\nresource "terraform_data" "b" {}\n`;
  const folder = new Scratch(t, { "main.tf": main, "real.tfstate": realState("real") });
  folder.ok("apply");
  assert.match(folder.run("state mv -state-out=real.tfstate aws_vpc.v aws_vpc.v").stderr, /Refusing to write/);
  for (const address of ["aws_vpc.v", "terraform_data.a"]) folder.ok(`state mv -state-out=out ${address} ${address}`);
  folder.ok("taint -state-out=terraform.tfstate terraform_data.b");
  assert.deepEqual([folder.read("real.tfstate"), folder.has("terraform.tfstate")], [realState("real"), false]);
  const { resources } = JSON.parse(folder.read("out"));
  assert.equal(resources.length, 2);

  const id = resources.find(({ type }) => type === "aws_vpc").instances[0].attributes.id;
  folder.write({ "main.tf": `import {\n  to = aws_vpc.w\n  id = "${id}"\n}` });
  folder.run("plan -generate-config-out=made.tf");
  assert.match(folder.read("made.tf"), /resource "aws_vpc" "w"/);
});

test("terraform_remote_state reads the pretend state of a folder within", (t) => {
  const folder = new Scratch(t, {
    "net/main.tf": OUTPUT,
    "main.tf": `data "terraform_remote_state" "n" {
      backend = "local"
      config  = { path = "net/terraform.tfstate" }
    }
    output "n" { value = data.terraform_remote_state.n.outputs.o }`,
  });
  folder.ok("-chdir=net apply");
  assert.match(folder.ok("plan"), /n = "pretend"/);
});

test("a damaged layer is refused, and reset is the way out", (t) => {
  const folder = new Scratch(t, { "main.tf": OUTPUT });
  for (const record of ["{", '{"version":2}', '{"version":1,"revision":1,"files":{"a":null},"exported":{}}']) {
    folder.write({ ".planpad/layer.json": record });
    assert.match(folder.run("apply").stderr, /Failed to read the pretend layer.*planpad reset/s);
    folder.ok("reset");
    folder.ok("apply");
  }
});

test("a link in .planpad does not lead a write out of it", (t) => {
  const folder = new Scratch(t, { "main.tf": files(1, "pretend"), "out/0.txt": "real", ".planpad/cloud.json": "{}" });
  fs.rmSync(join(folder.path, ".planpad", "cloud.json"));
  folder.link(".planpad/files", "..");
  const before = folder.snapshot();
  folder.ok("apply");
  assert.deepEqual(folder.snapshot(), before);
});

const COUNT = 600;
const SETTLED = [".gitignore", "files", "layer.json"];

for (const [signal, moment] of [
  ["SIGINT", "pending"],
  ["SIGKILL", "pending"],
  ["SIGKILL", "committed"],
] as const) {
  test(`${signal} while a change is ${moment} leaves one whole layer`, {
    skip: process.platform === "win32",
  }, async (t) => {
    const folder = new Scratch(t, { "main.tf": files(COUNT, "old") });
    folder.ok("apply");
    folder.write({ "main.tf": files(COUNT, "new") });
    const before = folder.snapshot();
    const listing = () => fs.readdirSync(join(folder.path, ".planpad")).sort();

    const child = spawn(process.execPath, [PROGRAM, "apply"], { cwd: folder.path, env: {}, stdio: "ignore" });
    const ended = once(child, "exit");
    while (child.exitCode === null && !folder.has(`.planpad/${moment}`)) await nextTurn();
    child.kill(signal);
    await ended;
    if (signal === "SIGINT") assert.deepEqual(listing(), SETTLED);

    const both = 'concat(local_file.f[*].content, [for name in fileset("out", "*") : file("out/${name}")])';
    const applied = folder.ok("show -json").includes('"content":"new"') ? "new" : "old";
    folder.write({ "main.tf": files(COUNT, applied) });
    assert.equal(
      folder.ok(["console", `join(" ", concat(distinct(${both}), [length(${both})]))`]),
      `"${applied} ${2 * COUNT}"\n`,
    );
    assert.equal(folder.run("plan -detailed-exitcode").status, 0);
    assert.deepEqual([listing(), Object.keys(folder.snapshot())], [SETTLED, Object.keys(before)]);
  });
}
