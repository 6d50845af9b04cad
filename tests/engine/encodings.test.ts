// A file in another encoding is an error that says so, with a fix after which the plan is that of the UTF-8 file.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Content } from "../../wasm/js/types.js";
import { session } from "./engine.js";

const OLD = { outputs: { old: { value: "café €", type: "string" } } };
const SCHEMA = {
  resource_schemas: { acme_box: { block: { attributes: { size: { type: "number", optional: true } } } } },
};
const FILES = {
  "main.tf": 'variable "v" {}\noutput "o" { value = "${var.v}, café €" }\nresource "acme_box" "a" { size = 1 }\n',
  "terraform.tfvars": 'v = "café €"\r\n',
  "more.tf.json": '{"output": {"j": {"value": "café €"}}}',
  "terraform.tfstate": JSON.stringify({ version: 4, serial: 1, lineage: "x", ...OLD }),
  ".planpad/cloud.json": '{"version": 1}',
  "schema.json": JSON.stringify({ provider_schemas: { "registry.opentofu.org/hashicorp/acme": SCHEMA } }),
};

const ENCODED = {
  "UTF-16": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16, big-endian": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "Windows-1252": (text: string) => Buffer.from(text.replaceAll("€", "\x80"), "latin1"),
  "byte order mark": (text: string) => Buffer.from(`\uFEFF${text}`),
};

const CASES: [keyof typeof ENCODED, (keyof typeof FILES)[]][] = [
  [
    "UTF-16",
    ["main.tf", "terraform.tfvars", "more.tf.json", "terraform.tfstate", ".planpad/cloud.json", "schema.json"],
  ],
  ["UTF-16, big-endian", ["main.tf", "terraform.tfstate", "schema.json"]],
  ["Windows-1252", ["main.tf", "terraform.tfvars", "terraform.tfstate"]],
  ["byte order mark", ["more.tf.json", "terraform.tfstate", ".planpad/cloud.json"]],
];

const plan = (changed: Record<string, Content>) => session.run({ files: { ...FILES, ...changed }, args: ["plan"] });

for (const [encoding, paths] of CASES) {
  for (const path of paths) {
    test(`${path}: ${encoding}`, async () => {
      const bytes = ENCODED[encoding](FILES[path]);
      const { diagnostics } = await plan({ [path]: bytes });
      const error = diagnostics.find(({ range }) => range?.filename === path) ?? assert.fail("no error in the file");
      assert.ok(error.detail.includes(encoding.replace(/,.*/, "")), error.detail);
      const { range, text } = error.fix?.edits[0] ?? assert.fail("no fix");
      const fixed = Buffer.concat([
        bytes.subarray(0, range.start.byte),
        Buffer.from(text),
        bytes.subarray(range.end.byte),
      ]);
      assert.equal(fixed.toString(), FILES[path]);
      assert.match((await plan({ [path]: fixed })).text, /"café €, café €"/);
    });
  }
}

test("no fix is offered that would garble the text", async () => {
  const mixed = Buffer.concat([Buffer.from('# é\nlocals { a = "'), Buffer.from([0xe9]), Buffer.from('" }\n')]);
  const cut = ENCODED["UTF-16"](FILES["main.tf"]).subarray(0, -1);
  for (const bytes of [mixed, cut]) {
    const [error] = (await plan({ "main.tf": bytes })).diagnostics;
    assert.equal(error?.summary, "Invalid character encoding");
    assert.equal(error.fix, undefined);
  }
});
