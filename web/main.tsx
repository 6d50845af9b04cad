import { render } from "preact";
import { workOffline } from "./offline/register.js";
import { startPlayground } from "./share/start.js";
import { App } from "./ui/App.js";
import { equip } from "./ui/equip.js";
import { followAddress } from "./ui/pages.js";

const shown = followAddress();
const own = equip(await startPlayground());
workOffline();

render(<App own={own} shown={shown} />, document.getElementById("app") ?? document.body);
