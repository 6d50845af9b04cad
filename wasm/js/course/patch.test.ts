import assert from "node:assert/strict";
import { test } from "node:test";
import { patched } from "./patch.js";

test("replaces whole lines, and appends a hunk that only adds", () => {
  assert.equal(patched("a\nba\nc\n", "-a\n+$&\n@@\n+d"), "$&\nba\nc\nd\n");
});

test("refuses a hunk that fits nowhere, or in two places", () => {
  assert.throws(() => patched("a\n", "-b"), /fits in 0 places/);
  assert.throws(() => patched("a\nb\na\n", "-a"), /fits in 2 places/);
});
