// Plays a scenario that has stand-ins, to get the results and files that its receiver will have.
//
// Invariant: nothing here comes from the sender's store, whose results and files hold the real secrets.
import type { Outcome } from "../../wasm/js/scenario/export/markdown.js";
import { play, requestOf, type Situation, type Turn } from "../../wasm/js/scenario/play.js";
import type { Scenario, Step } from "../../wasm/js/scenario/scenario.js";
import type { Result } from "../../wasm/js/types.js";
import type { EngineClient } from "../engine/client.js";
import type { Files } from "../files/contents.js";
import { afterChdir } from "../store/flags.js";
import { digestOfStep } from "../store/runner.js";

/** A reviewed scenario, with the results that it gives when it is played. */
export interface Retold {
  /** All of it, with the digest of each command. */
  whole: Scenario;
  /** Up to the step on screen, as are the rest. */
  scenario: Scenario;
  results: Result[];
  files: Files;
  /** The live plan. Undefined if the engine gives none. */
  plan(): Promise<Outcome | undefined>;
}

/** `engine` must be no store's, since its analysis is replaced. Throws what it throws. */
export async function retell(engine: EngineClient, given: Scenario): Promise<Retold> {
  const { turns, end } = await play({ run: (request) => engine.step(request) }, given);
  const results = new Map<Step, Result | undefined>(turns.map(({ step, result }) => [step, result]));
  const withDigest = (step: Step): Step => {
    const result = results.get(step);
    return result && step.kind === "run" ? { ...step, digest: digestOfStep(result) } : step;
  };

  const { visit, ...settings } = given;
  const visited = visit && turns[visit.step - 1];
  const shown = visited ? given.steps.slice(0, lengthAt(given, visited, visit.side)) : given.steps;
  const situation = visited ? visited[visit.side] : end;
  return {
    whole: { ...given, steps: given.steps.map(withDigest) },
    scenario: { ...settings, steps: shown.flatMap((step) => [withDigest(step), ...upgraded(step, results.get(step))]) },
    results: turns.flatMap(({ result }) => result ?? []),
    files: situation.files,
    plan: () => planOf(engine, situation).catch(() => undefined),
  };
}

/** How many steps lead to one side of a turn. A marked edit starts at the write before its mark. */
function lengthAt({ steps }: Scenario, { step }: Turn, side: "before" | "after"): number {
  const at = steps.indexOf(step);
  if (side === "after") return at + 1;
  return step.kind === "mark" && steps[at - 1]?.kind === "write" ? at - 1 : at;
}

/** The files that `0.12upgrade` wrote, since a replay on OpenTofu cannot run it. */
function upgraded(step: Step, result: Result | undefined): Step[] {
  if (step.kind !== "run" || afterChdir(step.args)[0] !== "0.12upgrade") return [];
  return Object.entries(result?.wrote ?? {}).map(([path, content]) =>
    content === null ? { kind: "remove", path } : { kind: "write", path, content },
  );
}

async function planOf(engine: EngineClient, situation: Situation): Promise<Outcome> {
  const { files: _, ...command } = requestOf(situation, ["plan", ...situation.options]);
  const { ok, diagnostics } = await engine.call("analyze", command, situation.files);
  return { ok, diagnostics, text: (await engine.call("planText", undefined)) ?? "" };
}
