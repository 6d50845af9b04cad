// Runaway input is refused by name, and big legitimate input works, on the real wasm stack.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "./engine.js";
import { LEGITIMATE, RUNAWAY } from "./extremes/index.mjs";

for (const { name, files, args } of RUNAWAY) {
  test(`refuses ${name}`, async () => {
    const { ok, diagnostics } = await run(files, ...args);
    assert.equal(ok, false);
    assert.equal(diagnostics[0].summary, "Planpad limit reached");
    assert.ok(diagnostics[0].range);
  });
}

for (const { name, files, value } of LEGITIMATE) {
  test(`plans ${name}`, async () => {
    const { diagnostics, plan } = await run(files, "plan");
    assert.deepEqual(diagnostics, []);
    assert.equal(plan.output_changes.o.after, value);
  });
}

test("text past 32 MB is cut, and says so", async () => {
  const lines = { value: "x\n".repeat(100_000), type: "string" };
  const deep = Array(100)
    .fill()
    .reduce(({ value, type }) => ({ value: [value], type: ["list", type] }), lines);

  const state = JSON.stringify({ version: 4, serial: 1, lineage: "x", outputs: { a: deep }, resources: [] });
  const { ok, text } = await run({ "main.tf": "\n", "terraform.tfstate": state }, "plan");
  assert.equal(ok, true);
  assert.ok(text.length < 33 << 20);
  assert.match(text.slice(-100), /Planpad prints the first 32 MB/);
});
