import { render } from "preact";
import { EXAMPLE } from "./example.js";
import { createStore, StoreContext } from "./store/index.js";
import { App } from "./ui/App.js";

const store = createStore(EXAMPLE);

// Nothing is saved, so leaving loses the edits.
addEventListener("beforeunload", (event) => {
  if (store.workspace.edited || store.timeline.branches.value.some(({ steps }) => steps.length)) event.preventDefault();
});

render(
  <StoreContext.Provider value={store}>
    <App />
  </StoreContext.Provider>,
  document.getElementById("app") ?? document.body,
);
