// The page's entry. It shows the link in the address, or else the visitor's saved work, without waiting for the engine.
import { render } from "preact";
import { previewExample } from "./example-plan.js";
import { workOffline } from "./offline/register.js";
import { nextTask } from "./pause.js";
import { playground } from "./share/playground.js";
import { App } from "./ui/App.js";
import { equip } from "./ui/equip.js";
import { followAddress } from "./ui/pages.js";

const shown = followAddress();
previewExample(playground().store);
await playground().start();
// Loading large work and drawing the page for the first time both take a while.
await nextTask();
const visitorStore = equip(playground().store);
workOffline();

render(<App visitorStore={visitorStore} shown={shown} />, document.getElementById("app") ?? document.body);
