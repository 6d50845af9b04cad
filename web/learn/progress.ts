// What is kept of each lesson and example: whether it was solved, and the learner's edits.
//
// Invariants: every later release reads version 1. A record of a later version is never overwritten. Each piece has
// a key of its own, so two tabs on different lessons do not undo each other.

/** What is stored for one piece. */
export interface Saved {
  solved?: boolean;
  /** A scenario, in its notation. Absent while the piece is as it starts. */
  work?: string;
}

type Shelf = Pick<Storage, "getItem" | "setItem">;

const VERSION = 1;

/** Reads and writes `localStorage`. It never throws: what cannot be stored is kept in memory. */
export class Progress {
  readonly #prefix: string;
  readonly #shelf: () => Shelf;
  /** What the browser refused to store, which then lasts until the page closes. */
  readonly #unsaved = new Map<string, Saved>();

  /** The shelf is asked for on each use, since even naming `localStorage` throws where it is blocked. */
  constructor(area: "learn" | "examples", shelf: () => Shelf = () => localStorage) {
    this.#prefix = `planpad/${area}/`;
    this.#shelf = shelf;
  }

  read(slug: string): Saved {
    const { version, solved, work } = this.#record(slug);
    const stored = version === VERSION ? { solved: solved === true, ...(typeof work === "string" && { work }) } : {};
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

  #record(slug: string): Record<string, unknown> {
    try {
      return { ...JSON.parse(this.#shelf().getItem(this.#prefix + slug) ?? "{}") };
    } catch {
      return {};
    }
  }
}
