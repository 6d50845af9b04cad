// The builds ship whatever provider folders there are, and the wasm has none of its own.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CATALOG, createGlue } from "#glue";
import { packProviders } from "../../scripts/providers.mjs";
import { ROOT } from "../../scripts/shell.mjs";
import { bind } from "../../wasm/js/binding.js";
import { recoveringSession } from "../../wasm/js/recover.js";

const FOLDERS = join(ROOT, "mock-providers", "tests", "folders");
const readEngine = () => fs.readFileSync(join(ROOT, "wasm", "lib", "engine.wasm"));
const MAIN = `terraform {
  required_providers {
    toybox = { source = "acme/toybox" }
  }
}
resource "toybox_ball" "a" {
  name = "bouncy"
}
output "ball" {
  value = join(" ", [toybox_ball.a.id, toybox_ball.a.colour])
}
`;

/** Applies a ball with the providers in `directory`, and tells which tables that fetched. */
async function applyWith(directory: string) {
  const { catalog, files } = packProviders(directory);
  const glue = createGlue();
  glue.initSync({ module: await WebAssembly.compile(readEngine()) });
  const fetched: string[] = [];
  const fetchTable = async (name: string) => {
    fetched.push(name);
    return String(new Map(files).get(`tables/${name}.json`));
  };
  const session = recoveringSession(bind(new glue.Workspace(catalog)), () => assert.fail("it crashed"), fetchTable);
  const { text } = await session.run({ files: { "main.tf": MAIN }, args: ["apply"] });
  assert.match(text, /ball = "top\/bouncy red"/);
  return fetched;
}

test("a provider in another namespace needs only its folder, and is fetched only in the version in use", async () => {
  assert.deepEqual(await applyWith(FOLDERS), ["toybox"]);
});

test("each provider that keeps its objects locally comes with the script", () => {
  const { manifests, tables } = JSON.parse(CATALOG);
  const local = Object.keys(manifests).filter((folder) => manifests[folder].objects === "local");
  assert.ok(local.includes("random"));
  for (const folder of local) assert.ok(tables[manifests[folder].versions[0].table.replace(".json", "")], folder);
});

test("the wasm holds no provider's table or rules", () => {
  for (const name of ["early_renewal_hours integer", "replace-unless-to=default", "resource tls_locally_signed_cert"]) {
    assert.ok(!readEngine().includes(name), name);
  }
});
