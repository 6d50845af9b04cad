// What the entries of one Plan panel share.
import type { ReadonlySignal, Signal } from "@preact/signals";

export interface PlanView {
  /** The entries and lines that are folded. */
  folds: Signal<ReadonlySet<string>>;
  /** The one Why? that is open. It is named by its entry and path, so that it survives edits. */
  asked: Signal<string | undefined>;
  /** The blocks that the cursor is in. */
  blocks: ReadonlySignal<readonly string[]>;
  showStages(address: string): void;
}
