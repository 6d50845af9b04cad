// A real project with remote modules and several roots: `init`, `stub`, remote state, `share` and `diff`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createServer } from "node:http";
import { test } from "node:test";
import { decodeLink } from "../../wasm/js/scenario/index.js";
import { fakeHosts } from "../engine/hosts.js";
import { PROGRAM, Scratch } from "./program.js";

const pet = (name) => `resource "random_pet" "${name}" {}\n`;
const calling = (version) => `module "m" {\n source = "acme/pets/aws"\n version = "${version}"\n}\n`;

/** Gives a way to run the program with a mirror on this computer, which must be free to answer meanwhile. */
async function withMirror(t, folder) {
  const hosts = fakeHosts({
    "acme/terraform-aws-pets": {
      "v1.0.0": { "main.tf": pet("old"), "extra.tf": pet("extra") },
      "v2.0.0": { "main.tf": pet("new") },
    },
  });
  const server = createServer(async (request, response) => {
    const answer = await hosts.fetch(request.url);
    response.writeHead(answer.status).end(Buffer.from(await answer.arrayBuffer()));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  t.after(() => server.close());
  const options = { cwd: folder.path, env: { PLANPAD_MIRROR: `http://127.0.0.1:${server.address().port}` } };
  const run = (line) =>
    new Promise((done) =>
      execFile(process.execPath, [PROGRAM, ...line.split(" ")], options, (error, stdout, stderr) =>
        done({ status: error?.code ?? 0, stdout, stderr }),
      ),
    );
  return { run, asked: hosts.asked };
}

test("init and stub write only to .planpad, and nothing else fetches", async (t) => {
  const folder = new Scratch(t, { "main.tf": `${calling("1.0.0")}variable "name" {}` });
  const { run, asked } = await withMirror(t, folder);
  const before = folder.snapshot();
  assert.match((await run("stub")).stdout, /var\.name/);
  assert.deepEqual(asked, []);
  assert.match((await run("init")).stdout, /Downloading acme\/pets\/aws 1\.0\.0 for m/);
  assert.match(folder.ok("plan"), /Plan: 2 to add/);
  assert.deepEqual(folder.snapshot(), before);
  assert.deepEqual(
    decodeLink(folder.ok("share").trim()).steps.flatMap(({ path }) => path ?? []),
    [".planpad/modules.json", ".planpad/stand-ins.hcl", ".terraform/modules/modules.json", "main.tf"],
  );

  // A real `init` takes over, and nothing of Planpad's download is mixed in.
  const Modules = [{ Key: "m", Source: "acme/pets/aws", Version: "2.0.0", Dir: ".terraform/modules/m" }];
  folder.write({ ".terraform/modules/modules.json": JSON.stringify({ Modules }), "main.tf": calling("2.0.0") });
  folder.write({ ".terraform/modules/m/main.tf": pet("new") });
  assert.match(folder.ok("plan"), /Plan: 1 to add/);
});

test("a root reads the state that a root beside it has stored, and is shared with -chdir", (t) => {
  const folder = new Scratch(t, {
    "net/main.tf": 'terraform {\n backend "s3" {\n bucket = "b"\n key = "k"\n}\n}\noutput "o" { value = "applied" }',
    "app/main.tf": `module "m" { source = "../modules/m" }
      data "terraform_remote_state" "n" {
        backend = "s3"
        config  = { bucket = "b", key = "k" }
      }
      output "n" { value = data.terraform_remote_state.n.outputs.o }`,
    "modules/m/main.tf": pet("a"),
  });
  folder.ok("-chdir=net apply");
  assert.match(folder.ok("-chdir=app plan"), /n = "applied"/);
  const { steps } = decodeLink(folder.ok("-chdir=app share").trim());
  assert.deepEqual(steps.map(({ path, flags }) => path ?? flags.join()).sort(), [
    "-chdir=app",
    "app/main.tf",
    "modules/m/main.tf",
    "net/.planpad/cloud.json",
    "net/terraform.tfstate",
  ]);
});

test("diff plans the new folder on the old one's state, and its exit code tells of destroys", (t) => {
  const file = 'resource "local_file" "f" {\n filename = "f.txt"\n content = "a"\n}\n';
  const folder = new Scratch(t, {
    "old/main.tf": pet("a") + file,
    "renamed/main.tf": pet("b") + file,
    "grown/main.tf": `${pet("a")}${file}variable "v" {}\nresource "terraform_data" "v" { input = var.v }`,
    "broken/main.tf": "resource {",
  });
  const renamed = folder.run("diff old renamed");
  assert.equal(renamed.status, 2);
  assert.match(renamed.stdout, /Plan: 1 to add, 0 to change, 1 to destroy/);
  assert.match(renamed.stderr, /renamed\/main\.tf[\s\S]*moved/);
  assert.match(folder.ok("diff -var=v=1 old grown"), /Plan: 1 to add, 0 to change, 0 to destroy/);
  assert.match(folder.ok("diff -stub grown grown"), /No changes/);
  for (const line of ["diff broken old", "diff old broken", "diff old nowhere", "diff old"]) {
    assert.equal(folder.run(line).status, 1, line);
  }
  assert.ok(["old", "renamed", "grown"].every((name) => !folder.has(`${name}/.planpad`)));
});

test("diff shows what a module's upgrade does, and downloads only with -init", async (t) => {
  const folder = new Scratch(t, { "old/main.tf": calling("1.0.0"), "new/main.tf": calling("2.0.0") });
  const { run, asked } = await withMirror(t, folder);
  const unasked = await run("diff old new");
  assert.deepEqual([unasked.status, asked], [1, []]);
  assert.match(unasked.stderr, /-init/);
  const { status, stdout } = await run("diff -init old new");
  assert.equal(status, 2);
  assert.match(stdout, /Plan: 1 to add, 0 to change, 2 to destroy/);
});

test("the roots of a repository share one cloud, and each layer keeps its own objects", (t) => {
  const queue = (label, more = "") => `resource "aws_sqs_queue" "${label}" {\n name = "jobs"\n${more}}\n`;
  const folder = new Scratch(t, {
    ".git/HEAD": "",
    "net/main.tf": `resource "aws_vpc" "a" {\n cidr_block = "10.7.0.0/16"\n tags = { Name = "shared" }\n}\n${queue("a")}`,
    "app/main.tf": `data "aws_vpc" "a" { tags = { Name = "shared" } }
      resource "aws_vpc" "a" { cidr_block = "10.8.0.0/16" }
      output "found" { value = data.aws_vpc.a.cidr_block }`,
  });
  const objects = (root) => JSON.parse(folder.read(`${root}/.planpad/cloud.json`)).objects;
  folder.ok("-chdir=net apply");
  const made = objects("net");
  assert.match(folder.ok("-chdir=app apply"), /found = "10\.7\.0\.0\/16"/);
  assert.deepEqual(objects("net"), made);
  assert.deepEqual(
    Object.values(objects("app").aws_vpc).map(({ cidr_block }) => cidr_block),
    ["10.8.0.0/16"],
  );
  assert.match(folder.ok("-chdir=net plan"), /No changes/);

  // What one root does to an object that it has imported is drift to the other.
  const [id] = Object.keys(made.aws_sqs_queue);
  folder.write({
    "app/queue.tf": `${queue("b", "delay_seconds = 9\n")}import {\n to = aws_sqs_queue.b\n id = "${id}"\n}`,
  });
  folder.ok("-chdir=app apply");
  assert.match(folder.ok("-chdir=net plan"), /delay_seconds += 9 -> 0/);
  folder.ok("-chdir=app destroy");
  assert.match(folder.ok("-chdir=net plan"), /Plan: 1 to add, 0 to change, 0 to destroy/);
});

test("init -backend-config changes between states in the layer", (t) => {
  const folder = new Scratch(t, {
    "main.tf": `terraform {\n backend "s3" {}\n}\n${pet("a")}`,
    "../prod.hcl": 'key = "prod"',
  });
  const before = folder.snapshot();
  folder.ok("init -backend-config=key=dev");
  folder.ok("apply");
  folder.ok("init -reconfigure -backend-config=../prod.hcl");
  assert.match(folder.ok("plan"), /Plan: 1 to add/);
  folder.ok("init -reconfigure -backend-config=key=dev");
  assert.match(folder.ok("plan"), /No changes/);
  assert.deepEqual(folder.snapshot(), before);
});
