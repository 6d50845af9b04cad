// Reads a real folder, which may hold far more than the engine takes.
//
// The configuration and a fair amount of other files are read at once. Of the rest, the engine is told the names, or
// the folders that were not even listed, and it asks for what it turns out to need.
//
// Invariant: what is read at once decides only how often the engine must ask, and never its answer.
import fs from "node:fs";
import { posix, resolve } from "node:path";
import { contentOf } from "../content.js";
import { fileKind } from "../file-kind.js";
import { looksLikeSchema, MAX_WORKSPACE_BYTES, MAX_WORKSPACE_FILES, SCHEMA_HEAD_BYTES } from "../scenario/scenario.js";
import type { Session } from "../session.js";
import type { Content } from "../types.js";
import { messageOf, type NamedPaths } from "./command.js";
import type { Layer } from "./layer/layer.js";
import { isPrivate } from "./layer/record.js";
import { HOME } from "./layer/transaction.js";
import { CHOICE, DEFAULT_STATE, MANIFEST, modulesIn, type Places, workspacePath } from "./places.js";

interface Room {
  files: number;
  bytes: number;
}

/** For files that may never be needed. */
const SPECULATIVE: Room = { files: 5000, bytes: 16 << 20 };
/** For files like one that was needed. A loop over them could otherwise ask for one at a time. */
const LIKELY: Room = { files: MAX_WORKSPACE_FILES * 0.75, bytes: MAX_WORKSPACE_BYTES / 2 };
const NEEDED: Room = { files: MAX_WORKSPACE_FILES, bytes: MAX_WORKSPACE_BYTES };
/** How many names one search lists unasked, which keeps a run in a home folder quick. */
const SEARCH_ENTRIES = 20_000;
const MAX_ENTRIES = 300_000;

/** Version control, and other root modules' downloads. */
const CLUTTER = /(^|\/)\.(git|hg|svn)$|\/\.terraform$|^\.terraform\/(?!modules(\/|$))/;

/** What is known about a folder so far: the files that were read, and the names of those that were not. */
export class Reader {
  /** By path from the folder. That of a file beside the folder starts with `../`. */
  readonly files = new Map<string, Content>();
  /** The sizes of the files that are known to exist, and have not been read. */
  readonly unread = new Map<string, number>();
  /** Whether all files at and below a path are known by name. The nearest entry above a path decides. */
  readonly listed = new Map<string, boolean>();
  /** Why a file could not be read, or a folder listed. */
  readonly problems = new Map<string, string>();
  /** The files that start as the output of `providers schema -json` does, and could not be read. */
  readonly schemas: string[] = [];
  /** Other folders that have a pretend layer. */
  readonly layered: string[] = [];
  readonly #root: string;
  readonly #places: Places;
  readonly #modules = new Set<string>();
  /** Where other files are looked for. */
  readonly #starts = new Set(["."]);
  /** Those in the configuration and its variables. */
  readonly #words = new Set<string>();
  /** What the layer takes of a workspace. Files that are only guessed to be needed must not crowd it out. */
  readonly #layerSize: Room;
  #bytes = 0;

