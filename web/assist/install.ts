// Loads completion, documentation and navigation once the first plan is on screen, so that they do not delay it.
import { effect } from "@preact/signals";
import type { Store } from "../store/index.js";

export function installAssist(store: Store): void {
  let isStarted = false;
  effect(() => {
    if (isStarted || !store.planner.planned.value) return;
    isStarted = true;
    import("./assist.js").then(
      ({ startAssist }) => startAssist(store),
      // The editor works without it, and the next plan tries again.
      () => {
        isStarted = false;
      },
    );
  });
}
