// Highlights ranges of the text, and leaves the cursor where it is. Any edit clears the highlight.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** Replaces the highlighted ranges. An empty list clears them. */
export const setLight = StateEffect.define<{ from: number; to: number }[]>();

const MARK = Decoration.mark({ class: "lit" });

export const light = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lit, { docChanged, effects }) {
    const ranges = effects.find((effect) => effect.is(setLight))?.value as { from: number; to: number }[] | undefined;
    if (!ranges) return docChanged ? Decoration.none : lit;
    const marks = ranges.filter(({ from, to }) => from < to).map(({ from, to }) => MARK.range(from, to));
    return Decoration.set(marks, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});
