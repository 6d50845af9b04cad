// Plan files: `plan -out`, and the `show` and `apply` of one.
//
// A file holds the plan and how it was asked for. `apply` plans again, and goes on only if it gets the same plan.
import type { Content, Request, Result } from "../types.js";
import { Refusal } from "./command.js";

export interface SavedPlan extends Pick<Request, "env" | "seed" | "now"> {
  planpad_plan: 1;
  flags: string[];
  text: string;
  plan: object;
}

const START = '{"planpad_plan":';

/** `old` is what the file holds now. A slip such as `-out=main.tf` must not cost the user their text. */
export function printSavedPlan(saved: Omit<SavedPlan, "planpad_plan">, path: string, old: Content | undefined): string {
  if (old?.length && !isSavedPlan(old)) {
    throw new Refusal("Failed to write plan file", `\`${path}\` exists, and is not a plan that Planpad saved.`);
  }
  return `${JSON.stringify({ planpad_plan: 1, ...saved })}\n`;
}

export function isSavedPlan(content: Content | undefined): content is string {
  return typeof content === "string" && content.startsWith(START);
}

export function readSavedPlan(path: string, content: Content | undefined): SavedPlan {
  const refusal = (detail: string) => new Refusal(`Failed to load "${path}" as a plan file`, detail);
  if (content === undefined) throw refusal("There is no such file.");
  if (!isSavedPlan(content)) throw refusal("Planpad reads only what `planpad plan -out` has saved.");
  let saved: SavedPlan;
  try {
    saved = JSON.parse(content);
  } catch {
    throw refusal("It is damaged.");
  }
  if (saved.planpad_plan !== 1) throw refusal("A newer version of Planpad saved it.");
  if (!Array.isArray(saved.flags) || typeof saved.text !== "string") throw refusal("It is damaged.");
  return saved;
}

export function checkFresh(saved: SavedPlan, planned: Result): void {
  if (JSON.stringify(planned.plan) === JSON.stringify(saved.plan)) return;
  throw new Refusal("Saved plan is stale", "The state or the configuration has changed since. Plan again.");
}
