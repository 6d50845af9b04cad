// The values of locals and outputs, at the ends of their lines.
//
// Invariant: they are drawn in a layer over the text, and cut off at the edge of the view. So they move nothing, add
// no scroll bar, and are no part of what is copied or read out.
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, type LayerMarker, layer } from "@codemirror/view";
import { effect } from "@preact/signals";
import { positionOf } from "../editor/document.js";
import { afterPause } from "../pause.js";
import type { Store } from "../store/index.js";
import { askNow } from "./ask.js";

interface Hint {
  position: number;
  text: string;
}

/** While keys come faster than this, the engine is left to plan. */
const PAUSE_MS = 120;
const GAP = 18;
const LEAST_ROOM = 40;
/** Where the text scrolls sideways anyway, even its longest line has room for a value. */
const ROOM_PAST_LONG_LINES = 320;

const setHints = StateEffect.define<Hint[]>();

const hints = StateField.define<Hint[]>({
  create: () => [],
  update(old, { changes, docChanged, effects }) {
    for (const effect of effects) if (effect.is(setHints)) return effect.value;
    if (!docChanged) return old;
    // Until the engine catches up, a value stays with its expression, unless the start of that is gone.
    const kept = old.filter(({ position }) => changes.mapPos(position + 1) > changes.mapPos(position, 1));
    return kept.map(({ position, text }) => ({ position: changes.mapPos(position, 1), text }));
  },
});

/** Draws the values that `keepInlineValues` supplies. */
export const inlineValues: Extension = [
  hints,
  layer({
    above: true,
    class: "inline-values",
    update: (update) =>
      update.viewportChanged || update.state.field(hints, false) !== update.startState.field(hints, false),
    markers,
  }),
];

/** Asks for the open file's values after each plan, once typing pauses. */
export function keepInlineValues(store: Store): void {
  const { editor, planner, workspace } = store;
  effect(() => {
    const [path, planned] = [workspace.active.value, planner.planned.value];
    return afterPause(PAUSE_MS, async (isWanted) => {
      const found = planned && path !== undefined ? await askNow(store, "inspect.inline", { path }) : [];
      const { state } = editor.view;
      if (!isWanted() || !found || !(found.length || state.field(hints, false)?.length)) return;
      const placed = found.map(({ offset, text }) => ({ position: positionOf(state, offset), text }));
      editor.view.dispatch({ effects: setHints.of(placed) });
    });
  });
}

function markers(view: EditorView): Marker[] {
  const { scrollDOM, contentDOM, state } = view;
  const frame = scrollDOM.getBoundingClientRect();
  const [originX, originY] = [frame.left - scrollDOM.scrollLeft, frame.top - scrollDOM.scrollTop];
  const { right } = contentDOM.getBoundingClientRect();
  const edge = right - originX > scrollDOM.clientWidth + 1 ? right + ROOM_PAST_LONG_LINES : right;
  const byLine = new Map<number, string>();
  for (const { position, text } of state.field(hints, false) ?? []) {
    if (!view.visibleRanges.some(({ from, to }) => from <= position && position <= to)) continue;
    const end = view.lineBlockAt(position).to;
    byLine.set(end, byLine.has(end) ? `${byLine.get(end)}, ${text}` : text);
  }
  return [...byLine].flatMap(([end, text]) => {
    const place = view.coordsAtPos(end, -1);
    const room = place ? edge - place.right - GAP - 4 : 0;
    if (!place || room < LEAST_ROOM) return [];
    return [new Marker(text, place.right + GAP - originX, (place.top + place.bottom) / 2 - originY, room)];
  });
}

class Marker implements LayerMarker {
  constructor(
    readonly text: string,
    readonly left: number,
    readonly middle: number,
    readonly room: number,
  ) {}

  eq({ text, left, middle, room }: Marker): boolean {
    return text === this.text && left === this.left && middle === this.middle && room === this.room;
  }

  draw(): HTMLElement {
    const element = document.createElement("span");
    element.className = "inline-value";
    this.update(element);
    return element;
  }

  update(element: HTMLElement): boolean {
    element.textContent = `= ${this.text}`;
    Object.assign(element.style, { left: `${this.left}px`, top: `${this.middle}px`, maxWidth: `${this.room}px` });
    return true;
  }
}
