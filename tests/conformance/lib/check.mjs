// Holds an engine against a case's record.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { checkStory, isStory } from "./applied.mjs";
import { readCase, recordOf, withEdits } from "./case.mjs";
import { differences, plain } from "./compare.mjs";
import { observe } from "./observe.mjs";
import { twinRecord, twinSteps } from "./twin.mjs";

export { plain };

/** Yields each step with its number and its problems. */
export function check(path, engine) {
  if (isStory(path)) return checkStory(path, engine);
  return checkCase(path, engine, readCase(path), JSON.parse(readFileSync(recordOf(path), "utf8")));
}

/** As `check`, in the Terraform dialect, for a case that was written for OpenTofu and recorded with both. */
export const checkTwin = (path, engine) => checkCase(path, engine, twinSteps(path), twinRecord(path));

/** Each step starts from the real tool's recorded files and state, so one miss does not spoil the next. */
async function* checkCase(path, engine, steps, recorded) {
  let files = {};
  for (const [i, step] of steps.entries()) {
    if (recorded[i]?.step !== step.line) throw new Error(`${path}: the record is out of date`);
    files = withEdits(files, step.edits);
    try {
      const { facts, unmet } = await observe(engine, files, step);
      const broken = unmet.filter((claim) => !recorded[i].unmet?.includes(claim));
      yield { step, number: i + 1, problems: [...broken, ...differences(recorded[i].expect, plain(facts))] };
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
