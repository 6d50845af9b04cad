import { render } from "preact";
import { installAssist } from "./assist/install.js";
import { installInspect } from "./inspect/install.js";
import { workOffline } from "./offline/register.js";
import { startPlayground } from "./share/start.js";
import { StoreContext } from "./store/index.js";
import { App } from "./ui/App.js";

const store = await startPlayground();
installAssist(store);
installInspect(store);
workOffline();

render(
  <StoreContext.Provider value={store}>
    <App />
  </StoreContext.Provider>,
  document.getElementById("app") ?? document.body,
);
