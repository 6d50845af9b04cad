// What is kept of each lesson and example: whether it was solved, and the learner's edits.
//
// Invariants: every later release reads version 1. A record of a later version is never overwritten. Each piece has
// a key of its own, so two tabs on different lessons do not undo each other.

/** What is stored for one piece. */
export interface Saved {
  solved?: boolean;
  /** A scenario, in its notation. Absent while the piece is as it starts. */
  work?: string;
  /** Whether that work comes from the given solution. */
  copied?: boolean;
}

type Shelf = Pick<Storage, "getItem" | "setItem" | "removeItem">;

const VERSION = 1;

/** Reads and writes `localStorage`. It never throws: what cannot be stored is kept in memory. */
export class Progress {
  readonly #prefix: string;
  readonly #shelf: () => Shelf;
  /** What the browser refused to store, which then lasts until the page closes. */
  readonly #unsaved = new Map<string, Saved>();

  /** The shelf is asked for on each use, since even naming `localStorage` throws where it is blocked. */
  constructor(area: "learn" | "examples" | "errors" | `course/${string}`, shelf: () => Shelf = () => localStorage) {
    this.#prefix = `planpad/${area}/`;
    this.#shelf = shelf;
  }

  read(slug: string): Saved {
    const { version, solved, work, copied } = this.#record(slug);
    const edits = typeof work === "string" && { work, ...(copied === true && { copied }) };
    const stored = version === VERSION ? { solved: solved === true, ...edits } : {};
    return this.#unsaved.get(slug) ?? stored;
  }

  /** Gives whether it will outlast the page. */
  update(slug: string, change: Saved): boolean {
    const saved = { ...this.read(slug), ...change };
    this.#unsaved.set(slug, saved);
    if (Number(this.#record(slug).version) > VERSION) return false;
    try {
      this.#shelf().setItem(this.#prefix + slug, JSON.stringify({ version: VERSION, ...saved }));
    } catch {
      return false;
    }
    this.#unsaved.delete(slug);
    return true;
  }

  /** Forgets the tick and the edits. */
  clear(slug: string): void {
    this.#unsaved.delete(slug);
    if (this.#record(slug).version === VERSION) this.#shelf().removeItem(this.#prefix + slug);
  }

  #record(slug: string): Record<string, unknown> {
    try {
      return { ...JSON.parse(this.#shelf().getItem(this.#prefix + slug) ?? "{}") };
    } catch {
      return {};
    }
  }
}
