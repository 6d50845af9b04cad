// Docs for the word under the pointer, or at the cursor when asked for, with the commands that apply to it.

import type { Extension } from "@codemirror/state";
import { activateHover, closeHoverTooltips, EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import type { QueryAnswer } from "../../wasm/js/session-types.js";
import { positionOf } from "../editor/document.js";
import { rendered } from "../ui/rendered.js";
import type { Asker } from "./asker.js";
import { KEYS, keyOf } from "./commands.js";
import { DocsCard } from "./DocsCard.js";
import type { Navigation } from "./navigation.js";

type Hover = NonNullable<QueryAnswer<"assist.hover">>;

/** The editor extension, and the command that shows the docs at the cursor. */
export function hoverDocs(
  asker: Asker,
  navigation: Navigation,
): { extension: Extension; start(view: EditorView): unknown } {
  const tooltip = hoverTooltip(source, { hideOnChange: true });

  /** The answer that `start` is showing. */
  let atCursor: Hover | undefined;

  // CodeMirror drops a promised tooltip at any update of the view, as when values arrive beside the code, and then
  // asks again only for the pointer. So what a key asked for is handed over at once.
  function source(view: EditorView, position: number, side: number) {
    if (atCursor) return tooltipOf(atCursor, view, position, side);
    return asker.ask("assist.hover", position).then((hover) => hover && tooltipOf(hover, view, position, side));
  }

  function tooltipOf(hover: Hover, view: EditorView, position: number, side: number): Tooltip | null {
    const [pos, end] = [positionOf(view.state, hover.range.start.utf16), positionOf(view.state, hover.range.end.utf16)];
    // The pointer is on the character beside the word.
    if (side < 0 ? position <= pos : position >= end) return null;
    const actions = hover.actions.filter((action) => !(KEYS[action].edits && view.state.readOnly));
    const buttons = actions.map((action) => (
      <button
        key={action}
        type="button"
        class="link"
        onClick={() => {
          close(view);
          navigation[action](pos);
        }}
      >
        {KEYS[action].title} <kbd>{keyOf(action)}</kbd>
      </button>
    ));
    const card = <DocsCard docs={hover.docs}>{buttons.length > 0 && <footer>{buttons}</footer>}</DocsCard>;
    return { pos, end, create: () => ({ dom: rendered(card) }) };
  }

  async function start(view: EditorView): Promise<void> {
    const hover = await asker.ask("assist.hover", view.state.selection.main.head);
    if (!hover) return asker.store.notices.tell("There are no docs for what is at the cursor.");
    const { title, flags, paragraphs } = hover.docs;
    const labels = flags.map(({ label }) => label);
    view.dispatch({ effects: EditorView.announce.of([title, ...labels, ...paragraphs].join(". ")) });
    atCursor = hover;
    activateHover(view, positionOf(view.state, hover.range.start.utf16), 1, {
      tooltip,
      until: ({ docChanged, selection }) => docChanged || selection !== undefined,
    });
    atCursor = undefined;
  }

  return { extension: [tooltip, keymap.of([{ key: "Escape", run: close }])], start };
}

/** Leaves the key to whatever else wants it. */
function close(view: EditorView): false {
  view.dispatch({ effects: closeHoverTooltips });
  return false;
}
