// Puts other work into a store: a scenario, or a workspace as it was saved.
//
// Invariant: nothing of the earlier work is left to act on the new, whether a plan, a command or an offer to undo.

import { batch } from "@preact/signals";
import { asWritten } from "../../wasm/js/scenario/play.js";
import { isTurn, type Scenario } from "../../wasm/js/scenario/scenario.js";
import type { Dialect } from "../../wasm/js/types.js";
import type { EngineClient } from "../engine/client.js";
import { folderOf, isAside, isDownloaded } from "../files/paths.js";
import { createStore, type Store } from "./index.js";
import { momentOf } from "./replay.js";
import type { History } from "./timeline.js";
import { firstToShow } from "./workspace.js";

/** All of a store that is worth keeping. */
export interface Work {
  history: History;
  seed: number | undefined;
  dialect: Dialect;
  unplayed: Scenario | undefined;
  tab: string | undefined;
  file: string | undefined;
}

/** A store that saves nothing. Its files are there at once, and its timeline when `planner.settled()` resolves. */
export function storeFrom(scenario: Scenario, engine?: EngineClient): Store {
  const store = createStore({}, engine);
  loadScenario(store, scenario);
  return store;
}

/** Drops what the store holds, with no way back. */
export function loadScenario(store: Store, scenario: Scenario): void {
  const { steps, seed, tab, file } = scenario;
  const written = asWritten(scenario);
  const history = { branches: [{ steps: [] }], branch: 0, visit: undefined, current: momentOf(written) };
  // A copy, so that a replay of the same scenario that is under way does not pass for this one's.
  const unplayed = steps.some(isTurn) ? { ...scenario } : undefined;
  loadWork(store, { history, seed, dialect: written.dialect, unplayed, tab, file });
}

/** Replaces all that the store holds in one batch, so that nothing sees a mix of old and new work. */
export function loadWork(store: Store, { history, seed, dialect, unplayed, tab, file }: Work): void {
  const { workspace, planner, layout } = store;
  batch(() => {
    store.runner.forget();
    store.notices.clear();
    store.realPlan.value = undefined;
    store.console.reset();
    layout.why.value = layout.preview.value = undefined;
    layout.note.value = "";
    store.timeline.reset(history);
    workspace.adopt();
    const paths = workspace.paths.peek();
    workspace.active.value = file !== undefined && paths.includes(file) ? file : firstToShow(paths);
    layout.panel.value = tab ?? "Plan";
    layout.treeOpen.value = paths.some((path) => folderOf(path) && !isAside(path) && !isDownloaded(path));
    planner.seed.value = seed;
    planner.dialect.value = dialect;
    store.unplayed.value = unplayed;
    planner.forget();
  });
}

/** A snapshot that `loadWork` can bring back. It copies no files. */
export function workOf({ timeline, planner, unplayed, layout, workspace }: Store): Work {
  return {
    history: timeline.history,
    seed: planner.seed.value,
    dialect: planner.dialect.value,
    unplayed: unplayed.value,
    tab: layout.panel.value,
    file: workspace.active.value,
  };
}
