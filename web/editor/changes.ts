// The changes that make one text of another, for CodeMirror to move the cursor, the folds and the view along.
//
// Invariant: the changes give exactly the new text. Only how small they are is a matter of effort.
import { diff } from "@codemirror/merge";
import { changedLines, type Hunk, trimmed } from "./line-diff.js";

/** A part of a text. */
export interface Span {
  from: number;
  to: number;
}

/** CodeMirror takes a while for each change, so of more than this many, those that nobody sees are joined. */
const MANY_CHANGES = 100;
/** Longer text is compared only at its ends. */
const SEARCHED_LENGTH = 600;
const SPACES = /[ \t]+/g;

/** The changes are as small as can be found wherever they touch one of `watched`, which are spans of `before`. */
export function changesFrom(before: string, after: string, watched: readonly Span[]): (Span & { insert: string })[] {
  const pieces = differingLines(before, after);
  const spans = [...watched].sort((a, b) => a.from - b.from);
  const changes: Hunk[] = [];
  let [next, searched] = [0, 0];
  /** The last change, while the next piece may be joined to it. */
  let open: Hunk | undefined;
  for (const piece of pieces) {
    for (; (spans[next]?.to ?? Number.POSITIVE_INFINITY) < piece.fromA; next += 1) open = undefined;
    const isWatched = (spans[next]?.from ?? Number.POSITIVE_INFINITY) <= piece.toA;
    if (pieces.length <= MANY_CHANGES || (isWatched && searched++ < 5 * MANY_CHANGES)) {
      changes.push(...differingCharacters(before, after, piece));
      open = undefined;
    } else if (open) {
      Object.assign(open, { toA: piece.toA, toB: piece.toB });
    } else {
      open = piece;
      changes.push(piece);
    }
  }
  return changes.map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: after.slice(fromB, toB) }));
}

/** By offset: each line that differs from its counterpart, and each run of lines that has no such pairing. */
function differingLines(before: string, after: string): Hunk[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  // Formatting can change every line, and they are still the same lines.
  const [bareBefore, bareAfter] = [before.replace(SPACES, ""), after.replace(SPACES, "")];
  const hunks = bareBefore === bareAfter ? [] : changedLines(bareBefore.split("\n"), bareAfter.split("\n"));
  const pieces: Hunk[] = [];
  let [lineA, lineB, fromA, fromB] = [0, 0, 0, 0];
  const take = (linesA: number, linesB: number) => {
    const isSame = linesA === 1 && linesB === 1 && old[lineA] === now[lineB];
    let [toA, toB] = [fromA, fromB];
    for (const end = lineA + linesA; lineA < end; lineA++) toA += (old[lineA] as string).length;
    for (const end = lineB + linesB; lineB < end; lineB++) toB += (now[lineB] as string).length;
    if (!isSame) pieces.push({ fromA, toA, fromB, toB });
    fromA = toA;
    fromB = toB;
  };
  for (const hunk of hunks) {
    while (lineA < hunk.fromA) take(1, 1);
    if (hunk.toA - lineA !== hunk.toB - lineB) take(hunk.toA - lineA, hunk.toB - lineB);
  }
  while (lineA < old.length) take(1, 1);
  return pieces;
}

/** Each with its line break. The last has none, and may be empty. */
function linesOf(text: string): string[] {
  const lines: string[] = [];
  let from = 0;
  for (let to = text.indexOf("\n") + 1; to > 0; to = text.indexOf("\n", to) + 1) {
    lines.push(text.slice(from, to));
    from = to;
  }
  lines.push(text.slice(from));
  return lines;
}

function differingCharacters(before: string, after: string, piece: Hunk): Hunk[] {
  const { fromA, toA, fromB, toB } = piece;
  if (toA - fromA + toB - fromB > SEARCHED_LENGTH) return [wholeCharacters(before, trimmed(before, after, piece))];
  return diff(before.slice(fromA, toA), after.slice(fromB, toB)).map((part) => ({
    fromA: fromA + part.fromA,
    toA: fromA + part.toA,
    fromB: fromB + part.fromB,
    toB: fromB + part.toB,
  }));
}

/** Widens a change that would leave the cursor inside a surrogate pair. */
function wholeCharacters(before: string, { fromA, toA, fromB, toB }: Hunk): Hunk {
  const splits = (at: number) => Number((before.codePointAt(at - 1) ?? 0) > 0xffff);
  const [back, on] = [splits(fromA), splits(toA)];
  return { fromA: fromA - back, toA: toA + on, fromB: fromB - back, toB: toB + on };
}
