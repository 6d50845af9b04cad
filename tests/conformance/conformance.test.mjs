// Holds the built package against every record. The steps in a folder's pending.txt must fail, so that list can only shrink.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { findCases } from "./lib/case.mjs";
import { check, checkTwin, packagedEngine } from "./lib/check.mjs";
import { hasTwin } from "./lib/twin.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const engine = await packagedEngine(here("../.."));
const lists = readdirSync(here("cases"), { recursive: true }).filter((path) => path.endsWith("pending.txt"));
const pending = lists.flatMap((list) => {
  const lines = readFileSync(here(`cases/${list}`), "utf8").split("\n");
  return lines.filter((line) => /^[^#]/.test(line)).map((line) => `${dirname(list)}/${line}`);
});
const cases = new Map(findCases([here("cases")]).map((path) => [relative(here("cases"), path).replaceAll(sep, "/"), path]));

/** A line of pending.txt is `CASE STEP`, or `CASE terraform STEP` for Terraform's record of a case. */
async function hold(label, steps) {
  const listed = new Set(pending.filter((line) => line.replace(/ \d+$/, "") === label));
  const faults = [];
  for await (const { step, number, problems } of steps) {
    const isListed = listed.delete(`${label} ${number}`);
    if (isListed && !problems.length) faults.push(`step ${number} passes now: take it out of pending.txt`);
    if (!isListed) faults.push(...problems.map((problem) => `step ${number}, ${step.line}: ${problem}`));
  }
  assert.deepEqual([...faults, ...[...listed].map((line) => `no such step: ${line}`)], []);
}

for (const [name, path] of cases) {
  const skip = name.startsWith("real/") && !process.env.PLANPAD_MODULES && "PLANPAD_MODULES is not set";
  test(name, { skip }, () => hold(name, check(path, engine)));
  if (hasTwin(path)) test(`${name} in Terraform`, () => hold(`${name} terraform`, checkTwin(path, engine)));
}

test("pending.txt names only cases that exist", () => {
  assert.deepEqual(pending.filter((line) => !cases.has(line.split(" ")[0])), []);
});
