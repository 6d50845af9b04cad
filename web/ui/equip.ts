// Gives a store's editor its completion, docs, navigation and values, and finds its root modules.
// They load after the first plan.
import { effect } from "@preact/signals";
import type { Store } from "../store/index.js";

/** Gives back the same store at once. */
export function equip(store: Store): Store {
  afterFirstPlan(store, async () => {
    // Together, since the arrival of the second would close whatever the first had opened meanwhile.
    const [assist, values] = await Promise.all([import("../assist/assist.js"), import("../inspect/values.js")]);
    return () => {
      assist.startAssist(store);
      values.showValues(store);
    };
  });
  afterFirstPlan(store, async () => {
    const { followRoots } = await import("../open/roots.js");
    return () => followRoots(store);
  });
  return store;
}

function afterFirstPlan(store: Store, load: () => Promise<() => void>): void {
  let isAsked = false;
  effect(() => {
    // Read first, so that the effect still follows plans while a download that may fail is under way.
    if (!store.planner.planned.value || isAsked) return;
    isAsked = true;
    load().then(
      (start) => start(),
      // The editor works without it, and the next plan tries again.
      () => (isAsked = false),
    );
  });
}
