// Puts what a command wrote on the disk.
//
// Invariants: nothing outside the folder changes, whatever links lead there. A state file changes only if it is, to
// the byte, what Planpad last wrote at that path. If one write is refused, none is made.
import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { diagnosticOf } from "../diagnostics.js";
import type { Content, Diagnostic } from "../types.js";
import { messageOf, Refusal } from "./command.js";

/** The SHA-256 of each state file that Planpad wrote, by path. The state itself is left as OpenTofu would write it. */
const RECORD = ".planpad/made.json";
const STATE_NAME = /\.tfstate(\.\d+)?(\.backup)?$/i;
/** How much of a file shows whether it is a state. */
const HEAD_BYTES = 64 << 10;

/** `root` is a real path, and `read` the files that the command started from. Gives advice. */
export function writeFiles(
  root: string,
  wrote: Record<string, Content | null>,
  read: Record<string, Content>,
): Diagnostic[] {
  const changes = Object.entries(wrote).map(([path, content]) => ({ path, content, real: placeOf(root, path) }));
  if (!changes.length) return [];
  const recordPlace = () => placeOf(root, RECORD);
  const made = readRecord(join(root, RECORD));
  const before = JSON.stringify([...made]);
  const isFirst = made.size === 0;
  for (const { path, content, real } of changes) {
    if (real === join(root, RECORD)) throw new Refusal("Refusing to write", `\`${path}\` is Planpad's own record.`);
    const key = relative(root, real).replaceAll(sep, "/");
    if (holdsState(real)) checkOwnState(path, digest(fs.readFileSync(real)), made.get(key), read[path]);
    if (content !== null && isState(real, content)) made.set(key, digest(content));
    else made.delete(key);
  }
  if (JSON.stringify([...made]) !== before) {
    const content = `${JSON.stringify({ version: 1, states: Object.fromEntries(made) }, null, 2)}\n`;
    changes.push({ path: RECORD, content, real: recordPlace() });
  }
  commit(root, changes);
  return isFirst && made.size ? [PRETEND_STATE] : [];
}

const PRETEND_STATE = diagnosticOf(
  "advice",
  "The state holds pretend objects",
  "Nothing was made in any real cloud. Delete the state file before you run OpenTofu itself in this folder.",
);

/** Where a write to `path` would really land. */
function placeOf(root: string, path: string): string {
  const refusal = (reason: string) => new Refusal("Refusing to write", `\`${path}\` ${reason}. Nothing was written.`);
  const missing: string[] = [];
  let existing = resolve(root, path);
  let real: string;
  try {
    for (; !fs.lstatSync(existing, { throwIfNoEntry: false }); existing = dirname(existing)) {
      missing.unshift(basename(existing));
    }
    real = join(fs.realpathSync.native(existing), ...missing);
  } catch {
    throw refusal("is below a file, or behind a link that leads nowhere");
  }
  const inside = relative(root, real);
  const names = inside.toLowerCase().split(sep);
  if (names[0] === ".." || isAbsolute(inside)) throw refusal("leads out of the folder, and Planpad writes only in it");
  if (names.includes(".git")) throw refusal("belongs to Git");
  if (!missing.length && !fs.statSync(real).isFile()) throw refusal("is not a plain file");
  return real;
}

function checkOwnState(path: string, present: string, recorded: string | undefined, read: Content | undefined): void {
  if (present !== recorded) {
    const origin = recorded ? "has been changed since Planpad wrote it" : "was not made by Planpad";
    throw new Refusal(
      "Refusing to overwrite a state file",
      `\`${path}\` ${origin}, so it may track real objects. Nothing was written.`,
      "`plan` only reads it. To try an apply, move it away, or use another state with `-state=pretend.tfstate`.",
    );
  }
  if (read !== undefined && digest(read) !== present) {
    throw new Refusal("The state has changed", `Another command wrote \`${path}\` meanwhile. Nothing was written.`);
  }
}

/** An empty file holds nothing that could be lost. */
function holdsState(real: string): boolean {
  if (!fs.statSync(real, { throwIfNoEntry: false })?.size) return false;
  const head = Buffer.alloc(HEAD_BYTES);
  const file = fs.openSync(real, "r");
  try {
    return isState(real, head.subarray(0, fs.readSync(file, head)));
  } finally {
    fs.closeSync(file);
  }
}

/** `-state` allows any name, so the content counts too. */
function isState(path: string, content: Content): boolean {
  const head = Buffer.from(content.slice(0, HEAD_BYTES)).toString();
  const has = (names: string) => new RegExp(`"(${names})"\\s*:`).test(head);
  const isShaped = has("lineage|encrypted_data") || (has("version") && has("serial|resources"));
  return STATE_NAME.test(path) || (/^\s*\{/.test(head) && isShaped);
}

/** A record that cannot be read vouches for nothing. */
function readRecord(path: string): Map<string, string> {
  try {
    return new Map(Object.entries(JSON.parse(fs.readFileSync(path, "utf8")).states));
  } catch {
    return new Map();
  }
}

/** Each file is written beside its place and then renamed: a full disk leaves all as it was, and a hard link is cut. */
function commit(root: string, changes: { path: string; content: Content | null; real: string }[]): void {
  const staged = new Map<string, string>();
  try {
    for (const { content, real } of changes) {
      if (content === null) continue;
      const temporary = join(dirname(real), `.planpad-${randomUUID()}`);
      const mode = fs.statSync(real, { throwIfNoEntry: false })?.mode;
      fs.mkdirSync(dirname(real), { recursive: true });
      staged.set(temporary, real);
      fs.writeFileSync(temporary, content, { flag: "wx", mode });
      if (mode !== undefined) fs.chmodSync(temporary, mode);
    }
    for (const [temporary, real] of staged) fs.renameSync(temporary, real);
    for (const { path, content } of changes) if (content === null) remove(root, path);
  } catch (error) {
    for (const temporary of staged.keys()) fs.rmSync(temporary, { force: true });
    throw new Refusal("Failed to write", `${messageOf(error)}.`);
  }
}

/** Of a link, it is the link that goes. */
function remove(root: string, path: string): void {
  const folder = dirname(placeOf(root, `${dirname(path)}/.planpad-${randomUUID()}`));
  fs.rmSync(join(folder, basename(path)), { force: true });
  // To OpenTofu, a folder there is a workspace.
  if (dirname(folder) === join(root, "terraform.tfstate.d") && !fs.readdirSync(folder).length) fs.rmdirSync(folder);
}

function digest(content: Content): string {
  return createHash("sha256").update(content).digest("hex");
}