  /** `named` are the paths on the command line. */
  static async open(
    { engine, root }: { engine: Session; root: string },
    places: Places,
    named: NamedPaths,
    layer: Layer | undefined,
  ): Promise<Reader> {
    const reader = new Reader(root, places, layer);
    const isReal = (path: string) => !layer?.states.includes(path);
    // Only a plain file is looked at before it is replaced. Reading a pipe such as `/dev/stdout` would never end.
    for (const path of named.outputs.filter(isReal)) reader.add(path);
    await reader.#addEssentials(engine, named.inputs.filter(isReal));
    const found = reader.#search([...reader.#starts]).filter(isReal);
    for (const path of reader.#likeliestFirst(found)) reader.#read(path, SPECULATIVE);
    for (const path of found) reader.#addIfDeclaring(path);
    return reader;
  }

  private constructor(root: string, places: Places, layer: Layer | undefined) {
    this.#root = root;
    this.#places = places;
    const pretend = [...(layer?.contents.values() ?? [])].filter((content) => content !== null);
    const bytes = pretend.reduce((sum, content) => sum + Buffer.byteLength(content), 0);
    this.#layerSize = { files: pretend.length, bytes };
  }

  /** Whether the configuration holds the name of this file, or of a folder above it. */
  mentions(path: string): boolean {
    return path.split("/").some((name) => name !== ".." && this.#words.has(name));
  }

  /** Whether there is a file at `path`, which is then known by name. */
  note(path: string): boolean {
    const stat = this.#stat(path);
    if (stat?.isFile() && !this.files.has(path)) this.unread.set(path, stat.size);
    return stat?.isFile() ?? false;
  }

  /** Reads the file at `path`, if there is one. */
  add(path: string): void {
    if (this.note(path)) this.#read(path, NEEDED);
  }

  /** Notes the state of each workspace. One that is only a folder so far gets an empty state, as in the engine. */
  addWorkspaces(folder: string): void {
    for (const name of this.#names(folder) ?? []) {
      const state = posix.join(folder, name, DEFAULT_STATE);
      if (this.note(state)) this.#read(state, SPECULATIVE);
      else if (name !== HOME && this.#stat(posix.dirname(state))?.isDirectory()) this.files.set(state, "");
    }
  }

  /** For a file that is gone since it was read. */
  forget(path: string): void {
    this.files.delete(path);
    this.unread.delete(path);
  }

  /** Reads or lists what the engine asked for. False if nothing came of it. */
  fetch(paths: readonly string[]): boolean {
    const fresh = paths.filter((path) => !this.problems.has(path) && !this.files.has(path));
    const unknown = fresh.filter((path) => !this.unread.has(path) && !this.listed.get(path));
    const wanted = fresh.filter((path) => this.unread.has(path));
    for (const path of wanted) this.#read(path, NEEDED);

    const kindOf = (path: string) => `${posix.dirname(path)}/*${posix.extname(path)}`;
    const kinds = new Set(wanted.map(kindOf));
    for (const path of this.unread.keys()) if (kinds.has(kindOf(path))) this.#read(path, LIKELY);
    for (const path of this.#search(unknown)) if (isParsed(path) || unknown.includes(path)) this.#read(path, LIKELY);
    return wanted.length + unknown.length > 0;
  }

  async #addEssentials(engine: Session, named: readonly string[]): Promise<void> {
    const manifest = this.#places.realPath(MANIFEST);
    this.add(this.#places.realPath(CHOICE));
    this.add(manifest);
    let folders = ["."];
    for (const path of ["tests", ...named]) {
      const stat = this.#stat(path);
      if (stat?.isDirectory()) folders.push(path);
      else if (stat && named.includes(path)) {
        // It need not be a plain file: a shell's `<(...)` gives a pipe.
        this.unread.set(path, stat.size);
        this.#read(path, NEEDED);
      }
    }
    for (const { Dir } of modulesIn(this.files.get(manifest))) {
      folders.push(workspacePath(this.#root, Dir.replaceAll("\\", "/")));
    }
    while (folders.length) {
      const texts = folders.flatMap((folder) => this.#addModule(folder));
      const { modules, beside } = await engine.ask(["commands.leads", texts]);
      for (const path of beside) this.#starts.add(path);
      folders = modules;
    }
  }

  /** Gives the files that it read, with their texts. */
  #addModule(folder: string): [path: string, text: string][] {
    if (this.#modules.has(folder) || this.#modules.size > SPECULATIVE.files) return [];
    this.#modules.add(folder);
    this.#starts.add(folder);
    return (this.#names(folder) ?? []).filter(isParsed).map((name) => {
      const path = posix.join(folder, name);
      this.add(path);
      const text = Buffer.from(this.files.get(path) ?? "").toString();
      for (const word of text.split(/[^\p{L}\p{N}_.@+-]+/u)) this.#words.add(word);
      return [path, text];
    });
  }

  /** No configuration refers to a schema or a mock file by name, so the engine would never ask for one. */
  #addIfDeclaring(path: string): void {
    if (!this.unread.has(path) || path.startsWith(".terraform/")) return;
    const isSchema = path.endsWith(".json") && looksLikeSchema(path, this.#head(path));
    if (isSchema || fileKind(path) === "mock") this.#read(path, NEEDED);
    if (isSchema && this.unread.has(path)) this.schemas.push(path);
  }

  /** Leaves out what is unlikely to be needed. */
  #likeliestFirst(paths: string[]): string[] {
    const rank = (path: string) => (this.#words.has(posix.basename(path)) ? 0 : this.mentions(path) ? 1 : 2);
    const likely = paths.filter((path) => !path.includes("node_modules/") && !this.#isClutter(path));
    const ranked = likely.map((path) => ({ path, rank: rank(path), size: this.unread.get(path) ?? 0 }));
    return ranked.sort((a, b) => a.rank - b.rank || a.size - b.size).map(({ path }) => path);
  }

  /** Lists `starts`, and below them as much as is quick, nearest first. Gives the files that it found. */
  #search(starts: readonly string[]): string[] {
    const found: string[] = [];
    const seen = new Set<string>();
    const queue = starts.map((path) => ({ path, above: [] as string[] }));
    // What is in `node_modules` is listed last, so that it cannot use up the limit before other folders.
    const last: typeof queue = [];
    for (const entries of [queue, last]) {
      for (const { path, above } of entries) {
        const isStart = above.length === 0;
        if (seen.has(path) || (!isStart && this.listed.get(path))) continue;
        seen.add(path);
        if (isStart) this.listed.set(path, true);
        const stat = this.#isHidden(path) ? undefined : this.#stat(path);
        if (stat?.isFile() && !this.files.has(path)) {
          this.unread.set(path, stat.size);
          found.push(path);
        }
        if (!stat?.isDirectory()) continue;
        // A link can lead back to a folder above it.
        const real = fs.realpathSync(resolve(this.#root, path));
        if (above.includes(real) || (real === this.#root && path !== ".")) continue;
        const names = isStart || !this.#isClutter(path) ? this.#names(path) : undefined;
        const isFull = this.unread.size + queue.length + (names?.length ?? 0) > MAX_ENTRIES;
        if (isFull) this.problems.set(path, `Planpad lists at most ${MAX_ENTRIES.toLocaleString("en")} files.`);
        if (!names || isFull || (!isStart && queue.length + last.length + names.length > SEARCH_ENTRIES)) {
          this.listed.set(path, false);
          continue;
        }
        if (this.listed.has(path)) this.listed.set(path, true);
        if (path !== "." && names.includes(HOME)) this.layered.push(path);
        for (const name of names) {
          (name === "node_modules" ? last : entries).push({ path: posix.join(path, name), above: [...above, real] });
        }
      }
    }
    return found;
  }

  /** What is not looked into unless the engine asks. */
  #isClutter(path: string): boolean {
    return CLUTTER.test(path) || path === posix.join(this.#places.data, "providers");
  }

  /** What no command sees: the storage of this folder's layer, and other folders' layers. */
  #isHidden(path: string): boolean {
    return isPrivate(path) || path.endsWith(`/${HOME}`);
  }

  /** A file that does not fit, or cannot be read, stays unread. */
  #read(path: string, room: Room): void {
    const size = this.unread.get(path);
    if (size === undefined) return;
    const fits = ({ files, bytes }: Room, taken: Room = { files: 0, bytes: 0 }) =>
      taken.files + this.files.size < files && taken.bytes + this.#bytes + size <= bytes;
    if (room !== NEEDED && !fits(LIKELY, this.#layerSize)) return;
    if (!fits(room)) {
      const most = `${room.bytes >> 20} MB and ${room.files.toLocaleString("en")} files`;
      if (room === NEEDED) this.problems.set(path, `It does not fit in a workspace, which holds ${most}.`);
      return;
    }
    try {
      const bytes = fs.readFileSync(resolve(this.#root, path));
      this.#bytes += bytes.length;
      this.files.set(path, contentOf(bytes));
      this.unread.delete(path);
    } catch (error) {
      this.problems.set(path, `It could not be read: ${messageOf(error)}.`);
    }
  }

  #head(path: string): Uint8Array {
    const head = Buffer.alloc(SCHEMA_HEAD_BYTES);
    try {
      const file = fs.openSync(resolve(this.#root, path), "r");
      try {
        return head.subarray(0, fs.readSync(file, head));
      } finally {
        fs.closeSync(file);
      }
    } catch {
      return head;
    }
  }

  /** Undefined if there is no such folder, or it cannot be listed. */
  #names(folder: string): string[] | undefined {
    try {
      return fs.readdirSync(resolve(this.#root, folder)).sort();
    } catch (error) {
      if (this.#stat(folder)?.isDirectory()) this.problems.set(folder, `It could not be listed: ${messageOf(error)}.`);
      return undefined;
    }
  }

  /** Undefined also for a link that leads nowhere. */
  #stat(path: string): fs.Stats | undefined {
    try {
      return fs.statSync(resolve(this.#root, path));
    } catch {
      return undefined;
    }
  }
}

/** Whether loading a module reads it. */
function isParsed(path: string): boolean {
  const kind = fileKind(path);
  return kind === "configuration" || kind === "variables" || kind === "test";
}
