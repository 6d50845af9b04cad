import assert from "node:assert/strict";
import { test } from "node:test";
import { history, undo } from "@codemirror/commands";
import { createDocument, positionOf, rewriting, textOf } from "./document.js";

/** Every text of up to five characters from a letter, CR and LF. */
function* texts(prefix = ""): Generator<string> {
  yield prefix;
  if (prefix.length < 5) for (const next of "a\r\n") yield* texts(prefix + next);
}

test("any mix of line ends comes back unchanged", () => {
  for (const text of texts()) assert.equal(textOf(createDocument(text, [])), text);
});

test("an offset in the text finds the same character in the document", () => {
  for (const text of texts()) {
    const state = createDocument(text, []);
    for (const { index } of text.matchAll(/a/g)) {
      const before = state.doc.sliceString(0, positionOf(state, index) + 1);
      assert.equal(before.replaceAll("\r", ""), text.slice(0, index + 1).replaceAll("\r", ""));
    }
    assert.equal(positionOf(state, text.length + 9), state.doc.length);
  }
});

test("a rewrite gives exactly the new text, and one undo exactly the old", () => {
  for (const before of ["a\r\nb\r\n", "a\nb\n", "a\r\nb\n", "😀\r"]) {
    for (const after of [...texts(), "a\nb\n", "😁\r"]) {
      const start = createDocument(before, history());
      let { state } = start.update(rewriting(start, after));
      assert.equal(textOf(state), after);
      undo({ state, dispatch: (transaction) => (state = transaction.state) });
      assert.equal(textOf(state), before);
    }
  }
});
