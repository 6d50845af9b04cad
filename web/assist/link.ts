// With Ctrl held (⌘ on a Mac), a name that has a definition is a link to it. Alt+click adds a cursor instead.
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { positionOf } from "../editor/document.js";
import type { Asker } from "./asker.js";
import { IS_MAC } from "./commands.js";
import type { Navigation } from "./navigation.js";

const LINK = Decoration.mark({ class: "definition-link" });

const underline = StateEffect.define<DecorationSet>();

const underlined = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { docChanged, selection, effects }) {
    for (const effect of effects) if (effect.is(underline)) return effect.value;
    return docChanged || selection ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Underlines a name only once the engine has confirmed that it has a definition. */
export function linkToDefinition(asker: Asker, navigation: Navigation): Extension {
  /** The start of the word that the pointer is on while the key is held. */
  let pointed: number | undefined;

  async function point(view: EditorView, position: number | undefined): Promise<void> {
    if (position === pointed) return;
    pointed = position;
    const found = position === undefined ? null : await asker.ask("assist.definition", position);
    if (position !== pointed || (!found && view.state.field(underlined).size === 0)) return;
    const [from, to] = [found?.from.start, found?.from.end].map((end) => positionOf(view.state, end?.utf16 ?? 0));
    const marks = from !== undefined && to !== undefined && from < to ? LINK.range(from, to) : [];
    view.dispatch({ effects: underline.of(Decoration.set(marks)) });
  }

  const events = EditorView.domEventHandlers({
    mousemove: (event, view) => void point(view, wordUnder(view, event)),
    mouseleave: (_, view) => void point(view, undefined),
    keyup: (_, view) => void point(view, undefined),
    mousedown(event, view) {
      const position = event.button === 0 ? wordUnder(view, event) : undefined;
      if (position === undefined) return false;
      view.dispatch({ selection: { anchor: position } });
      view.focus();
      navigation.definition(position);
      return true;
    },
  });
  return [underlined, events, EditorView.clickAddsSelectionRange.of((event) => event.altKey)];
}

function wordUnder(view: EditorView, event: MouseEvent): number | undefined {
  const position = (IS_MAC ? event.metaKey : event.ctrlKey) ? view.posAtCoords(event) : null;
  return position === null ? undefined : view.state.wordAt(position)?.from;
}
