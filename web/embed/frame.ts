// The script of `embed.html`: one embed that fills an iframe. It shows the link in its address, or else what the
// loader in the page around it posts.
import { messageOf } from "../words.js";
import { prepare, show } from "./app.js";
import type { Posted } from "./spec.js";

const stage = document.createElement("div");
document.body.attachShadow({ mode: "open" }).append(stage);

function showLink(): void {
  const query = new URLSearchParams(location.search);
  const readonly = (query.get("readonly") ?? "false") !== "false";
  const spec = { link: location.hash, hide: query.getAll("hide"), panel: query.get("panel") ?? undefined, readonly };
  setTheme(query.get("theme"));
  show(stage, { ...spec, dialect: query.get("dialect") || undefined, blocks: [], height: "window" });
}

function showPosted({ source, data }: MessageEvent<Partial<Posted> | null>): void {
  if (source !== parent || !data?.spec) return;
  setTheme(data.theme);
  show(stage, data.spec);
}

function setTheme(theme: unknown): void {
  if (theme === "light" || theme === "dark") document.documentElement.style.colorScheme = theme;
}

try {
  await prepare();
  if (location.hash || parent === window) {
    addEventListener("hashchange", showLink);
    showLink();
  } else {
    addEventListener("message", showPosted);
    parent.postMessage("planpad is ready", "*");
  }
} catch (error) {
  stage.textContent = `Planpad could not be loaded: ${messageOf(error)}`;
}
