// Makes the playground's store.
import { EXAMPLE } from "../example.js";
import { createStore, type Store } from "../store/index.js";

export async function startPlayground(): Promise<Store> {
  const store = createStore(EXAMPLE);
  // Nothing is saved, so leaving loses the edits.
  addEventListener("beforeunload", (event) => {
    if (store.workspace.edited || store.timeline.branches.value.some(({ steps }) => steps.length))
      event.preventDefault();
  });
  return store;
}
