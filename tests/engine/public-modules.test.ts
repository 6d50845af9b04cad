// Widely used public modules must set off no trap. They are the benchmarks' workloads, which are made in JavaScript.
import assert from "node:assert/strict";
import { test } from "node:test";
import { WORKLOADS } from "../bench/workloads.mjs";
import { after, run } from "./engine.js";

/** The summaries of a plan's advice, without the notes on mocks and files. */
async function traps(files) {
  const { advice } = await run(files, "plan");
  return advice.map(({ summary }) => summary).filter((text) => /^(This |Instances shift|The \S+ address)/.test(text));
}

for (const { name, make } of WORKLOADS.filter(({ name }) => name === "aws-vpc" || name === "null-label")) {
  const skip = !process.env.PLANPAD_MODULES && "PLANPAD_MODULES is not set";
  test(`no trap fires on the ${name} module, before or after an apply`, { skip }, async () => {
    const { files } = make();
    assert.deepEqual(await traps(files), []);
    assert.deepEqual(await traps(await after(files, "apply")), []);
  });
}
