// Gives a store's editor its completion, docs, navigation and values. They load after the first plan.
import { effect } from "@preact/signals";
import type { Store } from "../store/index.js";

export function equip(store: Store): Store {
  afterFirstPlan(store, async () => (await import("../assist/assist.js")).startAssist);
  afterFirstPlan(store, async () => (await import("../inspect/values.js")).showValues);
  return store;
}

function afterFirstPlan(store: Store, load: () => Promise<(store: Store) => void>): void {
  let isAsked = false;
  effect(() => {
    // Read first, so that the effect still follows plans while a download that may fail is under way.
    if (!store.planner.planned.value || isAsked) return;
    isAsked = true;
    load().then(
      (start) => start(store),
      // The editor works without it, and the next plan tries again.
      () => (isAsked = false),
    );
  });
}
