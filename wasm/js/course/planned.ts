// Reads what a plan does, and the values that it leaves, from the shape of `tofu show -json`.

import type { Change, PlanJson } from "../plan-json.js";
import type { Result } from "../types.js";

/** A planned value, with the marks that the plan's JSON lists beside it. */
export interface Found {
  value: unknown;
  /** Whether any part of it is. */
  unknown: boolean;
  sensitive: boolean;
}

/** By address, with outputs as `output.NAME`. What does not change is there too. */
export function changesOf(result: Result): Map<string, Change> {
  const { resource_changes = [], output_changes = {} }: PlanJson = result.plan ?? {};
  return new Map([
    ...resource_changes.map(({ address, change }) => [address, change] as const),
    ...Object.entries(output_changes).map(([name, change]) => [`output.${name}`, change] as const),
  ]);
}

/** What happens to resources. An object that is moved and updated has two. */
export function effectsOf(result: Result): { verb: string; address: string }[] {
  const { resource_changes = [] }: PlanJson = result.plan ?? {};
  return resource_changes.flatMap(({ address, previous_address, change }) => {
    const action = change.actions.length > 1 ? "replace" : change.actions[0];
    const verbs = [action !== "no-op" && action, previous_address && "move", Boolean(change.importing) && "import"];
    return verbs.flatMap((verb) => (verb ? { verb, address } : []));
  });
}

/** The verb of an effect as a plan's text has it. */
export function wordFor(verb: string): string {
  return verb === "delete" ? "destroy" : verb;
}

/** The subject is an address, then keys and positions after dots. Undefined if the plan leaves no such object. */
export function find(result: Result, subject: string): Found | undefined {
  const holdsSubject = ([address]: [string, Change]) => `${subject}.`.startsWith(`${address}.`);
  const [address, change] = [...changesOf(result)].find(holdsSubject) ?? [];
  if (!address || !change || change.actions.join() === "delete") return undefined;
  const path = subject.slice(address.length).split(".").slice(1);
  const step = (value: unknown, key: string) => (value as Record<string, unknown> | null | undefined)?.[key];
  // A mark covers everything below it.
  const marked = (marks: unknown) => anyTrue(path.reduce((tree, key) => tree === true || step(tree, key), marks));
  return {
    value: path.reduce(step, change.after) ?? null,
    unknown: marked(change.after_unknown),
    sensitive: marked(change.after_sensitive),
  };
}

function anyTrue(tree: unknown): boolean {
  return tree === true || Object.values(tree ?? {}).some(anyTrue);
}
