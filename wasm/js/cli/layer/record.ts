// `.planpad/layer.json`, which lists what the layer holds, and where in `.planpad/` each file is kept.

import fs from "node:fs";
import { createRequire } from "node:module";
import { join, posix } from "node:path";
import * as Code from "../../generated/codes.js";
import type { Content } from "../../types.js";
import { Refusal } from "../command.js";
import { codeOf, HOME, TEMPORARY_NAMES } from "./transaction.js";

export const RECORD = "layer.json";
export const CLOUD = "cloud.json";
/** The record of an earlier release. See `adopt.ts`. */
export const MADE = "made.json";
/** Where the engine puts what providers write beyond the folder. */
export const OUTSIDE = "outside";
const INSIDE = "files";
const BESIDE = "beside";
/** The folders of pretend files. */
export const STORES = [INSIDE, BESIDE, OUTSIDE];
const PRIVATE_NAMES = [RECORD, MADE, INSIDE, BESIDE, ".gitignore", ...TEMPORARY_NAMES];
const VERSION = 1;

/** The content of `layer.json`. */
export interface LayerRecord {
  /** Counts the writes of states and of the cloud, so that a command can tell that another came between. */
  revision: number;
  /** By the path of the real file that each covers. */
  files: Map<string, Entry>;
  /** The SHA-256 of each state that `-state-out` wrote in the real folder, by path. */
  exported: Map<string, string>;
  /** Present once Planpad has written the cloud file. It holds the text from before, if that had `objects`. */
  cloud?: { handWritten?: string };
}

/** What the record holds for one real file that the layer covers. */
export interface Entry {
  /** The SHA-256 of the real file when it was covered, or null if there was none. */
  real: string | null;
  isState?: boolean;
  isRemoved?: boolean;
}

/** The record of a folder that has no layer yet. */
export function emptyRecord(): LayerRecord {
  return { revision: 0, files: new Map(), exported: new Map() };
}

/** The bytes of a file in `.planpad/`, if it exists. */
export function readStored(root: string, path: string): Buffer | undefined {
  try {
    return fs.readFileSync(join(root, HOME, path));
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** Refuses a record that is damaged or of a later version. */
export function parseRecord(bytes: Buffer | undefined): LayerRecord {
  if (!bytes) return emptyRecord();
  const refusal = (problem: string) =>
    new Refusal(
      Code.FailedToReadPretendLayer,
      `\`${HOME}/${RECORD}\` ${problem}.`,
      "`planpad reset` drops the layer. Your real files stay as they are.",
    );
  let record: LayerRecord;
  try {
    const { version, revision, files, exported, cloud } = JSON.parse(bytes.toString());
    if (version > VERSION) throw refusal("was written by a newer version of Planpad");
    record = { revision, files: new Map(Object.entries(files)), exported: new Map(Object.entries(exported)), cloud };
  } catch (error) {
    throw error instanceof Refusal ? error : refusal("is damaged");
  }
  const isSound = ([path, entry]: [string, Entry]) => posix.normalize(path) === path && entry?.real !== undefined;
  if (!Number.isInteger(record.revision) || ![...record.files].every(isSound)) throw refusal("is damaged");
  return record;
}

/** The text of `layer.json`, in the current version. */
export function printRecord({ revision, files, exported, cloud }: LayerRecord): string {
  const maps = { files: Object.fromEntries(files), exported: Object.fromEntries(exported) };
  return `${JSON.stringify({ version: VERSION, revision, ...maps, cloud }, null, 2)}\n`;
}

/** Where in `.planpad/` the file that covers `path` is kept. `../../a` goes to `beside/2/a`. */
export function storedPath(path: string): string {
  const names = path.split("/");
  const climbs = names.lastIndexOf("..") + 1;
  return posix.join(climbs ? `${BESIDE}/${climbs}` : INSIDE, ...names.slice(climbs));
}

/** Whether a path from the folder belongs to the layer's own storage, which no command sees as a file. */
export function isPrivate(path: string): boolean {
  const [first, second = ""] = path.split("/");
  return first === HOME && PRIVATE_NAMES.includes(second);
}

/** The SHA-256, in hexadecimal. */
export function digest(content: Content): string {
  return nodeCrypto().createHash("sha256").update(content).digest("hex");
}

/** What `Entry.real` holds for the real file at `place`. */
export function fingerprint(place: string): string | null {
  try {
    return fs.statSync(place).isFile() ? digest(fs.readFileSync(place)) : null;
  } catch (error) {
    return ["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ELOOP"].includes(codeOf(error) ?? "") ? null : "unreadable";
  }
}

/** Loaded on first use, since that takes a few milliseconds and many commands hash nothing. */
function nodeCrypto(): typeof import("node:crypto") {
  return createRequire(import.meta.url)("node:crypto");
}
