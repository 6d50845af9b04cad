// Puts the lines of a diff in the order in which they matter to a reader.
//
// Invariant: no text is lost. A line is only moved, or put under a line that unfolds it.
import type { DiffLine, PlanEntry } from "../../wasm/js/generated/types.js";

/** A line of a diff, or one that stands for several. */
export interface ArrangedLine extends DiffLine {
  /** It stands for the unknown attributes that follow it, and starts folded. */
  gathers?: boolean;
}

/** Fewer unknowns than this take about as much room as their fold would. */
const FEWEST_GATHERED = 4;
const NAMES_WIDTH = 44;
/** In an update, a value that becomes unknown is the change itself. */
const NEW_OBJECT: readonly PlanEntry["action"][] = ["create", "read", "delete-then-create", "create-then-delete"];

/** What forces a replacement comes first, and the unknown attributes of a new object are gathered. */
export function arrange(
  lines: readonly DiffLine[],
  { kind, action, forcing = [] }: Pick<PlanEntry, "kind" | "action" | "forcing">,
): ArrangedLine[] {
  const ordered = forcing.length ? forcingFirst(lines, forcing) : lines;
  return kind === "resource" && NEW_OBJECT.includes(action) ? gatherUnknowns(ordered) : [...ordered];
}

function forcingFirst(lines: readonly DiffLine[], forcing: readonly string[]): DiffLine[] {
  const all = members(lines);
  const forces = (member: DiffLine[]) =>
    member.some((line) => line.depth === 0 && forcing.includes(nameOf(line) ?? ""));
  return [...all.filter(forces), ...all.filter((member) => !forces(member))].flat();
}

/** Cuts a diff into its attributes and blocks, each with the comments above it and the bracket that closes it. */
function members(lines: readonly DiffLine[]): DiffLine[][] {
  const all: DiffLine[][] = [];
  let previous: DiffLine | undefined;
  for (const line of lines) {
    const [kind] = line.parts[0] ?? [];
    const isClosing = kind === "plain" || kind === "string";
    const followsComment = previous?.depth === 0 && previous.parts[0]?.[0] === "comment" && kind !== undefined;
    const last = all.at(-1);
    if (last && (line.depth > 0 || isClosing || followsComment)) last.push(line);
    else all.push([line]);
    previous = line;
  }
  return all;
}

/** The unknown attributes of each object go where the last of them stood, so that what is known comes before them. */
function gatherUnknowns(lines: readonly DiffLine[]): ArrangedLine[] {
  const siblingsAt: DiffLine[][] = [];
  const siblingsOf = new Map<DiffLine, DiffLine[]>();
  for (const [i, line] of lines.entries()) {
    siblingsAt.length = line.depth + 1;
    const hasChildren = (lines[i + 1]?.depth ?? 0) > line.depth;
    if (hasChildren || !isOnlyUnknown(line)) continue;
    const siblings = siblingsAt[line.depth] ?? [];
    siblingsAt[line.depth] = siblings;
    siblings.push(line);
    siblingsOf.set(line, siblings);
  }
  return lines.flatMap((line, i) => {
    // The blank line above a block goes where the block does.
    const subject = line.parts.length ? line : (lines[i + 1] ?? line);
    const siblings = siblingsOf.get(subject) ?? [];
    if (siblings.length < FEWEST_GATHERED) return [line];
    if (subject !== siblings.at(-1)) return [];
    if (subject !== line) return [line];
    return [summary(siblings), ...siblings.map((sibling) => ({ ...sibling, depth: sibling.depth + 1 }))];
  });
}

function isOnlyUnknown(line: DiffLine): boolean {
  return nameOf(line) !== undefined && line.parts.at(-1)?.[0] === "unknown";
}

function summary(unknowns: readonly DiffLine[]): ArrangedLine {
  const [{ depth, symbol, parts }] = unknowns as [DiffLine];
  const names = unknowns.map(nameOf).join(", ");
  const cut = names.lastIndexOf(", ", NAMES_WIDTH);
  const shown = names.length > NAMES_WIDTH && cut > 0 ? `${names.slice(0, cut)}, …` : names;
  return {
    depth,
    symbol: unknowns.every((line) => line.symbol === symbol) ? symbol : "~",
    parts: [["name", shown], ["plain", " = "], ...parts.slice(-1)],
    gathers: true,
  };
}

function nameOf({ parts }: DiffLine): string | undefined {
  return parts[0]?.[0] === "name" ? parts[0][1] : undefined;
}
