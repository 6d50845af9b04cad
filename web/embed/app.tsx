// All of an embed but its loader: the page's own store, editor and panels, in a shadow root.
import { render } from "preact";
import { fetchFound } from "../../wasm/js/compile.js";
import { firstPart } from "../engine/download.js";
import { messageOf } from "../words.js";
import { Embed } from "./Embed.js";
import { type Opened, open } from "./open.js";
import type { App, Spec } from "./spec.js";

const sheet = new CSSStyleSheet();
const examples = new WeakMap<HTMLElement, { key: string; opened: Opened | string } | undefined>();

export const prepare: App["prepare"] = async () => {
  const [response] = await Promise.all([fetchFound(new URL("./embed-style.css", import.meta.url)), firstPart()]);
  await sheet.replace(await response.text());
};

export const show: App["show"] = (container, spec) => {
  const root = container.getRootNode() as ShadowRoot;
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  // Another example starts afresh. Any other change keeps the reader's edits.
  const key = JSON.stringify(spec && [spec.blocks, spec.link, spec.hide, spec.dialect, spec.readonly]);
  let example = examples.get(container);
  if (example?.key !== key) {
    render(null, container);
    example = spec && { key, opened: tryToOpen(spec) };
    examples.set(container, example);
  }
  if (spec && example) render(<Embed opened={example.opened} spec={spec} />, container);
};

function tryToOpen(spec: Spec): Opened | string {
  try {
    return open(spec);
  } catch (error) {
    return messageOf(error);
  }
}
