// Maps between a file's text and CodeMirror's document.
//
// Invariant: `textOf` gives back exactly the text that went in. Line ends matter, because a heredoc keeps them.
// A file whose lines all end in CRLF is edited without the CRs. In any other file a CR is an ordinary, visible character.

import { invertedEffects, isolateHistory } from "@codemirror/commands";
import { foldedRanges } from "@codemirror/language";
import { EditorState, type Extension, StateEffect, StateField, type TransactionSpec } from "@codemirror/state";
import { changesFrom, type Span } from "./changes.js";

const setCrlf = StateEffect.define<boolean>();

const crlf = StateField.define<boolean>({
  create: () => false,
  update: (value, { effects }) => effects.reduce((now, effect) => (effect.is(setCrlf) ? effect.value : now), value),
});

const undoableLineEnds = invertedEffects.of(({ startState, effects }) =>
  effects.some((effect) => effect.is(setCrlf)) ? [setCrlf.of(startState.field(crlf))] : [],
);

/** Notes the text's line ends, so that `textOf` can restore them. */
export function createDocument(text: string, extensions: Extension): EditorState {
  const { doc, isCrlf } = split(text);
  return EditorState.create({
    doc,
    extensions: [EditorState.lineSeparator.of("\n"), crlf.init(() => isCrlf), undoableLineEnds, extensions],
  });
}

/** Whether every line of the file ends in CRLF, so that the document hides the CRs. */
export function usesCrlf(state: EditorState): boolean {
  return state.field(crlf);
}

/** The file's exact text. `doc.toString()` would lose the hidden CRs. */
export function textOf(state: EditorState): string {
  return state.doc.sliceString(0, state.doc.length, usesCrlf(state) ? "\r\n" : "\n");
}

/** The document position of an offset in the file's text. */
export function positionOf(state: EditorState, offset: number): number {
  const { doc } = state;
  if (!usesCrlf(state)) return Math.min(offset, doc.length);
  // Line n has n - 1 hidden CRs before it.
  let [low, high] = [1, doc.lines];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (doc.line(middle).from + middle - 1 <= offset) low = middle;
    else high = middle - 1;
  }
  return Math.min(offset - (low - 1), doc.line(low).to);
}

/** The offset in the file's text of a document position. */
export function offsetOf(state: EditorState, position: number): number {
  return position + (usesCrlf(state) ? state.doc.lineAt(position).number - 1 : 0);
}

/** One undo step that gives the file this text. The cursor, the folds and the lines `inView` stay where they are. */
export function rewriting(state: EditorState, text: string, inView: readonly Span[] = []): TransactionSpec {
  const { doc, isCrlf } = split(text);
  const ends = state.selection.ranges.flatMap(({ from, to }) => [from, to]);
  foldedRanges(state).between(0, state.doc.length, (from, to) => void ends.push(from, to));
  const changes = changesFrom(state.doc.toString(), doc, [...inView, ...ends.map((at) => ({ from: at, to: at }))]);
  const effects = isCrlf === usesCrlf(state) ? [] : [setCrlf.of(isCrlf)];
  return { changes, effects, annotations: isolateHistory.of("full") };
}

function split(text: string): { doc: string; isCrlf: boolean } {
  const isCrlf = text.includes("\r\n") && !/(^|[^\r])\n/.test(text);
  return { doc: isCrlf ? text.replaceAll("\r\n", "\n") : text, isCrlf };
}
