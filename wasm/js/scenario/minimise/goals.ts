// What a scenario shows that a smaller one could keep: a diagnostic, or an action of the final plan.
//
// Invariant: a goal is met only by the same thing for the same reason. Cutting text easily causes another error with
// the same code, or another update of the same object, and a scenario that showed that instead would mislead.

import type { Focus } from "../../generated/types.js";
import type { Change, PlanJson, ResourceChange } from "../../plan-json.js";
import type { Diagnostic, Engine, Result } from "../../types.js";
import { type Asker, wellFormed } from "../ask.js";
import { afterChdir, planArguments } from "../chdir.js";
import { play, requestOf, type Situation } from "../play.js";
import type { Scenario } from "../scenario.js";

/** One thing that the user can ask the minimiser to keep. */
export interface Goal {
  id: string;
  /** Its id without the command that shows it. */
  subject: string;
  kind: Diagnostic["severity"] | "action";
  /** Code stands between backticks. */
  title: string;
  /** For an update, the attributes that change. For a replacement, those that force it. */
  reasons: string[];
  /** Where the search starts. */
  focus: Omit<Focus, "files">;
}

/** Plays the scenario and plans at its end. Diagnostics come first, and the final plan's before those of steps. */
export async function goalsOf(engine: Engine & Asker, scenario: Scenario): Promise<Goal[]> {
  const { turns, end } = await play(engine, scenario);
  const final = await engine.run(requestOf(end, planArguments(end.options)));
  const goals = await diagnosticGoals(engine, final, end, "plan");
  for (const { step, before, result } of turns) {
    if (step.kind !== "run" || !result) continue;
    goals.push(...(await diagnosticGoals(engine, result, before, afterChdir(step.args)[0] ?? "")));
  }
  goals.push(...actionGoals(final.plan ?? {}));
  const first = new Map<string, Goal>();
  for (const goal of goals) if (!first.has(goal.id)) first.set(goal.id, goal);
  return [...first.values()];
}

/** Whether `found` has the goal, and no error that `original` lacked. */
export function keeps(goal: Goal, found: Goal[], original: Goal[]): boolean {
  const same = found.find(({ id }) => id === goal.id);
  if (!same?.reasons.every((reason) => goal.reasons.includes(reason))) return false;
  const known = new Set(original.map(({ subject }) => subject));
  return found.every(({ subject, kind }) => kind !== "error" || known.has(subject));
}

async function diagnosticGoals(engine: Asker, result: Result, { files }: Situation, command: string): Promise<Goal[]> {
  const diagnostics = [...result.diagnostics, ...result.advice];
  if (!diagnostics.length) return [];
  const places = diagnostics.map(({ range }) => {
    const content = range && files.get(range.filename);
    const source = typeof content === "string" ? content.slice(range?.start.utf16, range?.end.utf16) : "";
    return wellFormed(source);
  });
  // Lines move as text is cut, so a range cannot tell which diagnostic is which.
  const openings = await engine.ask(["scenario.openings", places]);
  return diagnostics.map(({ code, severity, summary, names, range }, at) => {
    const place = range ? ` at \`${range.filename}:${range.start.line}\`` : "";
    // One code can cover several mistakes, as when its summary names a block. The summary only tells those apart.
    const subject = JSON.stringify([code, severity, summary, names, range?.filename, openings[at]]);
    return {
      id: command + subject,
      subject,
      kind: severity,
      title: `${summary}${place}${command === "plan" ? "" : `, in \`${command}\``}`,
      reasons: [],
      focus: { address: "", place: range ? [wellFormed(range.filename), range.start.line] : null },
    };
  });
}

function actionGoals(plan: PlanJson): Goal[] {
  const goal = (verb: string, address: string, why: unknown, reasons: string[]): Goal[] => {
    const id = JSON.stringify([verb, address, why]);
    if (verb === "no-op") return [];
    const focus = { address, place: null };
    return [{ id, subject: id, kind: "action", title: `${verb} \`${address}\``, reasons, focus }];
  };
  const resource = (prefix: string) => (planned: ResourceChange) => {
    const { actions } = planned.change;
    return goal(prefix + verbOf(planned), planned.address, [actions, planned.action_reason], reasonsOf(planned.change));
  };
  return [
    ...(plan.resource_changes ?? []).flatMap(resource("")),
    ...(plan.resource_drift ?? []).flatMap(resource("drift: ")),
    ...Object.entries(plan.output_changes ?? {}).flatMap(([name, { actions }]) =>
      goal(actions.join(), `output.${name}`, null, []),
    ),
  ];
}

/** The plan's JSON lists a replacement as two actions, and a bare import or move as `no-op`. */
function verbOf({ change, previous_address }: ResourceChange): string | undefined {
  if (change.actions.length > 1) return "replace";
  if (change.actions[0] !== "no-op") return change.actions[0];
  if (change.importing) return "import";
  return previous_address ? "move" : "no-op";
}

function reasonsOf({ actions, before, after, replace_paths }: Change): string[] {
  if (actions.length > 1) return (replace_paths ?? []).map(([name]) => String(name));
  if (actions[0] !== "update") return [];
  const [old, now] = [before, after].map((object) => new Map(Object.entries(object ?? {})));
  const names = new Set([...Object.keys(before ?? {}), ...Object.keys(after ?? {})]);
  return [...names].filter((name) => JSON.stringify(old?.get(name)) !== JSON.stringify(now?.get(name)));
}
