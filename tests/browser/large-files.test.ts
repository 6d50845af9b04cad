// Large files that real projects have are read and saved. One that does not fit is named wherever it is needed.
import assert from "node:assert/strict";
import { eventually, pageTest, shows } from "./playground.js";
import { records } from "./visitors.js";
import { zipOf } from "./zip.js";

function stateOf(count: number): string {
  const value = { value: "x".repeat(100_000), type: "string" };
  const instances = Array.from({ length: count }, (_, index) => ({
    index_key: index,
    schema_version: 0,
    attributes: { id: `id-${index}`, input: value, output: null, triggers_replace: null },
  }));
  const provider = 'provider["terraform.io/builtin/terraform"]';
  const resources = [{ mode: "managed", type: "terraform_data", name: "a", provider, instances }];
  return JSON.stringify({ version: 4, serial: 1, lineage: "x", resources });
}

function schemaOf(types: number): string {
  const block = { attributes: { size: { type: "number", optional: true, description: "x".repeat(10_000) } } };
  const resource_schemas = Object.fromEntries(Array.from({ length: types }, (_, n) => [`acme_box${n}`, { block }]));
  const provider_schemas = { "registry.opentofu.org/hashicorp/acme": { resource_schemas } };
  return JSON.stringify({ format_version: "1.0", provider_schemas });
}

pageTest("a state of 4 MB and a schema of 19 MB are read, saved and reloaded", async (ui) => {
  const main = (argument: string) =>
    `resource "terraform_data" "a" {\ncount = 45\nlifecycle { ignore_changes = all }\n}\nresource "acme_box7" "b" { ${argument} = 1 }\n`;
  const files = { "main.tf": main("sise"), "terraform.tfstate": stateOf(45), "schema.json": schemaOf(1980) };
  assert.ok(files["terraform.tfstate"].length > 4.2 * 2 ** 20 && files["schema.json"].length > 18.9 * 2 ** 20);
  await ui.open(files);
  await shows(ui.problems, "Unsupported argument");
  await ui.write(main("size"));
  await shows(ui.plan, "1 to add");
  await eventually(async () => assert.match(await records(ui, "summaries"), /"files":2/));
  await ui.page.reload();
  await shows(ui.plan, "1 to add", "schema only");
  await shows(await ui.tab("State"), "45 objects");
});

pageTest("a file that does not fit is an error wherever it is needed, also after a reload", async (ui) => {
  await ui.open({
    "a.zip": await zipOf({ "main.tf": 'output "o" { value = 7 }\n', "huge.bin": new Uint8Array(129 << 20) }),
  });
  await shows(ui.notices, "Left out huge.bin", "129 MB");
  await shows(ui.plan, "o = 7");
  await ui.write('output "o" { value = try(filemd5("huge.bin"), "none") }\n');
  await shows(ui.problems, "left out", "huge.bin", "129 MB");
  await ui.page.reload();
  await shows(ui.problems, "left out", "huge.bin");
  await ui.open({ "huge.bin": "small" });
  await shows(ui.plan, "eb5c1399a871211c7e7ed732d15e3a8b");
});
