import assert from "node:assert/strict";
import { test } from "node:test";
import type { Workspace } from "#glue";
import { recoveringSession } from "./recover.js";

const request = { files: {}, args: ["plan"] };

/** A workspace whose every call ends as `answer` does. */
function workspace(answer: () => unknown): Workspace {
  return new Proxy({} as Workspace, { get: () => answer });
}

function failing(error: Error): Workspace {
  return workspace(() => {
    throw error;
  });
}

for (const trap of [new WebAssembly.RuntimeError("unreachable"), new RangeError("Maximum call stack size exceeded")]) {
  test(`run answers a ${trap.name} with a diagnostic, then uses a fresh instance`, async () => {
    const session = recoveringSession(failing(trap), () => workspace(() => ({ ok: true })));
    const result = await session.run(request);
    assert.equal(result.ok, false);
    assert.match(result.diagnostics[0]?.summary ?? "", /internal error/);
    assert.equal((await session.run(request)).ok, true);
  });
}

test("a query throws its trap, then uses a fresh instance", () => {
  const session = recoveringSession(failing(new WebAssembly.RuntimeError()), () => workspace(() => undefined));
  assert.throws(() => session.planText(), WebAssembly.RuntimeError);
  assert.equal(session.planText(), null);
});

test("a malformed request is the caller's fault, and keeps the instance", async () => {
  const session = recoveringSession(failing(new TypeError("no files")), () => assert.fail("restarted"));
  await assert.rejects(session.run(request), TypeError);
  await assert.rejects(session.run(request), TypeError);
});
