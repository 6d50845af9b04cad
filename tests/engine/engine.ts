// The built engine, and short ways to ask it things.
import assert from "node:assert/strict";
import { openSession } from "../../wasm/lib/session.js";
import { withEdits } from "../../web/files/contents.js";

export const session = await openSession();

export const filesOf = (given) => (typeof given === "string" ? { "main.tf": given } : given);

export const run = (given, ...args) => session.run({ files: filesOf(given), args });

export const analyze = async (given, ...flags) => session.analyze({ files: filesOf(given), args: ["plan", ...flags] });

export const withWritten = (files, { wrote }) =>
  Object.fromEntries(Object.entries({ ...files, ...wrote }).filter(([, content]) => content !== null));

/** The files after a fix or a rename, as the page would leave them. */
export function patched(files, edits) {
  const edited = withEdits(new Map(Object.entries(files)), edits);
  return { ...files, ...Object.fromEntries(edited.map(({ path, after }) => [path, after])) };
}

/** The files after a command that must succeed. */
export async function after(given, ...args) {
  const result = await run(given, ...args);
  assert.deepEqual(
    result.diagnostics.filter(({ severity }) => severity === "error"),
    [],
  );
  return withWritten(filesOf(given), result);
}

export const actions = ({ entries }) => entries.map(({ action, address }) => `${action} ${address}`);

export const places = ({ diagnostics }) => diagnostics.map(({ range, summary }) => `${range?.start.line} ${summary}`);
