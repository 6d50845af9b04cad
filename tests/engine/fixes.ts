// Advice, and the files and plans that its fixes lead to.
import assert from "node:assert/strict";
import { after, filesOf, patched, run } from "./engine.ts";

/** The advice of a plan, without the notes on mocks and files. */
export async function traps(files, ...flags) {
  const { advice } = await run(files, "plan", ...flags);
  return advice.filter(({ summary }) => /^(This |Instances shift|The \S+ address)/.test(summary));
}

export function fixed(files, { summary, fix }) {
  assert.ok(fix, `"${summary}" has no fix`);
  return patched(files, fix.edits);
}

/** What a plan that must succeed does to resources, moves aside. */
export async function changes(files) {
  const { diagnostics, plan } = await run(files, "plan");
  assert.deepEqual(
    diagnostics.filter(({ severity }) => severity === "error"),
    [],
  );
  const all = (plan.resource_changes ?? []).map(({ address, change }) => `${change.actions.join("+")} ${address}`);
  return all.filter((line) => !line.startsWith("no-op"));
}

/** The state that `first` leaves, with the files of `second`. */
export const edited = async (first, second) => ({ ...(await after(first, "apply")), ...filesOf(second) });

export const summaries = async (files, ...flags) => (await traps(files, ...flags)).map(({ summary }) => summary);

/** The files after the fix of the one trap, which has this summary and is then gone. */
export async function mended(files, summary) {
  const found = await traps(files);
  assert.deepEqual(
    found.map((advice) => advice.summary),
    [summary],
  );
  const result = fixed(filesOf(files), found[0]);
  assert.deepEqual(await summaries(result), []);
  return result;
}

export async function outputs(files) {
  const { plan } = await run(files, "plan");
  return Object.fromEntries(Object.entries(plan.output_changes).map(([name, change]) => [name, change.after]));
}
