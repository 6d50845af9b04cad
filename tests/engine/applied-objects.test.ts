// What an apply stores, held against what the real AWS provider stored. See docs/internals/cloud-rules.md.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { differences, play, SETS } from "../applied/objects.mjs";
import { session } from "./engine.js";

const known = readFileSync(new URL("../applied/known.txt", import.meta.url), "utf8");

for (const [name, set] of Object.entries(SETS)) {
  test(`the objects of ${name}.tf differ from the real provider's only in the known attributes`, async () => {
    const listed = new Set(known.split("\n"));
    const { found } = differences(await play(session, set), set);
    assert.deepEqual(
      [...found].filter(([key]) => !listed.has(key)),
      [],
    );
  });
}
