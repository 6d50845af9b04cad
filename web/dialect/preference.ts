// The dialect that this visitor chose last. New work starts in it, while links and saved work bring their own.
import { signal } from "@preact/signals";
import { DEFAULT_DIALECT, isDialect } from "../../wasm/js/dialect.js";
import type { Dialect } from "../../wasm/js/types.js";
import type { Store } from "../store/index.js";

const KEY = "planpad.dialect";

/** Change it with `chooseDialect`. */
export const preferredDialect = signal<Dialect>(stored());

/** Switches the store on screen, if there is one, and remembers the choice. */
export function chooseDialect(dialect: Dialect, store: Store | undefined): void {
  preferredDialect.value = dialect;
  if (store) store.planner.dialect.value = dialect;
  try {
    localStorage.setItem(KEY, dialect);
  } catch {
    // Without storage, the choice lasts until the page closes.
  }
}

function stored(): Dialect {
  try {
    const name = localStorage.getItem(KEY);
    return isDialect(name) ? name : DEFAULT_DIALECT;
  } catch {
    return DEFAULT_DIALECT;
  }
}
