// Ties one edit's undo steps in several files together, so that undoing it in any of them undoes it in all.
import { invertedEffects, redo, undo } from "@codemirror/commands";
import { type EditorState, StateEffect, type Transaction } from "@codemirror/state";
import { rewriting, textOf } from "./document.js";

/** What a step does to each file. */
export type Linked = readonly { path: string; from: string; to: string }[];

/** Marks a transaction as one file's part of an edit to several. */
export const link = StateEffect.define<Linked>();

/** Makes an undo carry the reverse of the link, which `linkedBy` then reads. */
export const undoableLinks = invertedEffects.of(({ effects }) =>
  effects
    .filter((effect) => effect.is(link))
    .map(({ value }) => link.of((value as Linked).map(({ path, from, to }) => ({ path, from: to, to: from })))),
);

/** What an undo or a redo has to do to every file, its own included. */
export function linkedBy(transaction: Transaction): Linked {
  if (!transaction.isUserEvent("undo") && !transaction.isUserEvent("redo")) return [];
  return transaction.effects.flatMap((effect) => (effect.is(link) ? effect.value : []));
}

/** Gives another file the text `to`: by its own history where that leads there, so that the way back is linked too. */
export function follow(state: EditorState, leader: Transaction, to: string): EditorState {
  let moved = state;
  (leader.isUserEvent("undo") ? undo : redo)({
    state,
    dispatch(transaction) {
      moved = transaction.state;
    },
  });
  return textOf(moved) === to ? moved : state.update(rewriting(state, to)).state;
}
