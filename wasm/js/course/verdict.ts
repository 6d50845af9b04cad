// Judges a lesson's goals, and holds the verdict against the plan on screen.
//
// Goals run on the state and cloud of the lesson's start, while the plan on screen follows the learner's own steps.
// Invariant: where the two differ, the verdict is neither "solved" nor at odds with the screen. It says why.
import { firstError } from "../diagnostics.js";
import { isBookkeeping } from "../file-kind.js";
import type { PlanJson } from "../plan-json.js";
import type { Content, Engine, Result } from "../types.js";
import { type Files, filesFor, type Goal, rewound, type Shortfall, shortfall } from "./goal.js";
import { effectsOf, wordFor } from "./planned.js";

/** Why a goal is not met. */
export interface Unmet extends Shortfall {
  /** Whether the learner's own steps or options are in the way, and not only the configuration. */
  needsReset?: boolean;
}

/** What the plan on screen is made from. */
export interface Screen {
  files: Files;
  options: readonly string[];
  env: Record<string, string>;
  /** The addresses that the steps up to it destroyed. */
  destroyed: readonly string[];
}

const ABOUT_THE_START = "The task is about the state and the cloud from before your own steps.";

/** For each goal, undefined if it is met. `atStart` are the files that the lesson's own steps leave. */
export async function judge(engine: Engine, goals: readonly Goal[], atStart: Files, screen: Screen) {
  const { files } = screen;
  const hasMoved = [...atStart.keys(), ...files.keys()].some(
    (path) => isBookkeeping(path) && atStart.get(path) !== files.get(path),
  );
  // Any other lesson is about the configuration alone, so its plan may well destroy what an earlier attempt made.
  const isAboutState = [...atStart.keys()].some(isBookkeeping);
  const conflict =
    (await conflictOfOptions(engine, screen)) ??
    (hasMoved ? await conflictOfSteps(engine, screen, atStart, isAboutState) : undefined);

  const verdicts: (Unmet | undefined)[] = [];
  for (const goal of goals) {
    const fromStart = await shortfall(engine, goal, filesFor(goal, files, atStart));
    const fromHere = hasMoved ? await shortfall(engine, goal, Object.fromEntries(files)) : fromStart;
    if (fromStart === undefined) verdicts.push(fromHere === undefined ? undefined : conflict);
    else if (fromStart.text === fromHere?.text) verdicts.push(fromStart);
    else verdicts.push({ text: explainDifference(fromStart.text, fromHere?.text, isAboutState), needsReset: true });
  }
  if (!verdicts.some(Boolean)) verdicts[0] = conflict;
  return verdicts;
}

/** The addresses of the objects that these commands destroyed, also in order to replace them. */
export function destroyedBy(results: readonly Pick<Result, "events">[]): string[] {
  const events = results.flatMap((result) => result.events ?? []);
  return events.filter(({ action }) => action === "delete").map(({ address }) => address);
}

function explainDifference(fromStart: string, fromHere: string | undefined, isAboutState: boolean): string {
  if (!isAboutState) return `${fromStart} That is with the empty state from before your own steps.`;
  return `${fromHere ?? "Your steps changed the plan, but the configuration does not do the task."} ${ABOUT_THE_START}`;
}

async function conflictOfOptions(engine: Engine, screen: Screen): Promise<Unmet | undefined> {
  const { options, env } = screen;
  if (!options.length) return undefined;
  const files = Object.fromEntries(screen.files);
  const surplus = surplusOf(await plan(engine, files, env, options), await plan(engine, files, env));
  if (surplus === undefined) return undefined;
  return { text: `With \`${options.join(" ")}\`, the plan on screen ${surplus}. Remove that.`, needsReset: true };
}

/** Applying the answer, or a part of it, leaves less to do. Anything else that the steps led to is a conflict. */
async function conflictOfSteps(engine: Engine, screen: Screen, atStart: Files, isAboutState: boolean) {
  const { files, env, destroyed } = screen;
  const intended = await plan(engine, rewound(files, atStart), env);
  const shown = await plan(engine, Object.fromEntries(files), env);
  const conflict = (what: string): Unmet => ({ text: `${what}. ${ABOUT_THE_START}`, needsReset: true });

  const surplus = isAboutState || !shown.ok ? surplusOf(shown, intended) : undefined;
  if (surplus !== undefined) return conflict(`The plan on screen ${surplus}`);
  if (!isAboutState) return undefined;
  const meantToGo = effectsOf(intended).filter(({ verb }) => verb === "delete" || verb === "replace");
  const existing = existingBefore(intended);
  const lost = destroyed.find(
    (address) => existing.has(address) && !meantToGo.some((effect) => effect.address === address),
  );
  return lost === undefined ? undefined : conflict(`One of your steps has already destroyed \`${lost}\``);
}

/** A clause for the first thing that `shown` does and `intended` does not. */
function surplusOf(shown: Result, intended: Result): string | undefined {
  if (!intended.ok) return undefined;
  if (!shown.ok) return `fails: ${firstError(shown.diagnostics)?.summary.replace(/\.$/, "")}`;
  const allowed = new Set(effectsOf(intended).map(({ verb, address }) => `${verb} ${address}`));
  const extra = effectsOf(shown).find(({ verb, address }) => !allowed.has(`${verb} ${address}`));
  return extra && `would ${wordFor(extra.verb)} \`${extra.address}\``;
}

/** The addresses, old and new, of the objects that exist before a plan. */
function existingBefore(result: Result): Set<string | undefined> {
  const { resource_changes = [] }: PlanJson = result.plan ?? {};
  const existing = resource_changes.filter(({ change }) => change.before !== null);
  return new Set(existing.flatMap(({ address, previous_address }) => [address, previous_address]));
}

function plan(engine: Engine, files: Record<string, Content>, env: Screen["env"], options: readonly string[] = []) {
  return engine.run({ files, env, args: ["plan", ...options] });
}
