// Terraform's records of the cases that were written for OpenTofu. Only the steps that differ are stored, in one
// `terraform.jsonl` for each folder, with a line for each case that has been recorded.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readCase, recordOf, withEdits } from "./case.mjs";
import { differences } from "./compare.mjs";
import { ask, outline, withoutVolatile } from "./record.mjs";

const storeOf = (path) => join(dirname(path), "terraform.jsonl");
const nameOf = (path) => basename(path, ".case");

function readStore(path) {
  const lines = existsSync(storeOf(path)) ? readFileSync(storeOf(path), "utf8").split("\n").filter(Boolean) : [];
  return new Map(lines.map((line) => JSON.parse(line)).map((entry) => [entry.case, entry]));
}

/** OpenTofu's record with Terraform's registry in it. The host alone would otherwise make every state differ. */
function sharedRecord(path) {
  return JSON.parse(readFileSync(recordOf(path), "utf8").replaceAll("registry.opentofu.org", "registry.terraform.io"));
}

/** The case's steps as Terraform takes them. `$ as` only makes up for what OpenTofu's `validate` misses. */
export const twinSteps = (path) => readCase(path).map((step) => ({ ...step, dialect: "terraform", oracleArgs: undefined }));

export const hasTwin = (path) => readStore(path).has(nameOf(path));

/** What Terraform did at each step. A step's `unmet` lists the case's claims that do not hold in Terraform. */
export function twinRecord(path) {
  const { steps, differing } = readStore(path).get(nameOf(path));
  const shared = sharedRecord(path);
  if (steps !== shared.length) throw new Error(`${path}: Terraform's record is out of date`);
  return shared.map((step, i) => differing[i + 1] ?? step);
}

/** A step that agrees goes on from OpenTofu's files, so that the ids in the next step agree too. */
export async function recordTwin(path) {
  const shared = sharedRecord(path);
  const differing = {};
  let files = {};
  for (const [i, step] of twinSteps(path).entries()) {
    files = withEdits(files, step.edits);
    const { facts, wrote, unmet } = await ask(files, step);
    const { expect } = shared[i];
    const agrees = !unmet.length && `${expect.diagnostics}` === `${facts.diagnostics}` && !differences(expect, facts).length;
    if (!agrees) {
      differing[i + 1] = { step: step.line, expect: await withoutVolatile(facts, files, step), wrote, ...(unmet.length && { unmet }) };
      console.log(`${basename(path)}: ${step.line} => ${outline(facts)}`);
    }
    files = withEdits(files, agrees ? shared[i].wrote : wrote);
  }
  const store = readStore(path).set(nameOf(path), { case: nameOf(path), steps: shared.length, differing });
  writeFileSync(storeOf(path), [...store.keys()].sort().map((name) => `${JSON.stringify(store.get(name))}\n`).join(""));
}
