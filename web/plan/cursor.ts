// Ties the editor's cursor to the plan's entries.
import { type ReadonlySignal, useSignal, useSignalEffect } from "@preact/signals";
import type { PlanEntry } from "../../wasm/js/generated/types.js";
import { afterPause } from "../pause.js";
import { useStore } from "../store/index.js";

/** The question waits for a pause, so that it never stands between a keystroke and its plan. */
const PAUSE_MS = 120;

/** The names of the blocks that the cursor is in: one, or one for each call of its module. */
export function useBlocksAtCursor(): ReadonlySignal<readonly string[]> {
  const { editor, engine, planner } = useStore();
  const blocks = useSignal<readonly string[]>([]);
  useSignalEffect(() => {
    const [cursor, planned] = [editor.cursor.value, planner.planned.value];
    if (!cursor || !planned || planner.busy.value) return;
    return afterPause(PAUSE_MS, async (isWanted) => {
      const found = (await engine.ask("explain.block", [cursor.path, cursor.offset]).catch(() => null)) ?? [];
      if (isWanted() && String(found) !== String(blocks.peek())) blocks.value = found;
    });
  });
  return blocks;
}

/** Whether the entry belongs to one of `blocks`, or to a module that one of them calls. */
export function isAtCursor({ node }: PlanEntry, blocks: readonly string[]): boolean {
  return node !== undefined && blocks.some((block) => node === block || node.startsWith(`${block}.`));
}

/** Whether the instance at `address` is of `block`, or inside it. */
export function belongsTo(address: string, block: string): boolean {
  return `${withoutKeys(address)}.`.startsWith(`${block}.`);
}

/** The block that an instance is of. */
export function withoutKeys(address: string): string {
  return address.replace(/\[("([^"\\]|\\.)*"|\d+)\]/g, "");
}
