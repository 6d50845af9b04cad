// The function reference computes, for each example, the result that its declaration states.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DIALECT_IDS } from "../../../wasm/js/dialect.js";
import { asWritten, parseScenario } from "../../../wasm/js/scenario/index.js";
import { calculate } from "../../../web/learn/calculate.js";
import { session } from "../engine.js";

const text = readFileSync(new URL("../../../web/learn/samples.scenario", import.meta.url), "utf8");
const samples = Object.fromEntries(asWritten(parseScenario(text)).files);

for (const { name, examples, onlyIn } of await session.ask(["assist.functions", null])) {
  test(name, async () => {
    assert.ok(examples.length);
    for (const { expression, result } of examples) {
      for (const dialect of onlyIn ? [onlyIn] : DIALECT_IDS) {
        const answer = await calculate(session, samples, expression, dialect);
        assert.deepEqual(answer, { ok: true, text: result }, `${dialect}: ${expression}`);
      }
    }
  });
}

test("an expression of several lines is computed", async () => {
  assert.deepEqual(await calculate(session, samples, "max(\n  1,\n  2,\n)\n"), { ok: true, text: "2" });
});

test("a wrong call gives its error", async () => {
  const { ok, text } = await calculate(session, samples, "upper()");
  assert.equal(ok, false);
  assert.match(text, /^Not enough function arguments\. ./);
});
