// What the graph asks the engine besides the analysis.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { askNow } from "../inspect/ask.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import type { Listing } from "./outline.js";

/** While keys come faster than this, the engine is left to plan. */
const PAUSE_MS = 60;
const NONE: readonly string[] = [];

/** The ids of the nodes and modules that the cursor is in. It changes only when they do. */
export function useIdsAtCursor(visible: boolean, planned: Planned | undefined): readonly string[] {
  const store = useStore();
  const ids = useSignal(NONE);
  useEffect(() => {
    if (!visible || !planned) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stop = store.editor.cursor.subscribe((cursor) => {
      clearTimeout(timer);
      timer = setTimeout(async () => {
        const found = cursor && (await askNow(store, "inspect.nodes", { path: cursor.path, start: cursor.offset }));
        if (found && cursor === store.editor.cursor.peek() && String(found) !== String(ids.peek())) ids.value = found;
      }, PAUSE_MS);
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [store, visible, planned, ids]);
  return ids.value;
}

/** The instances of the `unfolded` resources. Until the engine answers, those of the plan before. */
export function useListings(unfolded: ReadonlySet<string>, planned: Planned | undefined): ReadonlyMap<string, Listing> {
  const store = useStore();
  const listings = useSignal<ReadonlyMap<string, Listing>>(new Map());
  useEffect(() => {
    if (!planned || !(unfolded.size || listings.peek().size)) return;
    let wanted = true;
    askNow(store, "inspect.instances", [...unfolded]).then((found) => {
      if (wanted && found) listings.value = new Map(found.map(([id, listed, count]) => [id, { listed, count }]));
    });
    return () => {
      wanted = false;
    };
  }, [store, unfolded, planned, listings]);
  return listings.value;
}
