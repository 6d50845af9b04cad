// The user's files, and which one is open.
//
// Invariant: no operation drops content without offering to bring it back.
import type { EditorState } from "@codemirror/state";
import { batch, computed, signal } from "@preact/signals";
import { MODULES_FOLDER, PINS_FILE, pinnedFolders } from "../../wasm/js/download/pins.js";
import type { Content } from "../../wasm/js/types.js";
import { changesBetween, type Files } from "../files/contents.js";
import {
  comparePaths,
  folderOf,
  isAside,
  isConfiguration,
  isDownloaded,
  isWithin,
  nameOf,
  pathProblem,
} from "../files/paths.js";
import { count } from "../words.js";
import type { Notices } from "./notices.js";

/** It never changes in place, so the timeline can share it. */
export interface WorkspaceFile {
  readonly content: Content;
  /** Selection and undo history, once the file has been shown. It travels with the file through renames and undo. */
  readonly editor?: EditorState;
  /** In saved work whose file was converted when it was opened: how it differs from the original. */
  readonly note?: { summary: string; detail: string };
}

export const PINNED = "A downloaded module is read-only.";

/** Undefined removes a file. */
export type Changes = ReadonlyMap<string, WorkspaceFile | undefined>;

/** Every edit goes through `change`, which keeps `files`, `contents` and `active` consistent. */
export class Workspace {
  readonly files = signal<ReadonlyMap<string, WorkspaceFile>>(new Map());
  /** The path in the editor. Undefined only when there are no files. */
  readonly active = signal<string | undefined>(undefined);
  /** What the engine sees. Unlike `files`, it stays the same object while only a cursor moves. */
  readonly contents = signal<Files>(new Map());
  /** Set before anything is shown, for a reader who may look and ask, but change no file, state, cloud or clock. */
  readOnly = false;
  readonly paths = computed(() => {
    const joined = this.#joinedPaths.value;
    return joined ? joined.split("\0").sort(comparePaths) : [];
  });

  /** A string, so that `paths` is not sorted again on each keystroke. */
  readonly #joinedPaths = computed(() => [...this.contents.value.keys()].join("\0"));
  readonly #notices: Notices;
  #initial: Files;
  #expendable = true;

  constructor(files: Record<string, Content>, notices: Notices) {
    this.#notices = notices;
    this.change(new Map(Object.entries(files).map(([path, content]) => [path, { content }])));
    this.#initial = this.contents.value;
  }

  get edited(): boolean {
    return changesBetween(this.#initial, this.contents.value).length > 0;
  }

  /** Whether these are still the files that the page began with, which opened files may replace unasked. */
  get untouched(): boolean {
    return this.#expendable && !this.edited;
  }

  /** Whether it belongs to a downloaded module. A link holds only the module's hash, so an edit could not be shared. */
  isPinned(path: string): boolean {
    if (!isDownloaded(path)) return false;
    const pinsPath = path.slice(0, path.indexOf(MODULES_FOLDER)) + PINS_FILE;
    return pinnedFolders(pinsPath, this.contents.peek().get(pinsPath) ?? "").some((folder) => isWithin(path, folder));
  }

  /** Starts counting edits afresh, for files that came from elsewhere. */
  adopt(): void {
    this.#initial = this.contents.peek();
    this.#expendable = false;
  }

  change(changes: Changes): void {
    const files = new Map(this.files.peek());
    let contentChanged = false;
    for (const [path, file] of changes) {
      contentChanged ||= files.get(path)?.content !== file?.content;
      if (file) files.set(path, file);
      else files.delete(path);
    }
    batch(() => {
      this.files.value = files;
      if (contentChanged) this.contents.value = new Map([...files].map(([path, file]) => [path, file.content]));
      if (!files.has(this.active.peek() ?? "")) this.active.value = firstToShow(this.paths.peek());
    });
  }

  /** Makes changes that remove or overwrite files, and offers to undo them. */
  changeWithUndo(changes: Changes, message: string, verb = "Undo"): void {
    const before = this.#current(changes);
    const active = this.active.value;
    this.change(changes);
    const run = () => {
      const now = this.#current(changes);
      const editedSince = [...now].some(([path, file]) => file && file.content !== changes.get(path)?.content);
      if (editedSince) this.changeWithUndo(before, "That replaced files with newer edits.", "Bring back");
      else this.change(before);
      if (active !== undefined && before.get(active)) this.active.value = active;
    };
    this.#notices.offer(message, { title: verb, run });
  }

  /** Returns why it cannot be done, if it cannot. */
  create(path: string): string | undefined {
    if (this.isPinned(path)) return PINNED;
    const problem = this.readOnly ? "This example is read-only." : pathProblem(path, this.paths.value);
    if (problem) return problem;
    this.change(new Map([[path, { content: "" }]]));
    this.active.value = path;
    return undefined;
  }

  /** Renames or moves a file or a folder. Returns why it cannot be done, if it cannot. */
  rename(from: string, to: string): string | undefined {
    if (this.isPinned(from) || this.isPinned(to)) return PINNED;
    const moving = this.#within(from);
    const staying = this.paths.value.filter((path) => !isWithin(path, from));
    const problem = pathProblem(to, staying);
    if (problem) return problem;
    const moved = (path: string) => to + path.slice(from.length);
    const changes = new Map<string, WorkspaceFile | undefined>(moving.map((path) => [path, undefined]));
    for (const path of moving) changes.set(moved(path), this.files.value.get(path));
    const active = this.active.value;
    batch(() => {
      this.change(changes);
      if (active !== undefined && isWithin(active, from)) this.active.value = moved(active);
    });
    return undefined;
  }

  /** Deletes a file or a folder. */
  remove(target: string): void {
    if (this.isPinned(folderOf(target))) {
      this.#notices.tell(PINNED);
      return;
    }
    const paths = this.#within(target);
    const inside = this.files.value.has(target) ? "" : ` and its ${count(paths.length, "file")}`;
    this.changeWithUndo(new Map(paths.map((path) => [path, undefined])), `Deleted \`${target}\`${inside}.`);
  }

  #within(target: string): string[] {
    return this.paths.value.filter((path) => isWithin(path, target));
  }

  #current(changes: Changes): Changes {
    return new Map([...changes.keys()].map((path) => [path, this.files.value.get(path)]));
  }
}

/** The file that a reader would start from. */
export function firstToShow(paths: readonly string[]): string | undefined {
  const rank = (path: string) =>
    (isDownloaded(path) || isAside(path) ? 8 : 0) +
    (isConfiguration(path) ? 0 : 4) +
    (folderOf(path) ? 2 : 0) +
    (["main.tf", "README.md", "course.md"].includes(nameOf(path)) ? 0 : 1);
  return [...paths].sort((a, b) => rank(a) - rank(b))[0];
}
