// A goal is a short scenario that runs on a copy of the learner's files, with claims about each command's result.
//
// Invariant: it sees only results, never the configuration's text, so any answer that works passes.

import { isBookkeeping } from "../file-kind.js";
import { parseScenario } from "../scenario/parse.js";
import { play, type Situation } from "../scenario/play.js";
import { type Run, type Step, scenarioOfFiles } from "../scenario/scenario.js";
import type { Content, Diagnostic, Engine } from "../types.js";
import { firstUnmet, unwantedError } from "./claims.js";

/** One item of a lesson's checklist, read from a `check` block. */
export interface Goal {
  label: string;
  steps: Step[];
  /** The `>` lines, each with the line of the command that it introduces. */
  settings: ReadonlyMap<number, string>;
  /** Whether it sees the learner's own state and cloud. */
  present: boolean;
}

export type Files = Situation["files"];

/** The script is a scenario. Its description is the label, `? CLAIM` follows a command, and `> WORDS` leads one. */
export function readGoal(script: string, present: boolean): Goal {
  const lines = script.split("\n");
  // Lines count from 1, and the command is on the line after its `>` line.
  const settings = new Map(
    lines.flatMap((line, i) => (line.startsWith("> ") ? [[i + 2, line.slice(2)] as const] : [])),
  );
  const { description: label = "", steps } = parseScenario(
    script.replace(/^> .*/gm, "").replace(/^\? /gm, "$$ expect "),
  );
  if (!steps.some(({ kind }) => kind === "run"))
    throw new Error("This check runs no command. Add one, such as `$ plan`.");
  return { label, steps, settings, present };
}

/**
 * What a goal runs on. Unless it asks for the present, that is the learner's configuration over the state and cloud
 * of the start: applying a destructive plan leaves a clean one, which must not count as having avoided it.
 */
export function filesFor(goal: Goal, now: Files, atStart: Files): Record<string, Content> {
  return goal.present ? Object.fromEntries(now) : rewound(now, atStart);
}

/** The learner's configuration over the state and cloud of the start. */
export function rewound(now: Files, atStart: Files): Record<string, Content> {
  const configuration = [...now].filter(([path]) => !isBookkeeping(path));
  return Object.fromEntries([...configuration, ...[...atStart].filter(([path]) => isBookkeeping(path))]);
}

/** What is still missing. */
export interface Shortfall {
  /** Sentences, with code between backticks. */
  text: string;
  /** The error that is in the way, if one is. */
  error?: Diagnostic;
}

/** Undefined if the goal is met. */
export async function shortfall(
  engine: Engine,
  goal: Goal,
  files: Record<string, Content>,
): Promise<Shortfall | undefined> {
  const { turns } = await play(engine, { steps: [...scenarioOfFiles(files).steps, ...goal.steps] });
  for (const { step, result } of turns) {
    if (step.kind !== "run" || !result) continue;
    const claims = step.claims?.map(({ text }) => text) ?? [];
    const unmet = firstUnmet(claims, step.args[0] ?? "", result);
    if (unmet === undefined) continue;
    const setting = goal.settings.get(step.line ?? 0) ?? variablesOf(step);
    const text = setting ? `${setting}, ${unmet}.` : `${unmet.charAt(0).toUpperCase()}${unmet.slice(1)}.`;
    return { text, error: unwantedError(claims, result) };
  }
  return undefined;
}

function variablesOf({ args }: Run): string {
  const values = args.flatMap((word) => (word.startsWith("-var=") ? `\`${word.slice(5).replace("=", " = ")}\`` : []));
  return values.length ? `With ${values.join(" and ")}` : "";
}
