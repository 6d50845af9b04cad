// Which lines differ between two texts, in about linear time whatever the texts are.
//
// A line that occurs once in each text ties them together there. Only the short stretches between such lines go to
// the library's search, whose time grows with the square of the differences.
import { diff } from "@codemirror/merge";

/** The old lines from `fromA` up to `toA` became the new lines from `fromB` up to `toB`. */
export interface Hunk {
  fromA: number;
  toA: number;
  fromB: number;
  toB: number;
}

/** A longer stretch with no tie counts as changed throughout. */
const SEARCHED_LINES = 400;

/** In order, and none of them empty. */
export function changedLines(old: readonly string[], now: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [fromA, fromB] = [0, 0];
  for (const [toA, toB] of [...ties(old, now), [old.length, now.length] as const]) {
    for (const hunk of search(old, now, { fromA, toA, fromB, toB })) hunks.push(hunk);
    [fromA, fromB] = [toA + 1, toB + 1];
  }
  return hunks;
}

/** The stretch without the elements at its start and at its end that both sides share. */
export function trimmed(old: ArrayLike<string>, now: ArrayLike<string>, { fromA, toA, fromB, toB }: Hunk): Hunk {
  while (fromA < toA && fromB < toB && old[fromA] === now[fromB]) {
    fromA += 1;
    fromB += 1;
  }
  while (fromA < toA && fromB < toB && old[toA - 1] === now[toB - 1]) {
    toA -= 1;
    toB -= 1;
  }
  return { fromA, toA, fromB, toB };
}

function search(old: readonly string[], now: readonly string[], stretch: Hunk): Hunk[] {
  const hunk = trimmed(old, now, stretch);
  const { fromA, toA, fromB, toB } = hunk;
  const length = toA - fromA + toB - fromB;
  if (!length) return [];
  if (fromA === toA || fromB === toB || length > SEARCHED_LINES) return [hunk];
  // The library compares characters, so each distinct line becomes one.
  const codes = new Map<string, string>();
  const encode = (line: string) => {
    if (!codes.has(line)) codes.set(line, String.fromCharCode(codes.size));
    return codes.get(line);
  };
  const found = diff(old.slice(fromA, toA).map(encode).join(""), now.slice(fromB, toB).map(encode).join(""));
  return found.map((part) => ({
    fromA: fromA + part.fromA,
    toA: fromA + part.toA,
    fromB: fromB + part.fromB,
    toB: fromB + part.toB,
  }));
}

interface Tie {
  inOld: number;
  inNew: number;
  previous: Tie | undefined;
}

/** The places of as many lines as can be that occur once in each text, and in the same order. */
function ties(old: readonly string[], now: readonly string[]): (readonly [number, number])[] {
  const placesInNew = soleLines(now);
  /** For each length, the chain of ties of that length that ends earliest in the new text. */
  const chains: Tie[] = [];
  for (const [line, inOld] of soleLines(old)) {
    const inNew = placesInNew.get(line);
    if (inOld === undefined || inNew === undefined) continue;
    let [low, high] = [0, chains.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((chains[middle] as Tie).inNew < inNew) low = middle + 1;
      else high = middle;
    }
    chains[low] = { inOld, inNew, previous: chains[low - 1] };
  }
  const longest: (readonly [number, number])[] = [];
  for (let tie = chains.at(-1); tie; tie = tie.previous) longest.push([tie.inOld, tie.inNew]);
  return longest.reverse();
}

/** The place of each line, in order. Undefined for one that occurs again. */
function soleLines(lines: readonly string[]): Map<string, number | undefined> {
  const places = new Map<string, number | undefined>();
  for (const [place, line] of lines.entries()) places.set(line, places.has(line) ? undefined : place);
  return places;
}
