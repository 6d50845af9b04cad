// An apply as a graph: one box for each operation, and an arrow to it from each that it waits for.
//
// The graph of declarations could not show it: there a replacement is one box, a destroy runs against the arrows, and
// a block that was deleted has no box at all.

import { startOf } from "../../wasm/js/diagnostics.js";
import type { ApplyStep } from "../../wasm/js/generated/types.js";
import type { Box, Outline } from "./outline.js";

/** A longer apply is drawn this many operations at a time, with some of those that they wait for. */
export const OPERATIONS_DRAWN = 40;

/** A box's id is the position of its operation. `page` counts runs of `OPERATIONS_DRAWN` operations. */
export function operationsOutline(operations: readonly ApplyStep[], page: number): Outline {
  const first = page * OPERATIONS_DRAWN;
  const onPage = operations.slice(first, first + OPERATIONS_DRAWN);
  const awaited = new Set(onPage.flatMap(({ waitsFor }) => waitsFor));
  const earlier = [...awaited].filter((position) => position < first).slice(0, OPERATIONS_DRAWN);
  const drawn = new Set([...earlier, ...onPage.map((_, offset) => first + offset)]);
  const entries = [...operations.entries()].filter(([position]) => drawn.has(position));
  const boxes = entries.map(
    ([position, { address, action }]): Box => ({
      id: String(position),
      name: `${position + 1}. ${address}`,
      label: address,
      kind: "resource",
      range: startOf(""),
      status: "ok",
      action,
    }),
  );
  const edges = entries.flatMap(([position, { waitsFor }]) =>
    waitsFor
      .filter((from) => drawn.has(from))
      .map((from) => ({ from: String(from), to: String(position), cycle: false })),
  );
  return { boxes, edges, groups: [], orderOnly: true };
}
