// One root module's downloaded modules while `init` changes them: their files, `modules.json` and the pins.
//
// Invariant: it removes only files that a pin covers, so a copy that the user brought stays whole.
import type { MissingModule } from "../generated/types.js";
import type { Content, Result } from "../types.js";
import { prefixOf } from "./paths.js";
import { pinsIn } from "./pinned.js";
import { folderOf, MANIFEST_FILE, MODULES_FOLDER, PINS_FILE, type Pin, printPins } from "./pins.js";

/** An entry of `modules.json`, as the real tools write it. */
interface Entry {
  Key: string;
  Source: string;
  Version?: string;
  Dir: string;
}

/** Changes are kept apart from the files that it starts from, so that a failure can drop them all. */
export class Installed {
  pins: Pin[];
  #entries: Entry[];
  readonly #given: Record<string, Content>;
  readonly #changes = new Map<string, Content | null>();
  readonly #pinsPath: string;
  readonly #manifestPath: string;

  /** `root` is the clean folder of the root module. Damaged pins are a `DownloadError`. */
  constructor(files: Record<string, Content>, root: string) {
    this.#given = files;
    this.#pinsPath = prefixOf(root) + PINS_FILE;
    this.#manifestPath = prefixOf(root) + MANIFEST_FILE;
    const pins = files[this.#pinsPath];
    this.pins = pins === undefined ? [] : pinsIn(this.#pinsPath, pins);
    this.#entries = entriesIn(files[this.#manifestPath]);
  }

  /** What differs from the files that it started from. */
  get wrote(): Result["wrote"] {
    const changes = [...this.#changes].filter(([path, content]) => content !== (this.#given[path] ?? null));
    return Object.fromEntries(changes);
  }

  /** The workspace as it is now. */
  get files(): Record<string, Content> {
    const all = [...new Map([...Object.entries(this.#given), ...this.#changes])];
    return Object.fromEntries(all.filter((file): file is [string, Content] => file[1] !== null));
  }

  /** Those of a pin's files that are there, by their paths in the repository. */
  filesOf(pin: Pin): Map<string, Content> {
    const present = new Map<string, Content>();
    for (const file of pin.files) {
      const path = `${folderOf(this.#pinsPath, pin)}/${file}`;
      const content = this.#changes.has(path) ? this.#changes.get(path) : this.#given[path];
      if (content !== undefined && content !== null) present.set(file, content);
    }
    return present;
  }

  /** Forgets the calls that `isMeant` picks, and removes each package that no other call uses. */
  release(isMeant: (key: string) => boolean): void {
    const released = this.pins.flatMap(({ calls }) => calls.filter(isMeant));
    if (!released.length) return;
    for (const pin of this.pins) {
      pin.calls = pin.calls.filter((key) => !isMeant(key));
      if (pin.calls.length) continue;
      for (const file of pin.files) this.#changes.set(`${folderOf(this.#pinsPath, pin)}/${file}`, null);
    }
    this.pins = this.pins.filter(({ calls }) => calls.length);
    this.#entries = this.#entries.filter(({ Key }) => !released.includes(Key));
    this.#writeLists();
  }

  /** The name for a new package's folder: the call's key, as in the real tools, unless that is taken. */
  freeFolder(key: string): string {
    const paths = Object.keys(this.files);
    const isTaken = (folder: string) =>
      `${MODULES_FOLDER}/${folder}` === MANIFEST_FILE ||
      this.pins.some((pin) => pin.folder.toLowerCase() === folder.toLowerCase()) ||
      this.#entries.some(({ Dir }) => `${Dir}/`.startsWith(`${MODULES_FOLDER}/${folder}/`)) ||
      paths.some((path) => path.startsWith(`${folderOf(this.#pinsPath, { folder })}/`));
    const name = key.slice(0, 200);
    let folder = name;
    for (let count = 2; isTaken(folder); count += 1) folder = `${name}-${count}`;
    return folder;
  }

  /** Makes `pin`, with these files, the package of a call. Gives the module's folder, from the root module. */
  add({ key, source }: MissingModule, entry: string, pin: Pin, files: ReadonlyMap<string, Content>): string {
    for (const [file, content] of files) this.#changes.set(`${folderOf(this.#pinsPath, pin)}/${file}`, content);
    if (!this.pins.includes(pin)) this.pins.push(pin);
    if (!pin.calls.includes(key)) pin.calls.push(key);
    const Dir = [MODULES_FOLDER, pin.folder, ...(entry === "." ? [] : [entry])].join("/");
    const Version = pin.asked === undefined ? pin.ref : undefined;
    const at = this.#entries.findIndex(({ Key }) => Key === key);
    this.#entries[at < 0 ? this.#entries.length : at] = { Key: key, Source: source, Version, Dir };
    this.#writeLists();
    return Dir;
  }

  #writeLists(): void {
    this.#changes.set(this.#pinsPath, this.pins.length ? printPins(this.pins) : null);
    this.#changes.set(this.#manifestPath, `${JSON.stringify({ Modules: this.#entries })}\n`);
  }
}

/** As in the real tools, a list that is missing or damaged is made anew. */
function entriesIn(manifest: Content | undefined): Entry[] {
  try {
    const isEntry = (entry: Partial<Entry> | null) => typeof entry?.Key === "string" && typeof entry.Dir === "string";
    return JSON.parse(String(manifest)).Modules.filter(isEntry);
  } catch {
    return [{ Key: "", Source: "", Dir: "." }];
  }
}
