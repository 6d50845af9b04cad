// Makes the whole window take dropped files, and a real plan or an address that is pasted.
import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { fromDrop } from "../files/pick.js";
import { isAddress, wantedAddress } from "../open/wanted.js";
import { printedKind } from "../real-plan/recognise.js";
import { openFiles } from "../share/open.js";
import { playground } from "../share/playground.js";
import { type Store, useStore } from "../store/index.js";

/** Renders only while files are being dragged over the window. */
export function DropZone() {
  const store = useStore();
  // Counted, because moving between elements enters one before it leaves the other.
  const depth = useSignal(0);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragenter" | "dragleave" | "dragover" | "drop", handle?: (transfer: DataTransfer) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle?.(event.dataTransfer);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    on("dragenter", () => depth.value++);
    on("dragleave", () => depth.value--);
    on("dragover");
    on("drop", (transfer) => {
      depth.value = 0;
      openFiles(store, fromDrop(transfer));
    });
    const onPaste = (event: ClipboardEvent) => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      if (isAddress(text) && store === playground().store && hasNoOtherUse(event, store)) {
        event.preventDefault();
        event.stopPropagation();
        wantedAddress.value = text.trim();
      }
      if (printedKind(text) !== "json") return;
      // Before the editor has it, which would save its secrets with the work.
      event.preventDefault();
      event.stopPropagation();
      openFiles(store, Promise.resolve([{ path: "Pasted plan", blob: new Blob([text]) }]));
    };
    addEventListener("paste", onPaste, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [store, depth]);
  if (depth.value <= 0) return null;
  return (
    <div class="drop-zone">
      <strong>Drop files, a folder, a zip or a real plan</strong>
      <span>They stay in this browser.</span>
    </div>
  );
}

/** In a field or among other text, an address is text. As the whole of a file it would mean nothing. */
function hasNoOtherUse({ target }: ClipboardEvent, { editor: { view } }: Store): boolean {
  if (!(target instanceof Element)) return true;
  if (!view.contentDOM.contains(target)) return !target.closest("input, textarea, dialog");
  const { from, to } = view.state.selection.main;
  return to - from === view.state.doc.length;
}
