// Changes many files in `.planpad/` as one.
//
// A change is written in full to `pending/`, and renaming that folder to `committed/` decides it. Its files are then
// moved into place. If the process is killed, the next command throws away the first folder or finishes the second.
//
// Invariant: nothing outside `.planpad/` changes, whatever links lie in it.

import fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as Code from "../../generated/codes.js";
import type { Content } from "../../types.js";
import { Refusal } from "../command.js";
import { uninterrupted } from "../signals.js";

/** The folder that holds the pretend layer. */
export const HOME = ".planpad";
const LOCK = "lock";
const PENDING = "pending";
const COMMITTED = "committed";
/** The names in `HOME` that exist only while a change is being made. */
export const TEMPORARY_NAMES = [LOCK, PENDING, COMMITTED];
const NEW_FILES = "new";
const REMOVALS = "removals.json";

/** No write takes this long. If the process id in an older lock is in use, another process has been given it. */
const ABANDONED_MS = 60_000;
/** A lock file has no process id only for an instant, unless the process that created it was killed just then. */
const UNSIGNED_MS = 1000;
const POLL_MS = 25;

/** By path from `HOME`. Null removes a file or a whole folder. */
export type Changes = Map<string, Content | null>;

/** Whether a change is being made, or was left unfinished. */
export function isUnsettled(root: string): boolean {
  return TEMPORARY_NAMES.some((name) => fs.existsSync(join(root, HOME, name)));
}

/** Runs `work` when no other command is writing, and no change is unfinished. Ctrl+C waits for it. */
export async function exclusively<T>(root: string, work: () => T): Promise<T> {
  const home = join(root, HOME);
  for (;;) {
    const done = await uninterrupted(() => {
      makeHome(home);
      if (!takeLock(join(home, LOCK))) return undefined;
      try {
        finish(home);
        return { value: work() };
      } finally {
        fs.rmSync(join(home, PENDING), { recursive: true, force: true });
        fs.rmSync(join(home, LOCK), { force: true });
      }
    });
    if (done) return done.value;
    await sleep(POLL_MS);
  }
}

/** Only within `exclusively`. `beforeDeciding` runs once all is written, and can still call it off by throwing. */
export function commit(root: string, changes: Changes, beforeDeciding?: () => void): void {
  const home = join(root, HOME);
  const pending = join(home, PENDING);
  fs.rmSync(pending, { recursive: true, force: true });
  fs.mkdirSync(join(pending, NEW_FILES), { recursive: true });
  const removals: string[] = [];
  for (const [path, content] of changes) {
    if (content === null) {
      removals.push(path);
      continue;
    }
    // Under its own name, so that a name which the disk refuses fails here and not half-way through the moves.
    const place = join(pending, NEW_FILES, path);
    fs.mkdirSync(dirname(place), { recursive: true });
    // A pretend state starts as a copy of the real one, secrets included.
    fs.writeFileSync(place, content, { mode: 0o600 });
  }
  fs.writeFileSync(join(pending, REMOVALS), JSON.stringify(removals));
  beforeDeciding?.();
  fs.renameSync(pending, join(home, COMMITTED));
  finish(home);
}

function makeHome(home: string): void {
  if (fs.lstatSync(home, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new Refusal(Code.RefusingToWrite, `\`${HOME}\` is a link or a file, not a folder. Nothing was written.`);
  }
  fs.mkdirSync(home, { recursive: true });
  const ignore = join(home, ".gitignore");
  if (!fs.lstatSync(ignore, { throwIfNoEntry: false })?.size) fs.writeFileSync(ignore, "*\n");
}

function takeLock(lock: string): boolean {
  if (isAbandoned(lock)) fs.rmSync(lock, { recursive: true, force: true });
  try {
    fs.writeFileSync(lock, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

function isAbandoned(lock: string): boolean {
  const stat = fs.lstatSync(lock, { throwIfNoEntry: false });
  if (!stat) return false;
  if (!stat.isFile()) return true;
  const age = Math.abs(Date.now() - stat.mtimeMs);
  try {
    const holder = Number(fs.readFileSync(lock, "utf8"));
    if (!(holder > 0)) return age > UNSIGNED_MS;
    if (holder === process.pid) return true;
    // Signal 0 only asks whether the process exists.
    process.kill(holder, 0);
  } catch (error) {
    if (codeOf(error) === "ESRCH") return true;
  }
  return age > ABANDONED_MS;
}

/** Carries out a committed change. Each move can be repeated, so it does not matter where an earlier try ended. */
function finish(home: string): void {
  const committed = join(home, COMMITTED);
  if (isFolder(committed)) {
    const removals = join(committed, REMOVALS);
    if (fs.existsSync(removals)) {
      for (const path of JSON.parse(fs.readFileSync(removals, "utf8"))) removeBelow(home, path.split("/"));
      // A new file may take the place of a removed folder, so once the moves start nothing is removed again.
      fs.rmSync(removals);
    }
    if (isFolder(join(committed, NEW_FILES))) moveInto(home, join(committed, NEW_FILES));
  }
  fs.rmSync(committed, { recursive: true, force: true });
}

/** Also removes the folders that this leaves empty. */
function removeBelow(folder: string, [name = "", ...rest]: string[]): void {
  const place = join(folder, name);
  if (dirname(place) !== folder) return;
  if (!rest.length) {
    fs.rmSync(place, { recursive: true, force: true });
  } else if (isFolder(place)) {
    removeBelow(place, rest);
    removeIfEmpty(place);
  }
}

function moveInto(target: string, source: string): void {
  for (const entry of fs.readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    const isOntoFolder = isFolder(to);
    if (entry.isDirectory() && isOntoFolder) {
      moveInto(to, from);
      continue;
    }
    // A rename replaces a file by a file, and nothing else.
    if (entry.isDirectory() || isOntoFolder) fs.rmSync(to, { recursive: true, force: true });
    fs.renameSync(from, to);
  }
}

/** Does nothing to a folder that holds anything. */
export function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch (error) {
    if (!["ENOTEMPTY", "EEXIST", "ENOENT"].includes(codeOf(error) ?? "")) throw error;
  }
}

/** A link to a folder is not one. */
function isFolder(path: string): boolean {
  return fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Such as `ENOENT`, for an error of the system. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}
