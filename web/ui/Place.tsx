import type { Range } from "../../wasm/js/types.js";

/** A link to a line of the source. */
export function Place({ range, onReveal }: { range: Range; onReveal(range: Range): void }) {
  return (
    <button type="button" class="link place" onClick={() => onReveal(range)}>
      {range.filename}:{range.start.line}
    </button>
  );
}
