// `share` keeps a real folder's secrets out of its link.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeLink, printScenario } from "../../wasm/js/scenario/index.js";
import { Scratch } from "./program.js";

const variable = (name: string) => `variable "${name}" {\n  sensitive = true\n}\n`;
const outputs = { o: { value: "from-the-state", type: "string", sensitive: true } };
const FILES = {
  "main.tf": `${["a", "b", "c"].map(variable).join("")}output "names" { value = fileset("big", "*") }`,
  "terraform.tfvars": 'a = "from-a-file"\n',
  "terraform.tfstate": JSON.stringify({ version: 4, serial: 1, lineage: "l", outputs, resources: [] }),
  "other/main.tf": 'locals { text = "another project" }',
  "big/data.bin": "0".repeat(5 << 20),
  ".env": "TOKEN=unread",
};
const env = { TF_VAR_b: "from-the-shell" };
const notationOf = (stdout: string) => printScenario(decodeLink(stdout.trim()));

test("share replaces marked values, leaves out unread files, and lists both", (t) => {
  const { status, stdout, stderr } = new Scratch(t, FILES).run("share -var c=from-a-flag", { env });
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(notationOf(stdout) + stderr, /from-|TOKEN|another project|000/);
  assert.match(
    stderr,
    /The link holds:\n {2}big\/data.bin\n {2}main.tf\n {2}terraform.tfstate\n {2}terraform.tfvars\n {2}TF_VAR_b\n/,
  );
  assert.match(stderr, /Replaced by stand-ins:\n {2}var.a .*tfvars\)\n {2}var.b .*\n {2}var.c .*\n {2}output.o /);
  assert.match(stderr, /Left out:\n {2}.env \(nothing reads it\)\n/);
  assert.doesNotMatch(stderr, /credentials|different result/);
});

test("-keep puts back just what it names", (t) => {
  const folder = new Scratch(t, FILES);
  const { stdout, stderr } = folder.run("share -keep=var.b -keep ./.env -var=c=from-a-flag", { env });
  assert.deepEqual(notationOf(stdout).match(/from-[\w-]+|TOKEN/g), ["TOKEN", "from-the-shell"]);
  assert.match(stderr, /Put back as it is:\n {2}var.b .*\n {2}.env /);

  const misspelt = folder.run("share -keep=var.z", { env });
  assert.deepEqual([misspelt.status, misspelt.stdout], [1, ""]);
  assert.match(misspelt.stderr, /Nothing to put back/);
});
