import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeLink } from "../../wasm/js/scenario/index.js";
import { Scratch } from "./program.js";

const OLD = 'resource "terraform_data" "old" {}\n';
const REMOVED = "removed {\n  from = terraform_data.old\n}\n";

test("the flag beats the environment, and a saved plan and a link keep the dialect", (t) => {
  const folder = new Scratch(t, { "main.tf": OLD });
  folder.ok("apply");
  folder.write({ "main.tf": REMOVED });
  const env = { PLANPAD_DIALECT: "terraform" };
  assert.match(folder.ok("plan", env), /1 to destroy\./);
  assert.match(folder.ok("-dialect=opentofu plan", env), /1 to forget/);
  assert.match(folder.run("-dialect=tf plan").stderr, /`tf` is not a dialect/);
  const link = folder.ok("-dialect=terraform share").trim();
  assert.deepEqual(decodeLink(new URL(link).hash).steps[0].dialect, "terraform");
  folder.ok("-dialect=terraform plan -out=my.plan");
  assert.match(folder.ok("show my.plan"), /1 to destroy\./);
  assert.match(folder.ok("apply my.plan"), /1 destroyed/);
});

test("the exit code of compare says how far the tools agree", (t) => {
  const list = (items) => `resource "terraform_data" "old" {\n  input = ${items}\n}\n`;
  const folder = new Scratch(t, { "main.tf": list('["a", "b", "c"]') });
  const compare = (main, flags = "") => {
    folder.write({ "main.tf": main });
    return folder.run(`compare${flags}`);
  };
  assert.equal(folder.run("compare").status, 0);
  folder.ok("apply");
  assert.equal(compare(list('["b", "c", "d"]')).status, 3);
  const removed = compare(`# gone\n${REMOVED}`);
  assert.equal(removed.status, 2);
  assert.match(removed.stdout, /^Rule: `removed` with no `destroy` argument\n {2}on main.tf line 2\n/m);
  const { meantFor, rules } = JSON.parse(compare('terraform {\n  required_version = ">= 1.12"\n}\n', " -json").stdout);
  assert.deepEqual([meantFor, rules.map(({ name }) => name)], ["terraform", ["RequiredVersion"]]);
  assert.equal(compare('module "m" {\n  source = "example/queue/aws"\n}\n').status, 1);
  assert.equal(new Scratch(t).run("compare").status, 1);
});

test("check runs each example in its own dialect, or else in that of the flag", (t) => {
  const example = (words) => `\`\`\`hcl planpad${words}\noutput "a" { value = urldecode("a") }\n\`\`\`\n`;
  const folder = new Scratch(t, { "any.md": example(""), "tofu.md": example(" dialect=opentofu") });
  folder.ok("check any.md");
  folder.ok("-dialect=terraform check tofu.md");
  const { status, stdout, stderr } = folder.run("-dialect=terraform check any.md");
  assert.equal(status, 1);
  assert.match(stdout + stderr, /Call to unknown function/);
});
