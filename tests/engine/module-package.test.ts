// Local paths inside an installed module. The summary is the one that `tofu init` gives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "./engine.js";

const SOURCE = "git::https://example.invalid/r.git//sub";

async function summariesFor(path: string) {
  const files = {
    "main.tf": `module "r" {\n  source = "${SOURCE}"\n}\n`,
    ".terraform/modules/modules.json": JSON.stringify({
      Modules: [{ Key: "r", Source: SOURCE, Dir: ".terraform/modules/r/sub" }],
    }),
    ".terraform/modules/r/sub/main.tf": `module "x" {\n  source = "${path}"\n}\n`,
  };
  return (await run(files, "validate")).diagnostics.map(({ summary }) => summary);
}

test("a path to a missing folder is told from one that leaves the package", async () => {
  assert.deepEqual(await summariesFor("../../other"), ["Local module path escapes module package"]);
  assert.deepEqual(await summariesFor("../other"), ["Unreadable module directory"]);
});
