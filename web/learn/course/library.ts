// The courses that a visitor has opened, kept in `localStorage` so that their addresses and progress last.
//
// Invariants: every later release reads version 1. A course replaces a stored one only if it is an edition of it.
import { type CourseFiles, readCourse } from "../../../wasm/js/course/course.js";
import { anchorOf } from "../../ui/anchor.js";

/** What the list of courses shows. */
export interface Listed {
  id: string;
  title: string;
}

/** The id of the course that an author is trying out. It is never listed. */
export const DRAFT = "_draft";

const PREFIX = "planpad/courses/";
const VERSION = 1;

/** It never throws because of the storage: what cannot be stored lasts until the page closes. */
export class Library {
  readonly #shelf: () => Storage;
  readonly #unsaved = new Map<string, string>();

  constructor(shelf: () => Storage = () => localStorage) {
    this.#shelf = shelf;
  }

  /** Gives the course's id, which comes from its title. Throws a `PieceError` if it cannot be read. */
  keep(files: CourseFiles, id?: string): string {
    const { title, lessons } = readCourse(files);
    const names = new Set(lessons.map(({ slug }) => slug));
    const isFree = (candidate: string) => {
      const { version = VERSION, slugs } = this.#record(candidate);
      return version === VERSION && (!Array.isArray(slugs) || slugs.some((slug) => names.has(slug)));
    };
    const stem = anchorOf(title).replaceAll("_", "-").slice(0, 60) || "course";
    let chosen = id ?? stem;
    for (let number = 2; !id && !isFree(chosen); number++) chosen = `${stem}-${number}`;
    const text = JSON.stringify({ version: VERSION, title, slugs: [...names], files });
    try {
      this.#shelf().setItem(PREFIX + chosen, text);
      this.#unsaved.delete(chosen);
    } catch {
      this.#unsaved.set(chosen, text);
    }
    return chosen;
  }

  /** Undefined if this browser does not have it. */
  filesOf(id: string): CourseFiles | undefined {
    const { version, files } = this.#record(id);
    const isWhole = files instanceof Object && Object.values(files).every((text) => typeof text === "string");
    return version === VERSION && isWhole ? (files as CourseFiles) : undefined;
  }

  /** Whether it will outlast the page. */
  isSaved(id: string): boolean {
    return !this.#unsaved.has(id);
  }

  list(): Listed[] {
    const ids = new Set([...this.#unsaved.keys(), ...this.#storedIds()]);
    ids.delete(DRAFT);
    return [...ids].sort().map((id) => ({ id, title: String(this.#record(id).title ?? id) }));
  }

  remove(id: string): void {
    this.#unsaved.delete(id);
    if (this.#storedIds().includes(id)) this.#shelf().removeItem(PREFIX + id);
  }

  #storedIds(): string[] {
    try {
      const shelf = this.#shelf();
      const keys = Array.from({ length: shelf.length }, (_, at) => shelf.key(at) ?? "");
      return keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
    } catch {
      return [];
    }
  }

  #record(id: string): Record<string, unknown> {
    try {
      return { ...JSON.parse(this.#unsaved.get(id) ?? this.#shelf().getItem(PREFIX + id) ?? "{}") };
    } catch {
      return {};
    }
  }
}

/** The page's own. */
export const library = new Library();
