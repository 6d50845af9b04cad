// Shows the opening example's plan while the engine loads, which takes seconds on a slow connection.
import plan from "answer:web/example.ts";
import { DEFAULT_DIALECT } from "../wasm/js/dialect.js";
import { whenEdited } from "./share/changes.js";
import type { Store } from "./store/index.js";

/** `store` must hold the example. The text goes at the first edit, or when other work is loaded. */
export function previewExample(store: Store): void {
  if (store.planner.dialect.peek() !== DEFAULT_DIALECT) return;
  store.layout.preview.value = plan;
  whenEdited(store, () => (store.layout.preview.value = undefined));
}
