// Workspace paths: relative, with `/` between names. A folder exists only as the start of some file's path.
import { MODULES_FOLDER } from "../../wasm/js/download/pins.js";
import { fileKind, isBookkeeping } from "../../wasm/js/file-kind.js";

export { isBookkeeping };

/** Without a final `/`, and empty for a file at the top. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** Each folder that holds the path, from the outermost. */
export function foldersAround(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** The last part of the path, with its extension. */
export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The last two names of a deep folder, for where there is little room. */
export function shortened(folder: string): string {
  const names = folder.split("/");
  return names.length > 2 ? `…/${names.slice(-2).join("/")}` : folder;
}

/** Whether `path` is `target` or lies under it. */
export function isWithin(path: string, target: string): boolean {
  return path.startsWith(target) && (path.length === target.length || path[target.length] === "/");
}

/** Whether a module would load it, as it does a `.tf` file. A variables or test file does not count. */
export function isConfiguration(path: string): boolean {
  return fileKind(path) === "configuration";
}

/** Whether the page renders it, as it does a `README.md`. */
export function isMarkdown(path: string): boolean {
  return /\.(md|markdown)$/i.test(path);
}

/** Whether it is where `init` puts remote modules. */
export function isDownloaded(path: string): boolean {
  return `/${path}`.includes(`/${MODULES_FOLDER}/`);
}

/** Whether Planpad or a command keeps it beside the user's own files: a state, the cloud, pins or stand-ins. */
export function isAside(path: string): boolean {
  return isBookkeeping(path) || /(^|\/)\.(planpad\/|terraform\/[^/]+$)/.test(path);
}

/** Whether `tofu test` would take it for a test file, going by its name. */
export function isTest(path: string): boolean {
  return fileKind(path) === "test";
}

const collator = new Intl.Collator("en", { numeric: true });

/** The order of a file tree, with a folder's own files before its subfolders. */
export function comparePaths(a: string, b: string): number {
  const [left, right] = [a.split("/"), b.split("/")];
  for (const [i, name] of left.entries()) {
    const other = right[i] ?? "";
    const foldersLast = Number(i < left.length - 1) - Number(i < right.length - 1);
    if (foldersLast) return foldersLast;
    if (name !== other) return collator.compare(name, other) || (name < other ? -1 : 1);
  }
  return 0;
}

/** Why `path` cannot join `existing`, if it cannot. */
export function pathProblem(path: string, existing: readonly string[] = []): string | undefined {
  const names = path.split("/");
  if (!path) return "Type a name.";
  if (path.length > 1024) return "A path can be at most 1,024 characters long.";
  if (path.includes("\\")) return "Separate folders with `/`.";
  if (/\p{Cc}/u.test(path)) return "A name cannot hold control characters.";
  if (path.endsWith("/")) return "End the path with a name. A folder exists once it holds a file.";
  if (names.some((name) => ["", ".", ".."].includes(name))) {
    return "Give a path inside the workspace, such as `modules/net/main.tf`.";
  }
  const clash = existing.find((other) => isWithin(other, path) || isWithin(path, other));
  if (clash === undefined) return undefined;
  return clash.length < path.length ? `\`${clash}\` is a file, not a folder.` : `\`${path}\` already exists.`;
}
