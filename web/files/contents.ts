// A workspace as the engine sees it, the differences between two, and edits to one.
import type { Content, Edit } from "../../wasm/js/types.js";

/** The content of each file, by its path in the workspace. */
export type Files = ReadonlyMap<string, Content>;

/** Null removes a file. */
export type FileChanges = [path: string, content: Content | null][];

/** Compares bytes by identity, which is quick enough for every keystroke. */
export function changesBetween(before: Files, after: Files): FileChanges {
  const changes: FileChanges = [...after].filter(([path, content]) => before.get(path) !== content);
  for (const path of before.keys()) if (!after.has(path)) changes.push([path, null]);
  return changes;
}

/** The changes from `before` to `after`. Unlike `changesBetween`, it looks into bytes that were read twice. */
export function editsBetween(before: Files, after: Files): FileChanges {
  return changesBetween(before, after).filter(([path, content]) => !sameBytes(before.get(path), content));
}

/** The text of each file that the edits touch, before and after them. A file that is missing starts empty. */
export function withEdits(files: Files, edits: readonly Edit[]): { path: string; before: string; after: string }[] {
  const ordered = [...edits].sort((a, b) => a.range.start.utf16 - b.range.start.utf16);
  return [...new Set(edits.map(({ range }) => range.filename))].map((path) => {
    const content = files.get(path);
    const before = typeof content === "string" ? content : "";
    let [after, at] = ["", 0];
    for (const { range, text } of ordered.filter(({ range }) => range.filename === path)) {
      after += before.slice(at, range.start.utf16) + text;
      at = Math.max(at, range.end.utf16);
    }
    return { path, before, after: after + before.slice(at) };
  });
}

function sameBytes(a: Content | undefined, b: Content | null): boolean {
  if (!(a instanceof Uint8Array && b instanceof Uint8Array)) return false;
  return a.length === b.length && a.every((byte, at) => byte === b[at]);
}
