// Which entries of a plan are listed.
import type { PlanEntry } from "../../wasm/js/generated/types.js";
import { ACTIONS } from "./actions.js";

/** An entry is listed if it meets every part. */
export interface Filter {
  /** Words that its address or its headline must all hold, in any case. */
  text: string;
  group?: string | undefined;
  word?: string | undefined;
}

export const NO_FILTER: Filter = { text: "" };

/** A plan with fewer entries than this can be read whole, so it has no filter and no outline. */
export const LONG_PLAN = 8;

/** The rows of the outline that are not modules. */
export const [DRIFT, ROOT, OUTPUTS] = ["changed outside", "root module", "outputs"];

/** The row of the outline that counts it: its module, or the root, or the outputs, or the drift. */
export function groupOf({ kind, module }: PlanEntry): string {
  return kind === "drift" ? DRIFT : kind === "output" ? OUTPUTS : (module ?? ROOT);
}

/** The column of the outline that counts it. Both orders of a replacement are one. */
export function wordOf({ action }: PlanEntry): string {
  return action === "no-op" ? "move or import" : action === "blocked" ? "blocked" : ACTIONS[action].word;
}

/** The positions of the entries that pass. */
export function filtered(entries: readonly PlanEntry[], { text, group, word }: Filter): number[] {
  const wanted = text.toLowerCase().split(/\s+/).filter(Boolean);
  const passes = (entry: PlanEntry) => {
    if (group !== undefined && groupOf(entry) !== group) return false;
    if (word !== undefined && wordOf(entry) !== word) return false;
    return wanted.every((part) => `${entry.address} ${entry.headline}`.toLowerCase().includes(part));
  };
  return entries.flatMap((entry, position) => (passes(entry) ? position : []));
}
