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
