// Each example, and each variation of it, gives what its text claims.
import assert from "node:assert/strict";
import { test } from "node:test";
import { shortfall } from "../../../wasm/js/course/goal.js";
import { scenarioAfter } from "../../../wasm/js/course/piece.js";
import { play } from "../../../wasm/js/scenario/index.js";
import { session } from "../engine.js";
import { examples } from "./pieces.js";

for (const example of examples) {
  for (const section of [example.lead, ...example.sections]) {
    test(`${example.slug}: ${section.heading}`, async () => {
      assert.ok(section.goals.length, "it claims nothing");
      assert.equal(section.steps.length > 0, section !== example.lead, "only a variation has something to try");
      const { files } = (await play(session, scenarioAfter(example, section))).end;
      for (const goal of section.goals)
        assert.equal(await shortfall(session, goal, Object.fromEntries(files)), undefined);
    });
  }
}
