// `init -backend-config`. The errors, and which state is in use afterwards, are as both real tools have them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { after, run } from "./engine.js";

const RECORD = "net/.planpad/backend.json";
const reading = (key) => `data "terraform_remote_state" "${key}" {
  backend = "s3"
  config  = { bucket = "b", key = "${key}" }
}
output "${key}" { value = data.terraform_remote_state.${key}.outputs.stage }\n`;
const PROJECT = {
  "net/main.tf":
    'terraform {\n backend "s3" { key = "unused" }\n}\nvariable "stage" {}\noutput "stage" { value = var.stage }',
  "prod.hcl": 'bucket = "b"\nkey = "prod"\nsecret_key = "hunter2"\n',
  "app/main.tf": reading("dev") + reading("prod"),
};
const DEV = ["-backend-config=bucket=b", "-backend-config=key=dev"];
const PROD = "-backend-config=../prod.hcl";
const net = (files, ...args) => after(files, "-chdir=net", ...args);
const stage = async (files) => JSON.parse(files["net/terraform.tfstate"] ?? "{}").outputs?.stage.value;
const reported = async (files, ...flags) => {
  const { diagnostics, wrote } = await run(files, "-chdir=net", "init", ...flags);
  assert.deepEqual(wrote, {});
  return diagnostics.map(({ summary }) => summary);
};

test("each set of settings has its own state, which other roots read", async () => {
  let files = await net(await net(PROJECT, "init", ...DEV), "apply", "-var=stage=from-dev");
  assert.deepEqual(await reported(files), []);
  assert.deepEqual(await reported(files, ...DEV), []);
  assert.deepEqual(await reported(files, PROD), ["Backend configuration changed"]);

  files = await net(files, "init", "-reconfigure", PROD);
  assert.equal(await stage(files), undefined);
  assert.doesNotMatch(files[RECORD], /hunter2/);
  files = await net(files, "apply", "-var=stage=from-prod");
  for (const [flags, expected] of [
    [DEV, "from-dev"],
    [[PROD], "from-prod"],
  ]) {
    files = await net(files, "init", "-reconfigure", ...flags);
    assert.equal(await stage(files), expected);
    const { dev, prod } = (await run(files, "-chdir=app", "plan")).plan.output_changes;
    assert.deepEqual([dev.after, prod.after], ["from-dev", "from-prod"]);
  }

  assert.deepEqual(await reported(files, "-migrate-state", ...DEV), ["Backend configuration changed"]);
  assert.equal(await stage(await net(files, "init", "-force-copy", ...DEV)), "from-prod");
  files = await net(files, "init", "-migrate-state", "-backend-config=key=new");
  assert.equal(await stage(files), "from-prod");
  assert.equal(await stage(await net(files, "init", "-reconfigure", PROD)), "from-prod");
});

test("wrong settings are refused, and nothing is written", async () => {
  const withBlock = (block) => ({ "net/main.tf": `terraform {\n${block}\n}` });
  for (const [files, flags, summary] of [
    [PROJECT, ["-backend-config=bukket=b"], "Invalid backend configuration argument"],
    [PROJECT, ["-backend-config=nothing.hcl"], "Failed to read file"],
    [{ ...PROJECT, "prod.hcl": 'bukket = "b"' }, [PROD], "Unsupported argument"],
    [PROJECT, ["-reconfigure", "-migrate-state"], "Invalid init options"],
    [withBlock("cloud {}"), DEV, "Invalid command-line option"],
    [withBlock(""), DEV, "Missing backend configuration"],
    [{ ...PROJECT, [RECORD]: "{" }, DEV, "Failed to read the backend's settings"],
  ]) {
    assert.deepEqual(await reported(files, ...flags), [summary]);
  }
});

test("the first format of the record is read", async () => {
  const record = fs.readFileSync(new URL("../frozen/backend-1.json", import.meta.url), "utf8");
  const applied = await net({ ...PROJECT, [RECORD]: record }, "apply", "-var=stage=a");
  assert.deepEqual(JSON.parse(applied[".planpad/cloud.json"]).states, { "s3://b/prod": "net/terraform.tfstate" });
  assert.ok("net/.planpad/states/1/terraform.tfstate" in (await net(applied, "init", "-reconfigure", ...DEV)));
});
