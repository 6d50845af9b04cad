// Each example, and each variation of it, gives what its text claims.
import assert from "node:assert/strict";
import { test } from "node:test";
import { shortfall } from "../../../wasm/js/course/goal.js";
import { scenarioAfter } from "../../../wasm/js/course/piece.js";
import { play } from "../../../wasm/js/scenario/index.js";
import { enginesFor, examples } from "./pieces.js";

for (const example of examples) {
  for (const section of [example.lead, ...example.sections]) {
    test(`${example.slug}: ${section.heading}`, async () => {
      assert.ok(section.goals.length, "it claims nothing");
      assert.equal(section.steps.length > 0, section !== example.lead, "only a variation has something to try");
      for (const [dialect, engine] of enginesFor(example)) {
        const { files } = (await play(engine, scenarioAfter(example, section))).end;
        for (const goal of section.goals) {
          const missing = await shortfall(engine, goal, Object.fromEntries(files));
          assert.equal(missing, undefined, `${dialect}: ${missing?.text}`);
        }
      }
    });
  }
}
