import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readOrigin } from "./origin.js";

test("the first version of the record still opens, and a damaged one is passed over", () => {
  const frozen = readFileSync(new URL("../../tests/frozen/origin-1.json", import.meta.url), "utf8");
  const ref = "0123456789abcdef0123456789abcdef01234567";
  assert.deepEqual(readOrigin(frozen), { name: "acme/course", ref, roots: ["day1", "day2"] });
  for (const damaged of [frozen.slice(0, 40), frozen.replace('"day1"', "1"), "null", undefined]) {
    assert.equal(readOrigin(damaged), undefined);
  }
});
