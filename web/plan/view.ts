// What the entries of one Plan panel share.
import type { ReadonlySignal, Signal } from "@preact/signals";
import type { BlockNodes } from "../../wasm/js/generated/types.js";

export interface PlanView {
  /** The entries and lines that are folded. */
  folds: Signal<ReadonlySet<string>>;
  /** The one Why? that is open. It is named by its entry and path, so that it survives edits. */
  asked: Signal<string | undefined>;
  /** What the block at the cursor stands for. */
  atCursor: ReadonlySignal<BlockNodes>;
  showStages(address: string): void;
}

/** Decides which instance the Stages view shows. */
export interface StagesChoice {
  /** The instance that was last picked. */
  address?: string | undefined;
  /** The resources that the cursor has entered since. The picked instance is shown only if it is of one of them. */
  resources?: readonly string[];
}
