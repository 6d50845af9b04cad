import { installAssist } from "../assist/install.js";
import { installInspect } from "../inspect/install.js";
import type { Store } from "../store/index.js";

/** Gives a store's editor its completion, hover and inline values. */
export function equip(store: Store): Store {
  installAssist(store);
  installInspect(store);
  return store;
}
