// Each page of the index of errors: its example gives the error that it is named after, and each fix removes it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { scenarioAfter } from "../../../wasm/js/course/piece.js";
import { DEFAULT_DIALECT } from "../../../wasm/js/dialect.js";
import { play } from "../../../wasm/js/scenario/index.js";
import { quotes } from "../../../web/learn/search.js";
import { enginesFor, errors } from "./pieces.js";

const planAfter = async (engine, { steps }) =>
  (await play(engine, { steps: [...steps, { kind: "run", args: ["plan"] }] })).turns.at(-1).result;

for (const page of errors) {
  for (const [dialect, engine] of enginesFor(page))
    test(`${page.slug} in ${dialect}: its example has the error, and its fixes have none`, async () => {
      const { diagnostics } = await planAfter(engine, page.start);
      const found = diagnostics.find(({ code }) => code === page.slug);
      assert.ok(found, diagnostics.map(({ code }) => code).join());
      // A title is the default dialect's summary.
      assert.ok(dialect !== DEFAULT_DIALECT || quotes(found.summary, page.title), found.summary);
      assert.ok(page.sections.length);
      for (const fix of page.sections) {
        const after = await planAfter(engine, scenarioAfter(page, fix));
        assert.deepEqual([after.ok, after.diagnostics.map(({ summary }) => summary)], [true, []], fix.heading);
      }
    });
}
