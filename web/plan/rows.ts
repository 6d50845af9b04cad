// Decides which lines of a diff show, given what is folded.
import type { ArrangedLine } from "./arrange.js";

/** A line of a diff that is not folded away. */
export interface Row {
  line: ArrangedLine;
  /** Names the line by the lines that enclose it, so that a fold survives edits elsewhere. Only if it can fold. */
  fold?: string;
  /** How many lines it hides. */
  hidden: number;
}

/** A line can fold if the next is deeper. It then hides all the deeper lines that follow it. */
export function visibleRows(lines: readonly ArrangedLine[], isToggled: (fold: string) => boolean): Row[] {
  const rows: Row[] = [];
  const enclosing: string[] = [];
  const seen = new Map<string, number>();
  let folded: Row | undefined;
  for (const [i, line] of lines.entries()) {
    if (folded && line.depth > folded.line.depth) {
      folded.hidden += 1;
      continue;
    }
    const row: Row = { line, hidden: 0 };
    rows.push(row);
    folded = undefined;
    if ((lines[i + 1]?.depth ?? 0) <= line.depth) continue;
    const name = `${enclosing[line.depth - 1] ?? ""}/${line.gathers ? "" : line.parts[0]?.[1].trim()}`;
    const nth = (seen.get(name) ?? 0) + 1;
    seen.set(name, nth);
    row.fold = enclosing[line.depth] = `${name}#${nth}`;
    if (isToggled(row.fold) !== Boolean(line.gathers)) folded = row;
  }
  return rows;
}
