// All of an embed but its loader: the page's own store, editor and panels, in a shadow root.
import { render } from "preact";
import { fetchFound } from "../../wasm/js/compile.js";
import type { Base } from "../../wasm/js/example-files.js";
import { adoptDownload, firstPart } from "../engine/download.js";
import { checkWorkersMayStart } from "../start-worker.js";
import { messageOf } from "../words.js";
import { Embed } from "./Embed.js";
import { type Opened, open } from "./open.js";
import type { App, Spec } from "./spec.js";

const sheet = new CSSStyleSheet();
const examples = new WeakMap<HTMLElement, { key: string; opened: Opened | string } | undefined>();

/** By an example's `src` and `modules`: the files once they are there, or why they are not. */
const bases = new Map<string, { done: Promise<void>; base?: Base | string }>();
/** What each container was last asked to show. */
const wanted = new WeakMap<HTMLElement, Spec | undefined>();

export const prepare: App["prepare"] = async (engine) => {
  checkWorkersMayStart();
  adoptDownload(engine);
  const [response] = await Promise.all([fetchFound(new URL("./embed-style.css", import.meta.url)), firstPart()]);
  await sheet.replace(await response.text());
};

export const fetchSources: NonNullable<App["fetchSources"]> = (spec) => {
  if (!spec.src && !spec.modules) return Promise.resolve();
  const known = bases.get(keyOf(spec));
  if (known) return known.done;
  const loading = import("./sources.js").then(({ fetchBase }) => fetchBase(spec)).catch(messageOf);
  const done = loading.then((base) => void bases.set(keyOf(spec), { done, base }));
  bases.set(keyOf(spec), { done });
  return done;
};

export const show: App["show"] = (container, spec) => {
  const root = container.getRootNode() as ShadowRoot;
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  wanted.set(container, spec);
  const base = spec && bases.get(keyOf(spec))?.base;
  if (spec && (spec.src || spec.modules) && base === undefined) {
    fetchSources(spec).then(() => wanted.get(container) === spec && show(container, spec));
    return;
  }
  // Another example starts afresh. Any other change keeps the reader's edits.
  const key = JSON.stringify(spec && [spec.blocks, keyOf(spec), spec.link, spec.hide, spec.dialect, spec.readonly]);
  let example = examples.get(container);
  if (example?.key !== key) {
    render(null, container);
    example = spec && { key, opened: typeof base === "string" ? base : tryToOpen(spec, base) };
    examples.set(container, example);
  }
  if (spec && example) render(<Embed opened={example.opened} spec={spec} />, container);
};

/** A site that changes pages without a reload gives one relative address several meanings. */
function keyOf({ src, modules }: Spec): string {
  return src || modules ? JSON.stringify([new URL(".", document.baseURI).href, src, modules]) : "";
}

function tryToOpen(spec: Spec, base: Base | undefined): Opened | string {
  try {
    return open(spec, base);
  } catch (error) {
    return messageOf(error);
  }
}
