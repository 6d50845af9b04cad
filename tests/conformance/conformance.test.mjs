// Holds the built package against every record. The steps in a folder's pending.txt must fail, so that list can only shrink.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { findCases } from "./lib/case.mjs";
import { check, packagedEngine } from "./lib/check.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const engine = await packagedEngine(here("../.."));
const lists = readdirSync(here("cases"), { recursive: true }).filter((path) => path.endsWith("pending.txt"));
const pending = lists.flatMap((list) => {
  const lines = readFileSync(here(`cases/${list}`), "utf8").split("\n");
  return lines.filter((line) => /^[^#]/.test(line)).map((line) => `${dirname(list)}/${line}`);
});
const cases = new Map(findCases([here("cases")]).map((path) => [relative(here("cases"), path).replaceAll(sep, "/"), path]));

for (const [name, path] of cases) {
  const skip = name.startsWith("real/") && !process.env.PLANPAD_MODULES && "PLANPAD_MODULES is not set";
  test(name, { skip }, async () => {
    const listed = new Set(pending.filter((line) => line.startsWith(`${name} `)));
    const faults = [];
    for await (const { step, number, problems } of check(path, engine)) {
      const isListed = listed.delete(`${name} ${number}`);
      if (isListed && !problems.length) faults.push(`step ${number} passes now: take it out of pending.txt`);
      if (!isListed) faults.push(...problems.map((problem) => `step ${number}, ${step.line}: ${problem}`));
    }
    assert.deepEqual([...faults, ...[...listed].map((line) => `no such step: ${line}`)], []);
  });
}

test("pending.txt names only cases that exist", () => {
  assert.deepEqual(pending.filter((line) => !cases.has(line.split(" ")[0])), []);
});
