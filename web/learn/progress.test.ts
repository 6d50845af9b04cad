import assert from "node:assert/strict";
import { test } from "node:test";
import { parseScenario } from "../../wasm/js/scenario/parse.js";
import { Progress } from "./progress.js";

/** As version 1 wrote it. Browsers hold this, so it never changes. */
const FROZEN = {
  "planpad/learn/state":
    '{"version":1,"solved":true,"work":"-- main.tf --\\nresource \\"random_pet\\" \\"server\\" {}\\n$ apply\\n$ tab State\\n"}',
  "planpad/learn/values": '{"version":1,"solved":true}',
};

function shelfOf(entries: Record<string, string>) {
  return () => ({
    getItem: (key: string) => entries[key] ?? null,
    setItem(key: string, text: string) {
      entries[key] = text;
    },
  });
}

test("reads version 1", () => {
  const progress = new Progress("learn", shelfOf({ ...FROZEN }));
  const { solved, work = "" } = progress.read("state");
  const { steps, tab } = parseScenario(work);
  assert.deepEqual([solved, steps.map(({ kind }) => kind), tab], [true, ["write", "run"], "State"]);
  assert.deepEqual(progress.read("values"), { solved: true });
  assert.deepEqual(progress.read("count"), {});
});

test("a reset drops the edits and keeps the tick", () => {
  const entries = { ...FROZEN };
  assert.ok(new Progress("learn", shelfOf(entries)).update("state", { work: undefined }));
  assert.equal(entries["planpad/learn/state"], FROZEN["planpad/learn/values"]);
});

test("a damaged record counts as none", () => {
  for (const text of ["{", "null", "7", '"x"', '{"version":1,"work":3}']) {
    const { solved, work } = new Progress("learn", shelfOf({ "planpad/learn/a": text })).read("a");
    assert.ok(!solved && work === undefined, text);
  }
});

test("a later version's record is left alone", () => {
  const entries = { "planpad/learn/a": '{"version":2}' };
  const progress = new Progress("learn", shelfOf(entries));
  assert.equal(progress.update("a", { solved: true }), false);
  assert.deepEqual([entries["planpad/learn/a"], progress.read("a")], ['{"version":2}', { solved: true }]);
});

test("without storage, progress lasts as long as the page", () => {
  const progress = new Progress("learn", () => {
    throw new Error("blocked");
  });
  assert.equal(progress.update("a", { work: "x" }), false);
  progress.update("a", { solved: true });
  assert.deepEqual(progress.read("a"), { work: "x", solved: true });
});
