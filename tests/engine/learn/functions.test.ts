// The function reference computes, for each example, the result that its declaration states.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { asWritten, parseScenario } from "../../../wasm/js/scenario/index.js";
import { calculate } from "../../../web/learn/calculate.js";
import { session } from "../engine.js";

const text = readFileSync(new URL("../../../web/learn/samples.scenario", import.meta.url), "utf8");
const samples = Object.fromEntries(asWritten(parseScenario(text)).files);

for (const { name, examples } of await session.ask(["assist.functions", null])) {
  test(name, async () => {
    assert.ok(examples.length);
    for (const { expression, result } of examples) {
      assert.deepEqual(await calculate(session, samples, expression), { ok: true, text: result }, expression);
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
