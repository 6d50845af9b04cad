// Makes an embed's store.

import { EditorView } from "@codemirror/view";
import { exampleOf } from "../../wasm/js/blocks.js";
import { DEFAULT_DIALECT, dialectNamed } from "../../wasm/js/dialect.js";
import type { Base } from "../../wasm/js/example-files.js";
import { decodeLink } from "../../wasm/js/scenario/link.js";
import { asWritten } from "../../wasm/js/scenario/play.js";
import { type Scenario, startingIn } from "../../wasm/js/scenario/scenario.js";
import { isBookkeeping } from "../files/paths.js";
import type { Store } from "../store/index.js";
import { storeFrom } from "../store/load.js";
import { firstToShow } from "../store/workspace.js";
import { equip } from "../ui/equip.js";
import { panelName } from "../ui/panels.js";
import { codeHeight, type Spec } from "./spec.js";

/** A live example, with the scenario that Reset goes back to. */
export interface Opened {
  store: Store;
  scenario: Scenario;
  /** The paths that have a tab, in order. */
  shown: string[];
  codeHeight: number;
}

/** Throws if the example cannot be read, with a message for its author. */
export function open(spec: Spec, base?: Base): Opened {
  const example = spec.link === undefined ? exampleOf(spec.blocks, base) : linked(spec.link, spec.hide ?? []);
  const { files } = asWritten(example.scenario);
  if (!example.scenario.steps.length)
    throw new Error("Put the code in a `<pre>` inside `<plan-pad>`, and that outside any `<p>`.");
  const { shown } = example;
  const file = example.scenario.file ?? firstToShow(shown);
  const dialect = spec.dialect === undefined ? DEFAULT_DIALECT : dialectNamed(spec.dialect.toLowerCase());
  const scenario = {
    ...startingIn(dialect, example.scenario),
    file,
    tab: panelName(spec.panel) ?? example.scenario.tab,
  };

  // CodeMirror styles the document until it is told of the shadow root, and the document is not ours.
  const sheets = [...document.adoptedStyleSheets];
  const store = storeFrom(scenario);
  store.editor.extend(keepPageStill);
  if (spec.readonly) store.editor.makeReadOnly();
  equip(store);
  document.adoptedStyleSheets = sheets;

  const texts = shown.map((path) => files.get(path)).filter((content) => typeof content === "string");
  return { store, scenario, shown, codeHeight: Math.max(codeHeight(""), ...texts.map(codeHeight)) };
}

function linked(link: string, hide: string[]): { scenario: Scenario; shown: string[] } {
  const scenario = decodeLink(link);
  const paths = [...asWritten(scenario).files.keys()];
  return { scenario, shown: paths.filter((path) => !hide.includes(path) && !isBookkeeping(path)) };
}

/** CodeMirror would scroll the whole page to its text. That is right only for someone who is typing there. */
const keepPageStill = EditorView.scrollHandler.of((view, range) => {
  if (view.hasFocus) return false;
  const { scrollDOM } = view;
  const { top, bottom } = view.lineBlockAt(range.head);
  const isInView = top >= scrollDOM.scrollTop && bottom <= scrollDOM.scrollTop + scrollDOM.clientHeight;
  if (!isInView) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
  return true;
});
