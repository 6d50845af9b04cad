// The parts of `tofu show -json` that TypeScript reads.

/** A list that would be empty may be missing. */
export interface PlanJson {
  resource_changes?: ResourceChange[];
  resource_drift?: ResourceChange[];
  output_changes?: Record<string, Change>;
}

/** The change to one instance. `previous_address` is present if it moves. */
export interface ResourceChange {
  address: string;
  previous_address?: string;
  action_reason?: string;
  change: Change;
}

/** A replacement has two `actions`, in the order in which they happen. */
export interface Change {
  actions: string[];
  before?: unknown;
  after?: unknown;
  after_unknown?: unknown;
  after_sensitive?: unknown;
  replace_paths?: unknown[][];
  importing?: { id?: string };
  generated_config?: string;
}

/** An import or a move is a change, even though its action is `no-op`. */
export function isChange({ change, previous_address }: ResourceChange): boolean {
  return change.actions[0] !== "no-op" || previous_address !== undefined || change.importing !== undefined;
}

/** Whether there is anything to apply. Drift counts only where recording it is the plan's whole purpose. */
export function hasChanges(plan: PlanJson, isRefreshOnly: boolean): boolean {
  return (
    (plan.resource_changes ?? []).some(isChange) ||
    Object.values(plan.output_changes ?? {}).some(({ actions }) => actions[0] !== "no-op") ||
    (isRefreshOnly && (plan.resource_drift ?? []).length > 0)
  );
}
