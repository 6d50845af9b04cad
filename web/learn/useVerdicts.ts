// Checks a lesson's goals whenever the learner pauses.
import { effect, type ReadonlySignal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { firstError } from "../../wasm/js/diagnostics.js";
import { play } from "../../wasm/js/scenario/play.js";
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import { afterPause } from "../pause.js";
import type { Store } from "../store/index.js";
import { messageOf } from "../words.js";
import { type Files, filesFor, type Goal, isRewound, shortfall } from "./goal.js";

/** For each goal, what is missing, or undefined if it is met. Undefined as a whole before the first check. */
export type Verdicts = readonly (string | undefined)[] | undefined;

/** Long enough that half a word is not judged, and that the check never delays a keystroke's plan. */
const PAUSE_MS = 350;
const REWOUND = "That is with the state from before your own steps, which Reset brings back.";

export function useVerdicts(store: Store, start: Scenario, goals: readonly Goal[]): ReadonlySignal<Verdicts> {
  const verdicts = useSignal<Verdicts>(undefined);
  useEffect(() => {
    const { engine } = store;
    let atStart: Files | undefined;
    const check = async (files: Files, isWanted: () => boolean) => {
      atStart ??= (await play(engine, start)).end.files;
      const found: (string | undefined)[] = [];
      for (const goal of goals) {
        if (!isWanted()) break;
        const missing = await shortfall(engine, goal, filesFor(goal, files, atStart));
        found.push(missing && isRewound(goal, files, atStart) ? `${missing} ${REWOUND}` : missing);
      }
      return found;
    };
    return effect(() => {
      const { planned, failure } = store.planner;
      if (failure.value) verdicts.value = goals.map(() => "The engine gave no plan. The Plan tab says why.");
      const files = planned.value?.files;
      if (!files) return;
      const error = firstError(planned.value?.diagnostics ?? []);
      return afterPause(PAUSE_MS, async (isWanted) => {
        const stopped = (reason: unknown) => goals.map(() => `The check stopped: ${messageOf(reason)}.`);
        const found = await check(files, isWanted).catch(stopped);
        // An error that is on screen has nothing to do with the values that a goal happened to try.
        const plainer = (missing?: string) =>
          error && missing?.includes(error.summary) ? `The Problems list has an error: ${error.summary}.` : missing;
        if (isWanted()) verdicts.value = found.map(plainer);
      });
    });
  }, [store, start, goals, verdicts]);
  return verdicts;
}
