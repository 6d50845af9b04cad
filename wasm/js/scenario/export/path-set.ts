import { isPortable } from "./shell.js";

/** The files of a folder on disk, where no path is both a file and a folder. */
export class PathSet {
  readonly #files = new Set<string>();
  /** A folder stays when its last file goes. */
  readonly #folders = new Set<string>();

  /** False if the path is not safe, or something is in its way. */
  add(path: string): boolean {
    if (!this.#canBeFile(path)) return false;
    this.#files.add(path);
    for (const folder of foldersOf(path)) this.#folders.add(folder);
    return true;
  }

  /** False if there can be no such file. One that was never added may still be there: commands write files too. */
  delete(path: string): boolean {
    this.#files.delete(path);
    return this.#canBeFile(path);
  }

  #canBeFile(path: string): boolean {
    return isPortable(path) && !this.#folders.has(path) && !foldersOf(path).some((folder) => this.#files.has(folder));
  }
}

function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
