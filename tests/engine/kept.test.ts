// No command that succeeds leaves a workspace that later commands refuse.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MAX_WORKSPACE_BYTES, MAX_WORKSPACE_FILES } from "../../wasm/js/scenario/scenario.js";
import { after, run } from "./engine.js";

const instances = (count: number) => `resource "aws_instance" "a" {
  count         = ${count}
  ami           = "ami-1"
  instance_type = "t3.micro"
}`;
const localFiles = (count: number, content = '"x"') => `resource "local_file" "f" {
  count    = ${count}
  filename = "out/\${count.index}.txt"
  content  = ${content}
}`;

for (const [count, main] of [
  [2500, instances(2500)],
  [6000, localFiles(6000)],
] as const) {
  test(`${count} objects that were applied can be planned and destroyed`, async () => {
    const files = await after(main, "apply");
    assert.match((await run(files, "plan")).text, /No changes/);
    assert.match((await run(files, "destroy")).text, new RegExp(`${count} destroyed`));
  });
}

async function assertRefusedWhole(files: object, reason: RegExp) {
  const { ok, diagnostics, wrote, text, events } = await run(files, "apply");
  assert.deepEqual([ok, wrote, text, events], [false, {}, "", []]);
  assert.equal(diagnostics[0].summary, "Planpad limit reached");
  assert.match(diagnostics[0].detail, reason);
}

test("an apply that would leave too many files changes nothing", async () => {
  const others = Array.from({ length: MAX_WORKSPACE_FILES - 5 }, (_, at) => [`other/${at}`, ""]);
  await assertRefusedWhole({ ...Object.fromEntries(others), "main.tf": localFiles(10) }, /later command.*30000 files/);
});

test("an apply that would leave too many bytes changes nothing", async () => {
  const files = { "other.bin": new Uint8Array(MAX_WORKSPACE_BYTES - 1000), "main.tf": localFiles(2) };
  await assertRefusedWhole(files, /later command.*128 MB/);
});

test("an apply that would leave a state too costly to plan changes nothing", async () => {
  const link = (at: number) =>
    `resource "terraform_data" "r${at}" { input = ${at ? `terraform_data.r${at - 1}.id` : 0} }\n`;
  const chain = Array.from({ length: 2000 }, (_, at) => link(at)).join("");
  await assertRefusedWhole({ "main.tf": chain }, /steps of work/);
});
