import assert from "node:assert/strict";
import { test } from "node:test";
import { signal } from "@preact/signals";
import type { EngineClient } from "../engine/client.js";
import type { Files } from "../files/contents.js";
import { Planner } from "./planner.js";

/** A planner whose engine notes each text that it analyzes. A text other than "defaulted" needs `var.v`. */
function setUp() {
  const files = signal<Files>(new Map([["main.tf", "first"]]));
  const analyzed: unknown[] = [];
  const call = async (_method: string, { env }: { env: object }, files: Files) => {
    const text = files.get("main.tf");
    analyzed.push(text);
    return { inputs: text === "defaulted" ? [] : [{ name: "v" }], text, env };
  };
  const engine = { call: call as EngineClient["call"], abandonAnalysisAfter() {}, hasAnalysis: true };
  const write = (text: string) => {
    files.value = new Map([["main.tf", text]]);
  };
  return { planner: new Planner(engine, files), analyzed, write };
}

test("of the edits made while the engine works, only the newest is analyzed", async () => {
  const { planner, analyzed, write } = setUp();
  for (const text of ["a", "ab", "abc"]) write(text);
  await planner.settled();
  assert.deepEqual(analyzed, ["first", "abc"]);
  assert.equal(planner.planned.value?.files.get("main.tf"), "abc");
});

test("no plan is ever shown that used a value whose input is gone", async () => {
  const { planner, write } = setUp();
  planner.setValue("v", "typed");
  await planner.settled();
  const shown: unknown[] = [];
  planner.planned.subscribe((planned) => shown.push(planned && "env" in planned && planned.env));
  write("defaulted");
  await planner.settled();
  assert.deepEqual(shown, [{ TF_VAR_v: "typed" }, {}]);
});

test("a query about a plan that is being replaced is not sent", async () => {
  const { planner, analyzed, write } = setUp();
  await planner.settled();
  const old = planner.planned.value ?? assert.fail("no plan");
  write("second");
  assert.equal(await planner.query(old, "diffs", [0]), undefined);
  await planner.settled();
  assert.equal(await planner.query(old, "diffs", [0]), undefined);
  assert.deepEqual(analyzed, ["first", "second"]);
});
