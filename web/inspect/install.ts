// Gives an editor its values, once there is a plan to take them from.
import { effect } from "@preact/signals";
import type { Store } from "../store/index.js";

export function installInspect(store: Store): void {
  let asked = false;
  effect(() => {
    if (!store.planner.planned.value || asked) return;
    asked = true;
    import("./values.js").then(
      ({ showValues }) => showValues(store),
      // The next plan tries again.
      () => (asked = false),
    );
  });
}
