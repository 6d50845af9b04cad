// Checks a lesson's goals whenever the learner pauses.
import { effect, type ReadonlySignal, untracked, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Files, Goal } from "../../wasm/js/course/goal.js";
import { destroyedBy, judge, type Screen, type Unmet } from "../../wasm/js/course/verdict.js";
import { firstError, isKind } from "../../wasm/js/diagnostics.js";
import { play } from "../../wasm/js/scenario/play.js";
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import type { Request } from "../../wasm/js/types.js";
import { afterPause } from "../pause.js";
import type { Store } from "../store/index.js";
import { messageOf } from "../words.js";

/** For each goal, what is missing, or undefined if it is met. Undefined as a whole before the first check. */
export type Verdicts = readonly (Unmet | undefined)[] | undefined;

/** Long enough that half a word is not judged, and that the check never delays a keystroke's plan. */
const PAUSE_MS = 350;

/** The verdicts on what the store shows, for a lesson that began with `start`. */
export function useVerdicts(store: Store, start: Scenario, goals: readonly Goal[]): ReadonlySignal<Verdicts> {
  const verdicts = useSignal<Verdicts>(undefined);
  useEffect(() => {
    let atStart: Files | undefined;
    const check = async (screen: Screen, isWanted: () => boolean) => {
      atStart ??= (await play(store.engine, start)).end.files;
      // The worker is shared, so a check that a keystroke has overtaken must not keep the next plan waiting.
      const run = (request: Request) =>
        isWanted()
          ? store.engine.run({ ...request, dialect: store.planner.dialect.peek() })
          : Promise.reject(new Error("overtaken"));
      return judge({ run }, goals, atStart, screen);
    };
    const forAll = (text: string) => goals.map((): Unmet => ({ text }));
    return effect(() => {
      const { planned, failure } = store.planner;
      if (failure.value) verdicts.value = forAll("The engine gave no plan. The Plan tab says why.");
      if (!planned.value) return;
      const { files, diagnostics } = planned.value;
      const screen = untracked(() => screenOf(store, files));
      const error = firstError(diagnostics);
      return afterPause(PAUSE_MS, async (isWanted) => {
        const found = await check(screen, isWanted).catch((reason) =>
          forAll(`The check stopped: ${messageOf(reason)}.`),
        );
        // An error that is on screen has nothing to do with the values that a goal happened to try.
        const plainer = (unmet: Unmet | undefined) =>
          error && isKind(unmet?.error, error) ? { text: `The Problems list has an error: ${error.summary}.` } : unmet;
        if (isWanted()) verdicts.value = found.map(plainer);
      });
    });
  }, [store, start, goals, verdicts]);
  return verdicts;
}

function screenOf({ planner, timeline }: Store, files: Files): Screen {
  const results = timeline.stepsTaken.flatMap(({ command }) => command?.result ?? []);
  return { files, options: planner.flags.value, env: planner.environment, destroyed: destroyedBy(results) };
}
