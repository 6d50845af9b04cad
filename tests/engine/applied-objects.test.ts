// What an apply stores, held against what the real AWS provider stored. See docs/internals/cloud-rules.md.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { differences, play } from "../applied/objects.mjs";
import { session } from "./engine.js";

test("objects differ from the real provider's only in the known attributes", async () => {
  const known = readFileSync(new URL("../applied/known.txt", import.meta.url), "utf8");
  const listed = new Set(known.split("\n"));
  const { found } = differences(await play(session));
  assert.deepEqual(
    [...found].filter(([key]) => !listed.has(key)),
    [],
  );
});
