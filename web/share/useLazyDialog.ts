// A dialog whose code is downloaded when it is first opened.
import { useSignal } from "@preact/signals";
import { type ComponentChild, createPortal } from "preact";
import { useStore } from "../store/index.js";

/** `open` takes a function that loads the dialog and renders it. `shown` goes into the caller's own output. */
export function useLazyDialog() {
  const { notices } = useStore();
  const shown = useSignal<ComponentChild>(null);
  const close = () => {
    shown.value = null;
  };
  const open = async (load: (close: () => void) => Promise<ComponentChild>) => {
    try {
      shown.value = await load(close);
    } catch {
      notices.fail("That dialog could not be downloaded. Check your connection.");
    }
  };
  // Outside the header, whose styles are for its own children.
  return { shown: shown.value && createPortal(shown.value, document.body), open };
}
