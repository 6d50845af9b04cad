// Lets a typed closing bracket step over the one that the editor added, even when that is now on a later line.
// CodeMirror does so only within a line, so someone copying a block from a tutorial would end up with two.
import { type Extension, MapMode, Prec, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const PAIRS = ["{}", "[]", "()"];

/** Where the added closing brackets are, innermost last. Moving the cursor by hand forgets them. */
const added = StateField.define<number[]>({
  create: () => [],
  update(positions, transaction) {
    if (transaction.isUserEvent("select")) return [];
    const { changes, newSelection } = transaction;
    const kept = positions
      .flatMap((position) => changes.mapPos(position, 1, MapMode.TrackAfter) ?? [])
      .filter((position) => position >= newSelection.main.head);
    if (transaction.isUserEvent("input.type")) {
      changes.iterChanges((_fromA, _toA, from, _to, text) => {
        if (text.length === 2 && PAIRS.includes(text.toString())) kept.push(from + 1);
      });
    }
    return kept;
  },
});

function stepOver(view: EditorView, from: number, to: number, typed: string): boolean {
  const { state } = view;
  const closer = state.field(added).at(-1);
  if (closer === undefined || from !== to || state.selection.ranges.length > 1) return false;
  if (state.sliceDoc(closer, closer + 1) !== typed || state.sliceDoc(from, closer).trim()) return false;
  const [here, there] = [state.doc.lineAt(from), state.doc.lineAt(closer)];
  if (here.from !== there.from && here.text.trim()) return false;
  // The blank line that was opened for the bracket is not needed.
  const changes = { from: here.from, to: there.from };
  view.dispatch({ changes, selection: { anchor: closer + 1 - (there.from - here.from) }, userEvent: "input.type" });
  return true;
}

export const typeThrough: Extension = [added, Prec.high(EditorView.inputHandler.of(stepOver))];
