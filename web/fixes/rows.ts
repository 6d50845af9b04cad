// What a fix does to each file, as the rows of a unified diff.
import { diff } from "@codemirror/merge";
import type { Fix } from "../../wasm/js/types.js";
import { type Files, withEdits } from "../files/contents.js";

/** One line of a fix's preview. */
export interface Row {
  /** A gap stands for unchanged lines that are left out. */
  kind: "same" | "removed" | "added" | "gap";
  text: string;
  /** In the file as it is for a removed line, and as it will be for the others. */
  line?: number;
}

const CONTEXT = 2;

/** The changed lines of each file, with two lines of context. */
export function previewOf({ edits }: Fix, files: Files): { path: string; rows: Row[] }[] {
  return withEdits(files, edits).map(({ path, before, after }) => ({
    path,
    rows: withGaps(rowsBetween(before, after)),
  }));
}

function rowsBetween(before: string, after: string): Row[] {
  const linesOf = (text: string) => text.replace(/\r?\n$/, "").split(/\r?\n/);
  const [old, now] = [linesOf(before), linesOf(after)];
  // The library compares characters, so each distinct line becomes one. Codes wrap around before the surrogates.
  const codes = new Map<string, number>();
  const encode = (line: string) => {
    if (!codes.has(line)) codes.set(line, codes.size % 0xd800);
    return String.fromCharCode(codes.get(line) ?? 0);
  };
  const changes = diff(old.map(encode).join(""), now.map(encode).join(""), { timeout: 500 });
  const rowsOf = (kind: Row["kind"], lines: string[], from: number, to?: number) =>
    lines.slice(from, to).map((text, i): Row => ({ kind, text, line: from + i + 1 }));
  const changed = changes.flatMap(({ fromA, toA, fromB, toB }, i) => [
    ...rowsOf("same", now, changes[i - 1]?.toB ?? 0, fromB),
    ...rowsOf("removed", old, fromA, toA),
    ...rowsOf("added", now, fromB, toB),
  ]);
  return [...changed, ...rowsOf("same", now, changes.at(-1)?.toB ?? 0)];
}

function withGaps(rows: Row[]): Row[] {
  const isShown = (at: number) =>
    rows.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some(({ kind }) => kind !== "same");
  return rows.flatMap((row, at): Row[] => {
    if (isShown(at)) return [row];
    return at === 0 || isShown(at - 1) ? [{ kind: "gap", text: "" }] : [];
  });
}
