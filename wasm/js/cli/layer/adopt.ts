// Moves into the layer the pretend states that an earlier release left in the real folder, where OpenTofu trusts them.
//
// `.planpad/made.json` lists the SHA-256 of each. Invariant: a file that differs from it by a byte is left alone.
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  CLOUD,
  digest,
  fingerprint,
  isPrivate,
  MADE,
  parseRecord,
  printRecord,
  RECORD,
  readStored,
  storedPath,
} from "./record.js";
import { type Changes, codeOf, commit, exclusively, HOME, removeIfEmpty } from "./transaction.js";

/**
 * Gives the paths that it moved, or nothing if it left the layer as it was. `realPath` says which real state each
 * stood for: that release took no notice of a backend's `path`.
 */
export async function adoptStates(root: string, realPath: (name: string) => string): Promise<string[] | undefined> {
  if (!readMade(root)) return undefined;
  try {
    return await exclusively(root, () => moveIn(root, realPath));
  } catch (error) {
    // A folder that cannot be written can still be planned.
    if (["EACCES", "EPERM", "EROFS"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

function moveIn(root: string, realPath: (name: string) => string): string[] {
  const record = parseRecord(readStored(root, RECORD));
  const changes: Changes = new Map();
  const moved: string[] = [];
  for (const [path, hash] of readMade(root) ?? []) {
    const place = join(root, path);
    if (!isPlainlyInside(root, path) || fingerprint(place) !== hash) continue;
    const content = fs.readFileSync(place);
    const covered = realPath(path);
    const present = record.files.has(covered) ? readStored(root, storedPath(covered)) : undefined;
    // The layer has this very state if an earlier move was cut off. With another one, neither may be lost.
    if (present && digest(present) !== hash) continue;
    record.files.set(covered, { real: null, isState: true });
    changes.set(storedPath(covered), content);
    moved.push(path);
  }
  record.revision += 1;
  if (readStored(root, CLOUD)) record.cloud ??= {};
  commit(root, changes.set(RECORD, printRecord(record)));

  for (const path of moved) {
    fs.rmSync(join(root, path));
    // To OpenTofu, a folder there is a workspace.
    const workspace = dirname(join(root, path));
    if (basename(dirname(workspace)) === "terraform.tfstate.d") [workspace, dirname(workspace)].forEach(removeIfEmpty);
  }
  fs.rmSync(join(root, HOME, MADE), { force: true });
  return moved;
}

/** That release recorded real paths, so one that leads through a link or out of the folder is not its own. */
function isPlainlyInside(root: string, path: string): boolean {
  const place = join(root, path);
  const isClean = path.split(/[/\\]/).every((name) => !["", ".", ".."].includes(name));
  return isClean && !isPrivate(path) && fs.existsSync(place) && fs.realpathSync.native(place) === place;
}

/** A list that cannot be read vouches for nothing. */
function readMade(root: string): [path: string, hash: unknown][] | undefined {
  try {
    const { version, states } = JSON.parse(readStored(root, MADE)?.toString() ?? "");
    return version === 1 ? Object.entries(states) : undefined;
  } catch {
    return undefined;
  }
}
