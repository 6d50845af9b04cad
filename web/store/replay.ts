// Plays the commands of the scenario on screen, and makes its timeline.
//
// Invariants: what the user typed meanwhile stays. If the engine cannot be had, nothing changes, and the next
// analysis tries again.

import { batch, type Signal } from "@preact/signals";
import { isKind, refusal } from "../../wasm/js/diagnostics.js";
import { pinnedIn } from "../../wasm/js/download/pins.js";
import * as Code from "../../wasm/js/generated/codes.js";
import { asWritten, environmentOf, type Played, play, type Situation, type Turn } from "../../wasm/js/scenario/play.js";
import { isTurn, type Scenario } from "../../wasm/js/scenario/scenario.js";
import type { Request } from "../../wasm/js/types.js";
import type { EngineClient } from "../engine/client.js";
import { changesBetween, editsBetween } from "../files/contents.js";
import { messageOf } from "../words.js";
import { typedAs } from "./command-line.js";
import type { Console } from "./console.js";
import type { Notices } from "./notices.js";
import { digestOfStep, isStep, type Ran, stepOf } from "./runner.js";
import { contentsOf, type Moment, type Step, type Timeline, withWritten } from "./timeline.js";
import type { Workspace } from "./workspace.js";

interface Parts {
  engine: EngineClient;
  workspace: Workspace;
  timeline: Timeline;
  console: Console;
  notices: Notices;
  unplayed: Signal<Scenario | undefined>;
  replaying: Signal<Replaying | undefined>;
}

/** How many of a scenario's commands have been played. */
export interface Replaying {
  done: number;
  total: number;
  /** Keeps nothing of what has been played. The scenario then waits until it is asked for again. */
  stop(): void;
}

const HALTED = "its earlier steps have not been replayed";

/** Those whose receiver has chosen not to download their modules. */
const declined = new WeakSet<Scenario>();

/** Those whose replay the receiver has stopped. A copy is played afresh. */
const halted = new WeakSet<Scenario>();

/** Whether its replay was stopped, so that no edit starts it again. */
export function isHalted(scenario: Scenario | undefined): boolean {
  return scenario !== undefined && halted.has(scenario);
}

/** A copy with only the files and settings that it ends with, whose replay runs nothing. */
export function withoutCommands(scenario: Scenario): Scenario {
  return playWithoutModules({ ...scenario, steps: scenario.steps.filter((step) => !isTurn(step)), visit: undefined });
}

/** Whether it pins modules that it does not hold. Its steps are not played until the receiver has been asked. */
export function awaitsModules(scenario: Scenario | undefined): boolean {
  if (!scenario || declined.has(scenario)) return false;
  const held = new Set(scenario.steps.flatMap((step) => (step.kind === "write" ? step.path : [])));
  return [...pinnedIn(scenario)].some((path) => !held.has(path));
}

/** A copy that waits for no module. */
export function playWithoutModules(scenario: Scenario): Scenario {
  const copy = { ...scenario };
  declined.add(copy);
  return copy;
}

/** Does nothing if no scenario waits. Throws if the engine or a table cannot be loaded, or the receiver must decide. */
export async function replay(parts: Parts): Promise<void> {
  const { engine, unplayed, notices } = parts;
  const scenario = unplayed.peek();
  if (!scenario) return;
  if (awaitsModules(scenario)) throw new Error("its modules have not been downloaded");
  if (isHalted(scenario)) throw new Error(HALTED);
  // Once the engine has answered anything, a failure is a step's own, and trying again would not help.
  await engine.run({ files: {}, args: ["version"] });
  let stopped: string | undefined;
  const played = await withProgress(parts, scenario, async (request) => {
    if (stopped !== undefined || unplayed.peek() !== scenario) return refusal(Code.NotRun, "An earlier step stopped.");
    const result = await engine.step(request).catch((error) => {
      stopped = messageOf(error);
      return refusal(Code.EngineStopped, `${stopped}.`);
    });
    if (isKind(result.diagnostics[0], Code.ProviderTableNotLoaded))
      throw new Error("a provider's table could not be downloaded");
    return result;
  });
  if (unplayed.peek() !== scenario) return;

  // A command with a digest was on the sender's timeline. Keeping it keeps the numbers of the steps.
  const turns = played.turns.filter(({ step, result }) => !result || isStep(result) || "digest" in step);
  batch(() => {
    finish(parts, scenario, { ...played, turns });
    for (const { step, before, result } of played.turns)
      if (step.kind === "run" && result) parts.console.show(step.args, result, typedAs(before.dialect, step.args));
  });
  const differing = turns.findIndex(differs) + 1;
  if (stopped !== undefined) {
    notices.fail(`The engine stopped in an earlier step (${stopped}), so the state lacks what that step would write.`);
  } else if (differing) {
    notices.fail(
      `Step ${differing} comes out differently in this release of Planpad than when it was shared, so the state and the plan may differ from the sender's.`,
    );
  }
}

/** Plays the scenario, and throws as soon as the receiver stops that. */
function withProgress(
  { engine, replaying }: Parts,
  scenario: Scenario,
  runOne: (request: Request) => Promise<Ran>,
): Promise<Played<Ran>> {
  const total = scenario.steps.filter(({ kind }) => kind === "run").length;
  return new Promise<Played<Ran>>((resolve, reject) => {
    const stop = () => {
      halted.add(scenario);
      engine.interrupt();
      reject(new Error(HALTED));
    };
    let done = 0;
    const run = (request: Request) => {
      if (isHalted(scenario)) throw new Error(HALTED);
      replaying.value = { done: done++, total, stop };
      return runOne(request);
    };
    play({ run }, scenario).then(resolve, reject);
  }).finally(() => (replaying.value = undefined));
}

/** A scenario's situation in the form that the timeline keeps. */
export function momentOf({ files, now, options, inputs, env }: Situation): Moment {
  const withContent = [...files].map(([path, content]) => [path, { content }] as const);
  return { files: new Map(withContent), now, flags: options, values: inputs, env };
}

function finish({ workspace, timeline, unplayed }: Parts, scenario: Scenario, { turns, end }: Played<Ran>): void {
  const written = asWritten(scenario).files;
  const shown = timeline.capture();
  const edited = new Set(editsBetween(written, contentsOf(shown)).map(([path]) => path));
  const wrote = changesBetween(written, end.files).filter(([path]) => !edited.has(path));
  const steps = turns.map(timelineStep);
  const current = withWritten(shown, Object.fromEntries(wrote));
  timeline.reset({ branches: [{ steps }], branch: 0, visit: undefined, current });
  unplayed.value = undefined;
  if (edited.size) return;
  const { visit, file } = scenario;
  if (visit && visit.step <= steps.length) timeline.go({ index: visit.step - 1, side: visit.side });
  if (file !== undefined && !written.has(file) && workspace.files.peek().has(file)) workspace.active.value = file;
  workspace.adopt();
}

function timelineStep({ step, before, after, result }: Turn<Ran>): Step {
  if (step.kind === "run" && result) {
    return stepOf(momentOf(before), { args: step.args, dialect: before.dialect, env: environmentOf(before), result });
  }
  return { label: step.kind === "mark" ? step.label : "clock", before: momentOf(before), after: momentOf(after) };
}

function differs({ step, result }: Turn<Ran>): boolean {
  return (
    step.kind === "run" && step.digest !== undefined && result !== undefined && step.digest !== digestOfStep(result)
  );
}
