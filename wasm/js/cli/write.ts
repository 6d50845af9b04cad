// Writes to the real folder, for the few commands and flags whose purpose that is.
//
// Invariants: nothing outside the folder changes, whatever links lead there. If one write is refused, none is made.

import fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import * as Code from "../generated/codes.js";
import type { Content } from "../types.js";
import { messageOf, Refusal } from "./command.js";
import { isPrivate } from "./layer/record.js";

/** A change to one of the user's own files, as opposed to one in the pretend layer. */
export interface RealWrite {
  path: string;
  /** Null removes the file. */
  content: Content | null;
  /** Without it, a file keeps its mode. */
  mode?: number;
  /** Why the file that is there must not be replaced, as words that follow its name. An empty file is not asked about. */
  objection?(present: Buffer): string | undefined;
}

/** Checks the writes, and gives the function that makes them. `root` is a real path. */
export function prepareWrites(root: string, writes: RealWrite[]): () => void {
  const placed = writes.map((write) => ({ ...write, real: placeOf(root, write.path) }));
  for (const { path, real, objection } of placed) {
    const reason = fs.statSync(real, { throwIfNoEntry: false })?.size && objection?.(fs.readFileSync(real));
    if (reason) throw refusal(path, reason);
  }
  return () => commit(root, placed);
}

/** Where a write to `path` would really land. */
function placeOf(root: string, path: string): string {
  const missing: string[] = [];
  let existing = resolve(root, path);
  let real: string;
  try {
    for (; !fs.lstatSync(existing, { throwIfNoEntry: false }); existing = dirname(existing)) {
      missing.unshift(basename(existing));
    }
    real = join(fs.realpathSync.native(existing), ...missing);
  } catch {
    throw refusal(path, "is below a file, or behind a link that leads nowhere");
  }
  const inside = relative(root, real);
  const names = inside.toLowerCase().split(sep);
  if (names[0] === ".." || isAbsolute(inside))
    throw refusal(path, "leads out of the folder, and Planpad writes only in it");
  if (names.includes(".git")) throw refusal(path, "belongs to Git");
  if (isPrivate(names.join("/"))) throw refusal(path, "belongs to Planpad's pretend layer");
  if (!missing.length && !fs.statSync(real).isFile()) throw refusal(path, "is not a plain file");
  return real;
}

/** Each file is written beside its place and then renamed: a full disk leaves all as it was, and a hard link is cut. */
function commit(root: string, writes: (RealWrite & { real: string })[]): void {
  const staged = new Map<string, string>();
  try {
    for (const { content, real, mode: wanted } of writes) {
      if (content === null) continue;
      const temporary = join(dirname(real), `.planpad-${crypto.randomUUID()}`);
      const mode = wanted ?? fs.statSync(real, { throwIfNoEntry: false })?.mode;
      fs.mkdirSync(dirname(real), { recursive: true });
      staged.set(temporary, real);
      fs.writeFileSync(temporary, content, { flag: "wx", mode });
      if (mode !== undefined) fs.chmodSync(temporary, mode);
    }
    for (const [temporary, real] of staged) fs.renameSync(temporary, real);
    for (const { path, content } of writes) if (content === null) remove(root, path);
  } catch (error) {
    for (const temporary of staged.keys()) fs.rmSync(temporary, { force: true });
    throw new Refusal(Code.FailedToWrite, `${messageOf(error)}.`);
  }
}

/** Removes a symbolic link itself, never its target. So only the folder around it is resolved. */
function remove(root: string, path: string): void {
  const folder = dirname(placeOf(root, `${dirname(path)}/.planpad-${crypto.randomUUID()}`));
  fs.rmSync(join(folder, basename(path)), { force: true });
}

function refusal(path: string, reason: string): Refusal {
  return new Refusal(Code.RefusingToWrite, `\`${path}\` ${reason}. Nothing was written.`);
}
