// Reads picked files, folders and zips, within the limits.
//
// Invariant: sizes are checked before anything is read, and a refusal leaves the workspace as it was.
import type { Content } from "../../wasm/js/types.js";
import type { WorkspaceFile } from "../store/workspace.js";
import { decodeFile } from "./decode.js";
import { folderOf, pathProblem } from "./paths.js";

export const MAX_FILE_BYTES = 4 << 20;
const MAX_WORKSPACE_BYTES = 16 << 20;
export const MAX_FILES = 5000;

export interface Picked {
  /** With the name of the picked folder first, if there is one. */
  path: string;
  blob: Blob;
}

/** A file that has not been read yet. `read` gives at most `size` bytes. */
export interface Unread {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
}

export interface Intake {
  files: Map<string, WorkspaceFile>;
  /** One folder or one zip: a whole project rather than additions to one. */
  whole: boolean;
  /** What was left out that the user may miss, each with its reason. */
  skipped: string[];
}

/** Version control, provider binaries and desktop litter. `.terraform/modules` is wanted: it holds remote modules. */
export function isClutter(path: string): boolean {
  return /(^|\/)(\.git|\.terraform\/(providers|plugins)|__MACOSX|\.DS_Store)(\/|$)/.test(path);
}

export async function readPicked(picked: Picked[]): Promise<Intake> {
  // A zip beside other files is data, such as a function's code.
  const zip = picked.length === 1 ? picked.find(({ path }) => /^[^/]*\.zip$/i.test(path)) : undefined;
  const all = zip ? await (await import("./zip.js")).listZip(zip.blob) : picked.map(unread);

  const skipped: string[] = [];
  const wanted = all.filter(({ path, size }) => {
    if (isClutter(path)) return false;
    const reason = pathProblem(path) ? "not a usable path" : size > MAX_FILE_BYTES && "over 4 MB";
    if (reason) skipped.push(`\`${path}\` (${reason})`);
    return !reason;
  });
  checkSizes(wanted.map(({ size }) => size));

  const wrapper = wrappingFolder(wanted.map(({ path }) => path));
  const files = new Map<string, WorkspaceFile>();
  for (const { path, read } of wanted) {
    const inner = path.slice(wrapper.length);
    if (files.has(inner)) skipped.push(`a second \`${inner}\``);
    else files.set(inner, decodeFile(inner, await read()));
  }
  return { files, whole: Boolean(zip || wrapper), skipped };
}

/** Throws unless a workspace can hold all of this. */
export function checkRoom(contents: Content[]): void {
  const encoder = new TextEncoder();
  checkSizes(contents.map((content) => (typeof content === "string" ? encoder.encode(content) : content).length));
}

function checkSizes(sizes: number[]): void {
  if (sizes.length > MAX_FILES) throw new Error("a workspace holds at most 5,000 files");
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total > MAX_WORKSPACE_BYTES) {
    throw new Error(`that makes ${Math.ceil(total / 2 ** 20)} MB, and a workspace holds at most 16 MB`);
  }
}

function unread({ path, blob }: Picked): Unread {
  return { path, size: blob.size, read: async () => new Uint8Array(await blob.arrayBuffer()) };
}

/** The folders that hold every path, with a final `/`. Without them, the root module is at the top. */
function wrappingFolder(paths: string[]): string {
  let folder = folderOf(paths[0] ?? "");
  while (folder && !paths.every((path) => path.startsWith(`${folder}/`))) folder = folderOf(folder);
  return folder && `${folder}/`;
}
