import assert from "node:assert/strict";
import { test } from "node:test";
import type { Binding } from "./binding.js";
import { recoveringSession } from "./recover.js";

const request = { files: {}, args: ["plan"] };

/** A workspace whose every call ends as `answer` does. */
function workspace(answer: () => unknown): Binding {
  return new Proxy({} as Binding, { get: (_, name) => (name === "missingTables" ? () => [] : answer) });
}

const noTable = () => assert.fail("fetched a table");

function failing(error: Error): Binding {
  return workspace(() => {
    throw error;
  });
}

for (const crash of [new WebAssembly.RuntimeError("unreachable"), new RangeError("Maximum call stack size exceeded")]) {
  test(`run answers a ${crash.name} with a diagnostic, then uses a fresh instance`, async () => {
    const session = recoveringSession(failing(crash), () => workspace(() => ({ response: { ok: true } })), noTable);
    const result = await session.run(request);
    assert.equal(result.ok, false);
    assert.match(result.diagnostics[0]?.summary ?? "", /internal error/);
    assert.equal((await session.run(request)).ok, true);
  });
}

test("a query throws its crash, then uses a fresh instance", () => {
  const session = recoveringSession(failing(new WebAssembly.RuntimeError()), () => workspace(() => undefined), noTable);
  assert.throws(() => session.planText(), WebAssembly.RuntimeError);
  assert.equal(session.planText(), null);
});

test("a malformed request is the caller's fault, and keeps the instance", async () => {
  const session = recoveringSession(failing(new TypeError("no files")), () => assert.fail("restarted"), noTable);
  await assert.rejects(session.run(request), TypeError);
  await assert.rejects(session.run(request), TypeError);
});

/** A workspace that is `ok` either way, and whose text is the table that it was given. */
function needingTable(): Binding {
  let table: string | undefined;
  const answer = () => ({ ok: true, text: table, diagnostics: [] });
  return {
    run: () => ({ response: answer() }),
    analyze: answer,
    missingTables: () => (table ? [] : ["aws"]),
    loadTable: (_: string, text: string) => {
      table = text;
    },
  } as unknown as Binding;
}

test("a table is fetched once, and the answer is worked out again with it", async () => {
  let fetches = 0;
  const session = recoveringSession(needingTable(), needingTable, async (name) => `${name} ${++fetches}`);
  assert.equal((await session.run(request)).text, "aws 1");
  assert.equal((await session.run(request)).text, "aws 1");
});

test("a failed fetch is an error, and the next call tries again", async () => {
  let isOnline = false;
  const fetchTable = async () => (isOnline ? "table" : Promise.reject(new Error("offline")));
  const session = recoveringSession(needingTable(), needingTable, fetchTable);
  for (const answer of [await session.run(request), await session.analyze(request)]) {
    assert.equal(answer.ok, false);
    assert.match(answer.diagnostics[0]?.detail ?? "", /`aws`.*offline/);
  }
  isOnline = true;
  assert.equal((await session.run(request)).text, "table");
});
