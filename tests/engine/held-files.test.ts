// The engine keeps files between requests, and each request must still see its own alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { load } from "../../wasm/lib/index.js";

const LISTING = 'output "all" {\n  value = { for name in fileset(".", "*.txt") : name => filebase64(name) }\n}\n';
const WRITING = 'resource "local_file" "a" {\n  filename = "a.txt"\n  content  = "written"\n}\n';

async function seenBy(engine, texts) {
  const { plan } = await engine.run({ files: { "main.tf": LISTING, ...texts }, args: ["plan"] });
  return plan.output_changes.all.after;
}

test("a request sees its own files, whatever earlier ones held or wrote", async () => {
  const engine = await load();
  const content = fc.constantFrom("", "one", "written", Uint8Array.of(0xff), Uint8Array.of(0xfe));
  const texts = fc.dictionary(fc.constantFrom("a.txt", "b.txt", "./c.txt", "\ud800.txt"), content);
  const property = fc.asyncProperty(texts, fc.boolean(), async (files, writesFirst) => {
    if (writesFirst) {
      const { wrote } = await engine.run({ files: { "main.tf": WRITING }, args: ["apply"] });
      assert.equal(wrote["a.txt"], "written");
    }
    const named = ([path, bytes]) => [path.replace("./", "").toWellFormed(), Buffer.from(bytes).toString("base64")];
    assert.deepEqual(await seenBy(engine, files), Object.fromEntries(Object.entries(files).map(named)));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("bytes that were changed in place are read again", async () => {
  const [engine, bytes] = [await load(), Uint8Array.of(0xff)];
  assert.deepEqual(await seenBy(engine, { "a.txt": bytes }), { "a.txt": "/w==" });
  bytes[0] = 0xfe;
  assert.deepEqual(await seenBy(engine, { "a.txt": bytes }), { "a.txt": "/g==" });
});

test("an unknown dialect is the caller's fault, and the engine goes on", async () => {
  const engine = await load();
  await assert.rejects(engine.run({ files: { "b.txt": "" }, args: ["plan"], dialect: "tofu" }), TypeError);
  assert.deepEqual(await seenBy(engine, {}), {});
});

test("a result's plan can be read through a proxy, copied and replaced", async () => {
  const result = await (await load()).run({ files: { "main.tf": LISTING }, args: ["plan"] });
  assert.equal(new Proxy(result, {}).plan.format_version, "1.2");
  assert.equal({ ...result }.plan, result.plan);
  result.plan = { other: true };
  assert.deepEqual(structuredClone(result).plan, { other: true });
});
