// Ties the editor's cursor to the plan's entries.
import { type ReadonlySignal, useSignal, useSignalEffect } from "@preact/signals";
import type { BlockNodes, PlanEntry } from "../../wasm/js/generated/types.js";
import { afterPause } from "../pause.js";
import { useStore } from "../store/index.js";

/** The question waits for a pause, so that it never stands between a keystroke and its plan. */
const PAUSE_MS = 120;

const NO_NODES: BlockNodes = { resources: [], outputs: [] };

/** The resources and outputs that the block at the cursor stands for. */
export function useNodesAtCursor(): ReadonlySignal<BlockNodes> {
  const { editor, engine, planner } = useStore();
  const nodes = useSignal(NO_NODES);
  useSignalEffect(() => {
    const [cursor, planned] = [editor.cursor.value, planner.planned.value];
    if (!cursor || !planned || planner.busy.value) return;
    return afterPause(PAUSE_MS, async (isWanted) => {
      const found = (await engine.ask("explain.block", [cursor.path, cursor.offset]).catch(() => null)) ?? NO_NODES;
      if (isWanted() && JSON.stringify(found) !== JSON.stringify(nodes.peek())) nodes.value = found;
    });
  });
  return nodes;
}

/** Whether the entry belongs to one of the nodes at the cursor. */
export function isAtCursor({ node }: PlanEntry, { resources, outputs }: BlockNodes = NO_NODES): boolean {
  return node !== undefined && (resources.includes(node) || outputs.includes(node));
}
