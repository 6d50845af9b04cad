// Keeps a comparison of the two dialects' answers close behind the live plan.
//
// Invariant: typing never waits for it. It has a worker of its own, starts only in a pause, and gives way to an edit.
import { effect, signal } from "@preact/signals";
import type { Comparison } from "../../wasm/js/generated/types.js";
import { EngineHost } from "../engine/host.js";
import type { Answer } from "../engine/protocol.js";
import { firstQuiet } from "../engine/quiet.js";
import { afterPause } from "../pause.js";
import { CHDIR, inRoot, without } from "../store/flags.js";
import type { Planned, Planner } from "../store/planner.js";

const PAUSE_MS = 800;
/** Stopping costs the worker its tables, so a comparison that is still quick may finish, unread. */
const PATIENCE_MS = 300;

let host: EngineHost | undefined;

/** Compares after each plan until `stop`. The last comparison stays while the next is made, so that nothing flickers. */
export function startComparing(planner: Planner) {
  const comparison = signal<Comparison | undefined>(undefined);
  const stop = effect(() => {
    const planned = planner.planned.value;
    if (!planned) comparison.value = undefined;
    if (planner.busy.value) host?.abandonAfter(PATIENCE_MS);
    if (!planned || planner.busy.value) return;
    return afterPause(PAUSE_MS, async (isWanted) => {
      // The live plan reports an engine that fails. Here it only means that there is no mark.
      const found = await compare(planner, planned, isWanted).catch(() => undefined);
      if (isWanted()) comparison.value = found;
    });
  });
  return { comparison, stop };
}

async function compare(planner: Planner, { files }: Planned, isWanted: () => boolean) {
  // Nobody waits for this, so its downloads come after those of the live plan.
  await firstQuiet;
  host ??= new EngineHost({ name: "compare" });
  const flags = planner.flags.peek();
  const command = {
    args: inRoot(flags, ["compare", ...without(flags, CHDIR)]),
    env: planner.environment,
    now: planner.now.peek(),
    seed: planner.seed.peek(),
  };
  const answer = await host.inTurn(async () => (isWanted() ? host?.send("run", command, files) : undefined));
  return (answer as Answer<"run"> | undefined)?.comparison;
}
