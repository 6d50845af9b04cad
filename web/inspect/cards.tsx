// Opens a card with the values of the expression under the pointer or, by key, at the cursor.
import { type EditorState, type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { closeHoverTooltips, EditorView, hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import { render } from "preact";
import { offsetOf } from "../editor/document.js";
import { type Store, StoreContext } from "../store/index.js";
import { askNow } from "./ask.js";
import { FIRST_WISH, ValueCard } from "./ValueCard.js";

const WORD = /[\p{L}\p{N}_-]/u;

const pin = StateEffect.define<Tooltip | null>();

const pinned = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { docChanged, selection, reconfigured, effects }) {
    for (const effect of effects) if (effect.is(pin)) return effect.value;
    return docChanged || selection || reconfigured ? null : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

/** A card that was opened by key takes the focus, and stays until the text or the selection changes. */
export function cards(store: Store): Extension {
  const hover = async (view: EditorView, position: number, side: number) => {
    const at = side < 0 ? position - 1 : position;
    if (view.state.field(pinned, false) || !view.state.sliceDoc(Math.max(0, at), at + 1).trim()) return null;
    const tooltip = await cardFor(store, at, at + 1, false);
    // The card lasts while the pointer is on this word, and not all over an expression that has others inside it.
    const word = WORD.test(view.state.sliceDoc(at, at + 1)) ? view.state.wordAt(at) : null;
    return tooltip && { ...tooltip, pos: word?.from ?? at, end: word?.to ?? at + 1 };
  };
  const open = (view: EditorView) => {
    const { doc, selection } = view.state;
    cardFor(store, ...askedAbout(view.state), true).then((tooltip) => {
      if (view.state.doc !== doc || !view.state.selection.eq(selection)) return;
      if (tooltip) view.dispatch({ effects: [closeHoverTooltips, pin.of(tooltip)] });
      else store.notices.tell("Nothing at the cursor has a value.");
    });
    return true;
  };
  const close = (view: EditorView) => {
    if (view.state.field(pinned, false)) view.dispatch({ effects: pin.of(null) });
    return false;
  };
  return [
    pinned,
    // Above the documentation, which can be long.
    Prec.high(hoverTooltip(hover, { hideOnChange: true })),
    keymap.of([{ key: "Mod-e", run: open }]),
    EditorView.domEventHandlers({ focus: (_, view) => close(view) }),
  ];
}

/** The selection, or else the character that the cursor touches. A word wins over what follows it. */
function askedAbout(state: EditorState): [from: number, to: number] {
  const { from, to } = state.selection.main;
  if (from < to) return [from, to];
  const [before, after] = [state.sliceDoc(Math.max(0, from - 1), from), state.sliceDoc(from, from + 1)];
  const looksBack = before.trim() && !WORD.test(after) && (WORD.test(before) || !after.trim());
  return looksBack ? [from - 1, from] : [from, from + 1];
}

async function cardFor(store: Store, from: number, to: number, takesFocus: boolean): Promise<Tooltip | null> {
  const { view } = store.editor;
  const { state } = view;
  const path = store.workspace.active.peek();
  if (path === undefined) return null;
  const place = { path, start: offsetOf(state, from), end: offsetOf(state, Math.min(to, state.doc.length)) };
  const first = await askNow(store, "inspect.at", { ...place, wish: FIRST_WISH });
  if (!first || view.state.doc !== state.doc) return null;
  const close = () => {
    view.dispatch({ effects: [closeHoverTooltips, pin.of(null)] });
    view.focus();
  };
  const create = () => {
    const dom = document.createElement("div");
    render(
      <StoreContext.Provider value={store}>
        <ValueCard place={place} first={first} takesFocus={takesFocus} onClose={close} />
      </StoreContext.Provider>,
      dom,
    );
    return { dom, destroy: () => render(null, dom) };
  };
  return { pos: from, create };
}
