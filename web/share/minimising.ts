// Minimise as it runs in an engine worker of its own. Only the worker loads this.
import type { Asker } from "../../wasm/js/scenario/ask.js";
import { afterChdir } from "../../wasm/js/scenario/chdir.js";
import { type Goal, goalsOf } from "../../wasm/js/scenario/minimise/goals.js";
import { minimise, type Size, sizeOf } from "../../wasm/js/scenario/minimise/minimise.js";
import { printScenario } from "../../wasm/js/scenario/print.js";
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import type { Session } from "../../wasm/js/session-types.js";
import type { Engine, Request } from "../../wasm/js/types.js";
import { report } from "../task-worker.js";

/** A scenario, with all that the dialog shows of it. */
export interface Described {
  scenario: Scenario;
  size: Size;
  /** The start of its notation. */
  preview: string;
}

/** What the worker reports after each attempt. `best` comes only when it is new. */
export interface Attempt {
  tries: number;
  best?: Described;
}

const PREVIEW_LENGTH = 20_000;

/** What can be kept, and the scenario as it is. */
export async function survey(session: Session, scenario: Scenario): Promise<{ goals: Goal[]; original: Described }> {
  return { goals: await goalsOf(asOnThePage(session), scenario), original: describe(scenario) };
}

/** Reports an `Attempt` after each try. The page stops it by ending the worker, and keeps the best that it has heard of. */
export async function shrink(session: Session, [scenario, goal, goals]: [Scenario, Goal, Goal[]]): Promise<Described> {
  let reported: Scenario | undefined;
  const smallest = await minimise(asOnThePage(session), scenario, goal, {
    goals,
    onProgress({ best, tries }) {
      report({ tries, ...(best !== reported && { best: describe(best) }) } satisfies Attempt);
      reported = best;
    },
  });
  return describe(smallest);
}

function describe(scenario: Scenario): Described {
  return { scenario, size: sizeOf(scenario), preview: printScenario(scenario).slice(0, PREVIEW_LENGTH) };
}

/** A plan with errors gives all those that the page shows, where `run` stops at the first stage that has any. */
function asOnThePage(session: Session): Engine & Asker {
  return {
    ask: session.ask,
    async run(request: Request) {
      // The limit on time is for one command, and an attempt may have many.
      report(undefined);
      const result = await session.run({ ...request, page: true });
      if (result.ok || afterChdir(request.args)[0] !== "plan") return result;
      const { diagnostics, advice } = await session.analyze(request);
      return diagnostics.length ? { ...result, diagnostics, advice } : result;
    },
  };
}
