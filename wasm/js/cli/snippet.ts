// The source lines that a diagnostic points at.
import type { Content, Range } from "../types.js";

/** The shape that `tofu validate -json` gives, but with offsets in UTF-16 units. */
export interface Snippet {
  /** The header of the top-level block around it. */
  context: string | null;
  code: string;
  start_line: number;
  highlight_start_offset: number;
  highlight_end_offset: number;
}

export function snippetOf(files: Record<string, Content>, { filename, start, end }: Range): Snippet | undefined {
  const text = files[filename];
  if (typeof text !== "string") return undefined;
  const from = start.utf16 && text.lastIndexOf("\n", start.utf16 - 1) + 1;
  const lineEnd = text.indexOf("\n", Math.max(start.utf16, end.utf16 - 1));
  const to = lineEnd < 0 ? text.length : lineEnd;
  return {
    context: blockAround(text.slice(0, to), from),
    code: text.slice(from, to).replace(/\r$/, ""),
    start_line: start.line,
    highlight_start_offset: start.utf16 - from,
    highlight_end_offset: Math.min(end.utf16, to) - from,
  };
}

/** Goes by layout: a header starts its line, and a block ends with a line that starts or, if its only one, ends in `}`. */
function blockAround(text: string, lineStart: number): string | null {
  const edges = text.matchAll(/^(?:([a-z_]+(?:[ \t]+(?:"[^"\n]*"|[\w-]+))*)[ \t]*\{(.*\}[ \t]*$)?|\})/gm);
  const edge = [...edges].findLast(({ index }) => index <= lineStart);
  return edge?.[1] && (!edge[2] || edge.index === lineStart) ? edge[1] : null;
}
