// People hold folders like these, which the command line wrote. If one fails, fix the release: never edit a sample.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Scratch } from "../cli/program.js";
import { frozen } from "./samples.js";

function assertOpensWhole(folder: Scratch): void {
  assert.equal(folder.ok("workspace list"), "* default\n  dev\n  empty\n\n");
  assert.equal(folder.ok("state list"), "aws_vpc.v\nlocal_file.f\nrandom_pet.p\n");
  assert.doesNotMatch(folder.ok("plan"), /will be (created|destroyed)|must be replaced/);
  assert.equal(folder.ok("state list", { TF_WORKSPACE: "dev" }), "random_pet.p\n");
  assert.equal(folder.ok("state list -state=pretend.tfstate"), "random_pet.p\n");
}

test("the states that made.json lists are moved into the layer, unless something else has written them", (t) => {
  const sample = frozen("made-1.json");
  const folder = new Scratch(t, sample);
  assert.match(folder.run("plan").stderr, /Pretend states were moved/);
  for (const path of ["terraform.tfstate", "terraform.tfstate.d", "pretend.tfstate", ".planpad/made.json"]) {
    assert.ok(!folder.has(path), path);
  }
  assert.equal(folder.read(".planpad/files/terraform.tfstate"), sample["terraform.tfstate"]);
  assertOpensWhole(folder);
  assert.match(folder.ok("destroy"), /3 destroyed/);
  for (const path of ["taken-over.tfstate", "note.txt"]) assert.equal(folder.read(path), sample[path]);
});

test("a layer of version 1 opens with its states, files and deletions", (t) => {
  const folder = new Scratch(t, frozen("layer-1.json"));
  assertOpensWhole(folder);
  assert.equal(folder.ok(["console", '"${file("note.txt")} ${fileexists("removed.txt")}"']), '"pretend false"\n');
  assert.equal(folder.ok("state list -state=../beside.tfstate"), "random_pet.p\n");
  folder.ok("taint -state-out=exported.tfstate random_pet.p");
});
