// Puts value cards and inline values into one store's editor. Loaded on demand.
import type { Store } from "../store/index.js";
import { cards } from "./cards.js";
import { inlineValues, keepInlineValues } from "./inline.js";

/** Call it once for each store. */
export function showValues(store: Store): void {
  store.editor.extend([cards(store), inlineValues]);
  keepInlineValues(store);
}
