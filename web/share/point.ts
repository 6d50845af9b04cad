// What a link draws its reader's eye to: a note, the console's lines, an open Why? and a selected range.
//
// Invariant: a line of the console is only ever evaluated. A link's commands are its steps, which the timeline shows.
import type { Point, Scenario } from "../../wasm/js/scenario/scenario.js";
import { offsetOf } from "../editor/document.js";
import type { Store } from "../store/index.js";

const LINES_KEPT = 20;

/** Only what is on screen: the console's lines if it is open, and the Why? if the plan is. */
export function pointOf({ console, editor, layout }: Store): Point {
  const point: Point = {};
  const expressions = console.transcript.peek().filter(({ module }) => module !== undefined);
  if (layout.panel.peek() === "Console" && expressions.length) {
    point.typed = expressions.slice(-LINES_KEPT).map(({ input, module = "" }) => ({ expression: input, module }));
  }
  const why = layout.why.peek();
  if (layout.panel.peek() === "Plan" && why !== undefined) point.why = why;
  const { state } = editor.view;
  const { from, to } = state.selection.main;
  if (from < to) point.selection = { from: offsetOf(state, from), to: offsetOf(state, to) };
  return point;
}

/** For a scenario that has just been loaded into the store. */
export async function showPoint(store: Store, { typed = [], why, selection }: Scenario): Promise<void> {
  const { console, layout, workspace } = store;
  const filename = workspace.active.peek();
  const at = (utf16: number) => ({ line: 1, column: 1, byte: 0, utf16 });
  if (selection && filename) store.editor.select({ filename, start: at(selection.from), end: at(selection.to) });
  layout.why.value = why;
  if (why !== undefined || typed.length) layout.codeInFront.value = false;
  const opening = console.opening;
  for (const { expression, module } of typed.slice(0, LINES_KEPT)) {
    if (console.opening === opening) await console.evaluate(expression, module);
  }
}
