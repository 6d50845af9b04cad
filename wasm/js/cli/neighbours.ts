// Finds what has been applied in the other root modules of a project: their objects, and their states for
// `terraform_remote_state`.
//
// Invariant: only pretend layers are read.

import fs from "node:fs";
import { dirname, join, posix } from "node:path";
import { CLOUD_FILE } from "../scenario/scenario.js";
import type { Content } from "../types.js";
import { Refusal } from "./command.js";
import { Layer } from "./layer/layer.js";
import { HOME } from "./layer/transaction.js";
import { workspacePath } from "./places.js";

/** How many folders are looked into, nearest to the top first. It keeps a run in a large repository quick. */
const FOLDERS = 5000;

/**
 * The pretend states of the project's other folders, and the list of those that each has stored in a backend, by paths
 * from `root`. `known` are folders that have been seen to have a layer, and `start` is where the program was started.
 */
export async function statesNear(root: string, start: string, known: string[]): Promise<Map<string, Content | null>> {
  const found = new Map<string, Content | null>();
  for (const folder of new Set([...known, ...layeredFolders(root, topOf(root, start) ?? dirname(root))])) {
    const layer = await soundLayer(join(root, folder));
    for (const path of layer?.states ?? []) found.set(posix.join(folder, path), layer?.contents.get(path) ?? null);
    const listed = storedStates(layer?.contents.get(CLOUD_FILE));
    if (listed) found.set(posix.join(folder, CLOUD_FILE), listed);
  }
  return found;
}

/** The layers of the project's other roots. Folders that merely lie side by side are no project. */
export async function layersNear(root: string, start: string): Promise<Layer[]> {
  const top = topOf(root, start);
  const layers = [];
  for (const folder of top ? layeredFolders(root, top) : []) layers.push(await soundLayer(join(root, folder)));
  return layers.filter((layer) => layer !== undefined);
}

/** That folder's own commands report a damaged layer. */
function soundLayer(folder: string): Promise<Layer | undefined> {
  return Layer.open(folder).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    return undefined;
  });
}

/** The top of the Git repository, or else where `-chdir` started from. */
function topOf(root: string, start: string): string | undefined {
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) {
    if (fs.existsSync(join(folder, ".git"))) return folder;
  }
  return start !== root && !workspacePath(start, root).startsWith("..") ? start : undefined;
}

function layeredFolders(root: string, top: string): string[] {
  const [queue, layered] = [[top], [] as string[]];
  for (const folder of queue) {
    const names = foldersIn(folder);
    if (folder !== root && names.includes(HOME)) layered.push(workspacePath(root, folder));
    const inner = names.filter((name) => !name.startsWith(".") && name !== "node_modules");
    queue.push(...inner.slice(0, Math.max(0, FOLDERS - queue.length)).map((name) => join(folder, name)));
  }
  return layered;
}

function foldersIn(folder: string): string[] {
  try {
    const entries = fs.readdirSync(folder, { withFileTypes: true });
    return entries.flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])).sort();
  } catch {
    return [];
  }
}

/** A cloud file with nothing but its `states`, if it has any. */
function storedStates(cloud: Content | null | undefined): string | undefined {
  try {
    const { version, states } = JSON.parse(String(cloud));
    return states && JSON.stringify({ version, states });
  } catch {
    return undefined;
  }
}
