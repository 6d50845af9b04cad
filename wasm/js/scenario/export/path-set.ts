// Which paths an export may write to a disk.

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

/** Whether the path could name something outside the folder that it is read in, on any system. */
export function leavesFolder(path: string): boolean {
  // Windows drops spaces and dots from the end of a name.
  return /^([/\\~]|[a-z]:)/i.test(path) || path.split(/[/\\]/).some((name) => /^\.[. ]+$/.test(name));
}

/** Whether a file of this path can be unpacked, stays inside its folder and makes no tool run anything. */
function isPortable(path: string): boolean {
  const usable = (name: string) => !/^(\.?|\.git[. ]*)$/i.test(name) && new TextEncoder().encode(name).length < 256;
  return !leavesFolder(`./${path}`) && !/^[a-z]:|[\\\p{Cc}\p{Cs}]/iu.test(path) && path.split("/").every(usable);
}

function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
