// What the entries of one Plan panel share.
import { type ReadonlySignal, type Signal, useSignal } from "@preact/signals";
import type { BlockNodes } from "../../wasm/js/generated/types.js";
import { type Filter, NO_FILTER } from "./filter.js";

export interface PlanView {
  /** The entries and lines that the reader has folded or unfolded, from how they start. */
  folds: Signal<ReadonlySet<string>>;
  /** Whether entries start folded. */
  allFolded: Signal<boolean>;
  filter: Signal<Filter>;
  /** The one Why? that is open. It is named by its entry and path, so that it survives edits. */
  asked: Signal<string | undefined>;
  /** What the block at the cursor stands for. */
  atCursor?: ReadonlySignal<BlockNodes>;
  showStages?(address: string): void;
}

/** The part of a view that needs no configuration, so that a real plan has it too. */
export function useListView(): PlanView {
  return {
    folds: useSignal(new Set()),
    allFolded: useSignal(false),
    filter: useSignal(NO_FILTER),
    asked: useSignal(undefined),
  };
}

/** Decides which instance the Stages view shows. */
export interface StagesChoice {
  /** The instance that was last picked. */
  address?: string | undefined;
  /** The resources that the cursor has entered since. The picked instance is shown only if it is of one of them. */
  resources?: readonly string[];
}
