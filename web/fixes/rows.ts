// What a fix does to each file, as the rows of a unified diff.
import type { Fix } from "../../wasm/js/types.js";
import { changedLines } from "../editor/line-diff.js";
import { type Files, withEdits } from "../files/contents.js";

/** One line of a fix's preview. */
export interface Row {
  /** A gap stands for unchanged lines that are left out. */
  kind: "same" | "removed" | "added" | "gap";
  text: string;
  /** In the file as it is for a removed line, and as it will be for the others. */
  line?: number;
}

/** What a fix does to one file. */
export interface FileRows {
  path: string;
  rows: Row[];
  left: number;
}

/** Adds a row for each of `lines` from `from` up to `to`. */
type Add = (kind: Row["kind"], lines: string[], from: number, to: number) => void;

const CONTEXT = 2;

/** The changed lines of each file, with two lines of context. At most `most` rows of each, and how many are `left`. */
export function previewOf({ edits }: Fix, files: Files, most: number): FileRows[] {
  return withEdits(files, edits).map(({ path, before, after }) => {
    const rows: Row[] = [];
    let left = 0;
    const add: Add = (kind, lines, from, to) => {
      const room = Math.min(to, from + most - rows.length);
      for (let at = from; at < room; at++)
        rows.push({ kind, text: lines[at] ?? "", ...(kind !== "gap" && { line: at + 1 }) });
      left += to - room;
    };
    addRows(before, after, add);
    return { path, rows, left };
  });
}

function addRows(before: string, after: string, add: Add): void {
  const linesOf = (text: string) => text.replace(/\r?\n$/, "").split(/\r?\n/);
  const [old, now] = [linesOf(before), linesOf(after)];
  /** Of unchanged lines, only the first `head` and the last `tail` are shown. */
  const addSame = (from: number, to: number, head: number, tail: number) => {
    if (to - from <= head + tail) return add("same", now, from, to);
    add("same", now, from, from + head);
    add("gap", [], 0, 1);
    add("same", now, to - tail, to);
  };
  let end: number | undefined;
  for (const { fromA, toA, fromB, toB } of changedLines(old, now)) {
    addSame(end ?? 0, fromB, end === undefined ? 0 : CONTEXT, CONTEXT);
    add("removed", old, fromA, toA);
    add("added", now, fromB, toB);
    end = toB;
  }
  addSame(end ?? 0, now.length, end === undefined ? 0 : CONTEXT, 0);
}
