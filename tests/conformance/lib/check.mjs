// Holds an engine against a case's record.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { checkStory, isStory } from "./applied.mjs";
import { readCase, recordOf, withEdits } from "./case.mjs";
import { differences } from "./compare.mjs";
import { observe } from "./observe.mjs";

/** As a record holds it. Records pass through JavaScript's numbers, so a large integer is rounded on both sides. */
export const plain = (value) =>
  JSON.parse(JSON.stringify(structuredClone(value), (_key, part) => (typeof part === "bigint" ? Number(part) : part)));

/** Yields each step with its number and its problems. */
export const check = (path, engine) => (isStory(path) ? checkStory : checkCase)(path, engine);

/** Each step starts from the real tool's recorded files and state, so one miss does not spoil the next. */
async function* checkCase(path, engine) {
  const recorded = JSON.parse(readFileSync(recordOf(path), "utf8"));
  let files = {};
  for (const [i, step] of readCase(path).entries()) {
    if (recorded[i]?.step !== step.line) throw new Error(`${path}: the record is out of date`);
    files = withEdits(files, step.edits);
    try {
      const { facts, unmet } = await observe(engine, files, step);
      yield { step, number: i + 1, problems: [...unmet, ...differences(recorded[i].expect, plain(facts))] };
    } catch (error) {
      yield { step, number: i + 1, problems: [`threw: ${String(error).slice(0, 200)}`] };
    }
    files = withEdits(files, recorded[i].wrote);
  }
}

/** The package's main export, as a user of the library would load it. */
export async function packagedEngine(project) {
  const { exports } = JSON.parse(readFileSync(resolve(project, "package.json"), "utf8"));
  let entry = exports["."] ?? exports;
  while (typeof entry !== "string") entry = entry.node ?? entry.import ?? entry.default;
  const { load } = await import(pathToFileURL(resolve(project, entry)));
  return load();
}
