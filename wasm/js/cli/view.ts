// Puts together what the engine sees of a folder: the real files, the layer over them, and the states and OpenTofu's
// own data under their usual names.

import type { Disk } from "../generated/types.js";
import type { Content } from "../types.js";
import { CHOICE, DEFAULT_STATE, MANIFEST, type Places, stateName, WORKSPACES } from "./places.js";
import type { Reader } from "./read.js";

/** The files of a request, and what the engine is told about those that were not read. */
export interface View {
  files: Record<string, Content>;
  disk: Disk;
}

/** Stands for the content of a file that has not been read. */
const UNREAD = Symbol();

/**
 * `covering` is the layer's content. `wanted` are real paths that must show under their own names, even if the engine
 * knows the file by another too.
 */
export function viewOf(
  reader: Reader,
  covering: Iterable<[string, Content | null]>,
  places: Places,
  wanted: ReadonlySet<string>,
): View {
  const real = new Map<string, Content | typeof UNREAD>(reader.files);
  for (const path of reader.unread.keys()) real.set(path, UNREAD);
  for (const [path, content] of covering) {
    if (content === null) real.delete(path);
    else real.set(path, content);
  }

  const seen = new Map(real);
  const listed = new Map(reader.listed);
  // A file at a usual place means nothing to OpenTofu if that place is not in use.
  for (const path of real.keys()) if (places.realPath(path) !== path) seen.delete(path);
  const workspaceStates = [...real.keys()].flatMap((path) => places.workspaceStateName(path) ?? []);
  for (const name of [DEFAULT_STATE, CHOICE, MANIFEST, ...workspaceStates]) {
    const path = places.realPath(name);
    const content = real.get(path);
    listed.set(name, true);
    if (content === undefined) continue;
    // A large state should not count twice.
    if (path !== name && !wanted.has(path) && seen.has(path)) seen.set(path, UNREAD);
    seen.set(name, name === MANIFEST && content !== UNREAD ? places.withRelativeFolders(content) : content);
  }
  if (!places.isKnown) {
    for (const name of [stateName("default"), ...workspaceStates]) seen.set(name, UNREAD);
    listed.set(WORKSPACES, false);
  } else if (places.workspaces !== WORKSPACES) {
    listed.set(WORKSPACES, true);
  }

  const held = [...seen].filter((entry): entry is [string, Content] => entry[1] !== UNREAD);
  const unread = [...seen.keys()].filter((path) => seen.get(path) === UNREAD);
  return {
    files: Object.fromEntries(held),
    disk: { unread, listed: Object.fromEntries(listed), schemas: reader.schemas },
  };
}
