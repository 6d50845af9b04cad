// An apply as a graph: one box for each operation, and an arrow to it from each that it waits for.
//
// The graph of declarations could not show it: there a replacement is one box, a destroy runs against the arrows, and
// a block that was deleted has no box at all.

import { startOf } from "../../wasm/js/diagnostics.js";
import type { ApplyStep } from "../../wasm/js/generated/types.js";
import type { Box, Outline } from "./outline.js";

/** A longer apply is drawn this many operations at a time, with some of those that they wait for. */
export const OPERATIONS_DRAWN = 40;

/** A box's id is the position of its step. `page` counts runs of `OPERATIONS_DRAWN` steps. */
export function operationsOutline(steps: readonly ApplyStep[], page: number): Outline {
  const first = page * OPERATIONS_DRAWN;
  const own = steps.slice(first, first + OPERATIONS_DRAWN);
  const earlier = [...new Set(own.flatMap(({ waitsFor }) => waitsFor.filter((i) => i < first)))];
  const drawn = new Set([...earlier.slice(0, OPERATIONS_DRAWN), ...own.map((_, i) => first + i)]);
  const entries = [...steps.entries()].filter(([i]) => drawn.has(i));
  const boxes = entries.map(
    ([i, { address, action }]): Box => ({
      id: String(i),
      name: `${i + 1}. ${address}`,
      label: address,
      kind: "resource",
      range: startOf(""),
      status: "ok",
      action,
    }),
  );
  const edges = entries.flatMap(([i, { waitsFor }]) =>
    waitsFor.filter((from) => drawn.has(from)).map((from) => ({ from: String(from), to: String(i), cycle: false })),
  );
  return { boxes, edges, groups: [], orderOnly: true };
}
