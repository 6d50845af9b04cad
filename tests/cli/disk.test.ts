import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { realState, Scratch } from "./program.js";

const DATA = (input: number) => `resource "terraform_data" "x" { input = ${input} }\n`;
const FILE = (path: string) => `resource "local_file" "f" {\n  filename = "${path}"\n  content  = "new"\n}\n`;

test("nothing is written outside the folder", (t) => {
  const beside = { "../beside/a.tf": "a   = 1\n", "../beside/kept.txt": "old" };
  const folder = new Scratch(t, { ...beside, ".git/config": "old" });
  folder.link("linked", "../beside");
  folder.link("alias.txt", "../beside/kept.txt");
  folder.link("dangling.txt", "../beside/new.txt");
  fs.linkSync(join(folder.around, "beside", "kept.txt"), join(folder.path, "hard.txt"));
  folder.write({ "main.tf": DATA(1) });
  folder.ok("apply -state=../beside/s");
  assert.equal(folder.ok("state list -state=../beside/s"), "terraform_data.x\n");
  for (const args of ["plan -out=linked/p", "plan -out=.git/p", "plan -out=.planpad/layer.json", "fmt ../beside"]) {
    assert.match(folder.run(args).stderr, /Refusing to write/, args);
  }
  assert.match(folder.run("fmt -recursive").stderr, /Refusing to write/);

  const paths = ["linked/new.txt", "alias.txt", "dangling.txt", ".git/config", "hard.txt", "../beside/kept.txt"];
  for (const path of [...paths, join(folder.around, "beside", "new.txt")]) {
    folder.write({ "main.tf": FILE(path) });
    folder.ok("apply");
  }
  assert.deepEqual(fs.readdirSync(join(folder.around, "beside")), ["a.tf", "kept.txt"]);
  for (const [path, text] of Object.entries(beside)) assert.equal(folder.read(path), text);
  assert.equal(folder.read(".git/config"), "old");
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

  const needs = 'filemd5("video.bin"), file(".git/HEAD"), length(fileset("node_modules", "**")), file("data.txt")';
  folder.write({ "more.tf": `output "t" { value = join(" ", [${needs}]) }`, ".git/HEAD": "ref" });
  assert.match(folder.ok("plan"), new RegExp(`"${createHash("md5").update(big).digest("hex")} ref 5100 small"`));
});

test("a file that is needed and does not fit is an error that names it", (t) => {
  const folder = new Scratch(t, { "main.tf": 'output "o" { value = fileexists("disk.img") }', "disk.img": "" });
  fs.truncateSync(join(folder.path, "disk.img"), 200 << 20);
  assert.match(folder.ok("plan"), /o = true/);
  folder.write({ "main.tf": 'output "o" { value = try(filemd5("disk.img"), "none") }' });
  const { status, stdout, stderr } = folder.run("apply");
  assert.deepEqual([status, stdout, folder.has(".planpad")], [1, "", false]);
  assert.match(stderr, /A file that is needed was left out.*disk\.img.*128 MB/s);
});

test("a schema dump of 19 MB and a state of 4.3 MB are read", (t) => {
  const attributes = { name: { type: "string", optional: true, description: "x".repeat(19_000) } };
  const types = Array.from({ length: 1000 }, (_, at) => [`acme_t${at}`, { version: 0, block: { attributes } }]);
  const provider_schemas = { "registry.opentofu.org/hashicorp/acme": { resource_schemas: Object.fromEntries(types) } };
  const folder = new Scratch(t, {
    "main.tf": 'resource "acme_t7" "a" { nmae = "typo" }',
    "dumps/all.json": JSON.stringify({ format_version: "1.0", provider_schemas }),
    "terraform.tfstate": realState("y".repeat(4_300_000)),
  });
  assert.match(folder.run("validate").stderr, /Unsupported argument.*nmae/s);
  assert.equal(folder.ok("output -raw o").length, 4_300_000);
});

test("a file beside the folder is found by a path that is worked out", (t) => {
  const folder = new Scratch(t, {
    "main.tf": 'locals { up = join("/", [format(".%s", "."), "data"]) }',
    "out.tf": 'output "o" { value = join(" ", [for name in fileset(local.up, "*") : file("${local.up}/${name}")]) }',
    "../data/a": "one",
    "../data/b": "two",
  });
  assert.match(folder.ok("plan"), /o = "one two"/);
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
