import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Scratch } from "./program.js";

const DATA = (input: number) => `resource "terraform_data" "x" { input = ${input} }\n`;
const FILE = (path: string) => `resource "local_file" "f" {\n  filename = "${path}"\n  content  = "new"\n}\n`;
const STATE = '{"version":4,"terraform_version":"1.11.5","serial":3,"lineage":"real","outputs":{},"resources":[]}';

test("a state that Planpad did not make is read, and never written or removed", (t) => {
  const states = ["terraform.tfstate", "other.json", "terraform.tfstate.d/prod/terraform.tfstate"];
  const folder = new Scratch(t, {
    "main.tf": DATA(1) + FILE("made.txt"),
    ...Object.fromEntries(states.map((path) => [path, STATE])),
  });
  assert.equal(folder.run("plan").status, 0);
  for (const args of ["apply", "apply -state=other.json", "workspace delete -force prod"]) {
    const { status, stdout, stderr } = folder.run(args);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /Refusing to overwrite a state file/);
  }
  assert.ok(!folder.has("made.txt"));
  assert.equal(folder.run("apply -state=pretend.tfstate").status, 0);
  folder.write({ "main.tf": FILE("other.json") });
  assert.equal(folder.run("apply -state=pretend.tfstate").status, 1);
  for (const path of states) assert.equal(folder.read(path), STATE);
});

test("its own state stops being its own once anything else has written it", (t) => {
  const folder = new Scratch(t, { "main.tf": DATA(1) });
  folder.run("apply");
  folder.write({ "main.tf": DATA(2) });
  assert.equal(folder.run("apply").status, 0);
  const theirs = folder.read("terraform.tfstate").replace(/"serial": ?2/, '"serial":3');
  folder.write({ "terraform.tfstate": theirs });
  assert.match(folder.run("destroy").stderr, /has been changed since Planpad wrote it/);
  assert.equal(folder.read("terraform.tfstate"), theirs);
});

test("nothing is written outside the folder", (t) => {
  const beside = { "../beside/a.tf": "a   = 1\n", "../beside/kept.txt": "old" };
  const folder = new Scratch(t, { ...beside, ".git/config": "old" });
  folder.link("linked", "../beside");
  folder.link("alias.txt", "../beside/kept.txt");
  folder.link("dangling.txt", "../beside/new.txt");
  const refused = (args: string) => assert.match(folder.run(args).stderr, /Refusing to write/, args);
  for (const path of ["linked/new.txt", "alias.txt", "dangling.txt", ".git/config"]) {
    folder.write({ "main.tf": FILE(path) });
    refused("apply");
  }
  folder.write({ "main.tf": DATA(1) });
  for (const args of ["apply -state=../beside/s", "plan -out=linked/p", "fmt ../beside", "fmt -recursive"])
    refused(args);

  fs.linkSync(join(folder.around, "beside", "kept.txt"), join(folder.path, "hard.txt"));
  for (const path of ["hard.txt", "../beside/kept.txt", join(folder.around, "beside", "new.txt")]) {
    folder.write({ "main.tf": FILE(path) });
    assert.equal(folder.run("apply").status, 0, path);
  }
  assert.deepEqual(fs.readdirSync(join(folder.around, "beside")), ["a.tf", "kept.txt"]);
  for (const [path, text] of Object.entries(beside)) assert.equal(folder.read(path), text);
});

test("a real folder plans, with its downloads, its history, its big files and its loops", (t) => {
  const big = new Uint8Array(17 << 20);
  const many = Array.from({ length: 5100 }, (_, at) => [`node_modules/p/${at}.js`, ""]);
  const folder = new Scratch(t, {
    "main.tf": 'module "m" { source = "example/m/null" }\noutput "o" { value = module.m.o }',
    ".terraform/modules/modules.json":
      '{"Modules":[{"Key":"m","Source":"registry.opentofu.org/example/m/null","Version":"1.0.0","Dir":".terraform/modules/m"}]}',
    ".terraform/modules/m/main.tf": 'output "o" { value = "downloaded" }',
    ".terraform/providers/p": big,
    ".git/objects/pack": big,
    "video.bin": big,
    "data.txt": "small",
    ...Object.fromEntries(many),
  });
  folder.link("loop", ".");
  const { stdout, stderr } = folder.run("plan");
  assert.match(stdout, /o = "downloaded"/);
  assert.equal(stderr, "");

  folder.write({ "more.tf": 'output "t" { value = [file("data.txt"), fileexists("video.bin")] }' });
  const reading = folder.run("plan");
  assert.match(reading.stdout, /"small"/);
  assert.match(reading.stderr, /Some files were left out.*video\.bin/s);
});

test("modules, their templates and variables files can lie beside the folder", (t) => {
  const folder = new Scratch(t, {
    "main.tf":
      'variable "v" {}\nmodule "m" { source = "../modules/m" }\noutput "o" { value = "${module.m.o} ${var.v}" }',
    "../modules/m/main.tf": 'output "o" { value = templatefile("${path.module}/t/a.tftpl", { n = 1 }) }',
    "../modules/m/t/a.tftpl": "n is ${n}",
    "../shared.tfvars": 'v = "shared"',
  });
  const { stdout, stderr } = folder.run(["plan", "-var-file", join(folder.around, "shared.tfvars")]);
  assert.match(stdout + stderr, /o = "n is 1 shared"/);
});

test("a deleted workspace leaves no folder for OpenTofu to find", (t) => {
  const folder = new Scratch(t, { "main.tf": DATA(1) });
  for (const args of ["workspace new a", "apply", "workspace select default", "workspace delete -force a"]) {
    assert.equal(folder.run(args).status, 0, args);
  }
  assert.ok(!folder.has("terraform.tfstate.d/a"));
});
