// Shows the engine's completions. Tab always takes the selected one, and Enter only where the line is not finished.
import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  currentCompletions,
  moveCompletionSelection,
  selectedCompletion,
  snippet,
  startCompletion,
} from "@codemirror/autocomplete";
import { type Extension, Prec, type Text } from "@codemirror/state";
import { type Command, type EditorView, keymap } from "@codemirror/view";
import type { Completions, Completion as Item } from "../../wasm/js/generated/types.js";
import { positionOf } from "../editor/document.js";
import { rendered } from "../ui/rendered.js";
import type { Asker } from "./asker.js";
import { DocsCard } from "./DocsCard.js";

interface Option extends Completion {
  from: number;
  enter: Completions["enter"];
}

const NAME = /^[\p{ID_Continue}-]*$/u;
/** After any other character the engine suggests nothing by itself, so it is not asked. */
const PROMPTS = /[\p{ID_Continue}\-.:"/]$/u;

/** The editor extension, and the command that opens the list on request. */
export function completion(asker: Asker): { extension: Extension; start: Command } {
  /** The text in which the list was asked for. CodeMirror would count all that is typed after it as asked for too. */
  let askedIn: Text | undefined;
  /** The text in which an item was picked with the arrow keys. */
  let pickedIn: Text | undefined;

  const start: Command = (view) => {
    askedIn = view.state.doc;
    return startCompletion(view);
  };

  async function source({ state, pos }: CompletionContext): Promise<CompletionResult | null> {
    const explicit = askedIn === state.doc;
    if (state.readOnly || !(explicit || PROMPTS.test(state.sliceDoc(Math.max(0, pos - 2), pos)))) return null;
    const answer = await asker.askWhileTyping("assist.complete", state, explicit);
    if (!answer) return null;
    const from = positionOf(state, answer.from);
    const [typed, rest] = [state.sliceDoc(from, pos), positionOf(state, answer.to) - pos];
    const goesOn = (text: string) => text.startsWith(typed) && NAME.test(text.slice(typed.length));
    const options = answer.items.map((item) => option(item, from, rest, answer.enter, start));
    return { from, options, validFor: answer.partial ? undefined : goesOn };
  }

  const move =
    (forward: boolean, by?: "page"): Command =>
    (view) => {
      pickedIn = view.state.doc;
      return moveCompletionSelection(forward, by)(view);
    };

  const enter: Command = (view) => {
    if ((pickedIn === view.state.doc || entersSelected(view)) && acceptCompletion(view)) return true;
    closeCompletion(view);
    return false;
  };

  const keys = keymap.of([
    { key: "Escape", run: dismiss },
    { key: "ArrowDown", run: move(true) },
    { key: "ArrowUp", run: move(false) },
    { key: "PageDown", run: move(true, "page") },
    { key: "PageUp", run: move(false, "page") },
    { key: "Enter", run: enter },
    { key: "Tab", run: acceptCompletion },
  ]);
  const list = autocompletion({
    override: [source],
    defaultKeymap: false,
    icons: false,
    activateOnTypingDelay: 40,
    // CodeMirror's delay guards against an Enter that was meant for the text, which `enter` already does.
    interactionDelay: 0,
    optionClass: ({ type }) => `kind-${type}`,
  });
  return { extension: [Prec.highest(keys), list], start };
}

/** Also cancels a list that is still on its way, but then leaves the key to whatever is on screen. */
function dismiss(view: EditorView): boolean {
  const isShown = view.contentDOM.hasAttribute("aria-controls");
  return closeCompletion(view) && isShown;
}

function entersSelected({ state }: EditorView): boolean {
  const selected = selectedCompletion(state) as Option | null;
  if (!selected || selected.enter === "never") return false;
  if (selected.enter === "always") return true;
  const typed = state.sliceDoc(selected.from, state.selection.main.head);
  if (currentCompletions(state).some(({ label }) => label === typed)) return false;
  return selected.enter === "unless-listed" || selected.label.startsWith(typed);
}

/** `rest` is how much of a quoted word lies after the cursor. */
function option(item: Item, from: number, rest: number, enter: Option["enter"], start: Command): Option {
  const { label, detail, docs, reopens } = item;
  return {
    label,
    detail,
    type: item.kind,
    boost: item.rank,
    info: docs ? () => rendered(<DocsCard docs={docs} />) : undefined,
    from,
    enter,
    apply(view, picked, begin, end) {
      const template = item.snippet ?? label.replace(/[{}]/g, "\\$&");
      snippet(template)(view, picked, begin - Number(item.replacesDot), end + rest);
      if (reopens) start(view);
    },
  };
}
