// Saves one workspace for as long as it is open in this tab.
//
// Invariant: a saver writes only under an id that it made itself. So no tab can overwrite another's work, nor a record
// that is damaged or newer, and a write needs no read before it. The record that the work came from is removed once
// this one is safe, unless another tab has it open or has saved it again.
import { signal } from "@preact/signals";
import { isBookkeeping, isConfiguration } from "../../files/paths.js";
import type { Work } from "../../store/load.js";
import { firstToShow } from "../../store/workspace.js";
import { Packer, type Summary, VERSION } from "./format.js";
import type { Shelf } from "./shelf.js";
import { hold, isOpenElsewhere, newId } from "./tabs.js";
import { titleOf } from "./title.js";

/** The saved record that the work was opened from, as it was then. */
export interface Origin {
  id: string;
  revision: number;
  /** When it was last edited. */
  updated: number;
}

/** Writes only the parts that changed. A write never throws: it sets `failure`. */
export class Saver {
  readonly id = newId();
  readonly origin: Origin | undefined;
  readonly fromLink: boolean;
  /** What stopped the latest write. */
  readonly failure = signal<unknown>(undefined);
  /** Whether the origin was kept for another tab, which makes this a copy. */
  readonly forked = signal(false);

  readonly #shelf: Pick<Shelf, "write" | "remove">;
  readonly #packer = new Packer();
  readonly #releases: (() => void)[];
  /** The parts that are known to be there. */
  readonly #stored = new Set<number>();
  /** The parts that may be there: a write of them has started. */
  readonly #sent = new Set<number>();
  readonly #writes = new Set<Promise<void>>();
  #work: Work | undefined;
  #waiting = false;
  #revision = 0;
  #exists = false;
  #updated: number;

  constructor(shelf: Pick<Shelf, "write" | "remove">, fromLink: boolean, origin?: Origin) {
    this.#shelf = shelf;
    this.fromLink = fromLink;
    this.origin = origin;
    this.#updated = origin?.updated ?? Date.now();
    this.#releases = this.ids.map(hold);
  }

  /** Where to look for this work after a reload, in order. */
  get ids(): string[] {
    return this.origin && !this.#exists ? [this.id, this.origin.id] : [this.id];
  }

  /** The latest that it was asked to save. */
  get work(): Work | undefined {
    return this.#work;
  }

  /**
   * One write runs and one waits, so fast typing builds no backlog. Only an edit makes this the latest work: a look
   * around in a forgotten tab must not put its old text ahead of what another tab has saved.
   */
  save(work: Work, isEdit = true): void {
    if (isEdit) this.#updated = Date.now();
    this.#work = work;
    this.#waiting = true;
    if (!this.#writes.size) this.flush();
  }

  /** Starts the write that waits, or the one that failed, at once. */
  flush(): void {
    if (!this.#work || !(this.#waiting || this.failure.peek())) return;
    this.#waiting = false;
    const write = this.#write(this.#work).then(() => {
      this.#writes.delete(write);
      if (this.#waiting && !this.#writes.size) this.flush();
    });
    this.#writes.add(write);
  }

  /** For work that is being deleted: nothing more is written, and nothing counts as lost. */
  discard(): void {
    this.#work = undefined;
  }

  async settled(): Promise<void> {
    while (this.#writes.size) await Promise.all(this.#writes);
  }

  async close(): Promise<void> {
    this.flush();
    await this.settled();
    for (const release of this.#releases) release();
  }

  async #write(work: Work): Promise<void> {
    try {
      const parts = this.#packer.pack(work);
      const put = new Map<number, unknown>();
      for (const [number, part] of parts) if (!this.#stored.has(number)) put.set(number, part());
      const remove = [...this.#sent].filter((number) => !parts.has(number));
      for (const number of put.keys()) this.#sent.add(number);
      const existed = await this.#shelf.write(this.id, { summary: this.#summary(work), put, remove });

      // A number that falls out of use never comes back, so these sets cannot be behind a later write.
      // Part 0 is never counted as stored, because it changes with every save.
      for (const number of put.keys()) if (number) this.#stored.add(number);
      for (const number of remove) for (const set of [this.#stored, this.#sent]) set.delete(number);
      if (!existed && put.size < parts.size) {
        // Somebody cleared the site's data, and the parts that were left out went with it.
        this.#stored.clear();
        this.#waiting = true;
      }
      this.failure.value = undefined;
      if (!this.#exists) await this.#replaceOrigin();
    } catch (error) {
      this.failure.value = error ?? "unknown";
    }
  }

  async #replaceOrigin(): Promise<void> {
    this.#exists = true;
    if (!this.origin) return;
    const { id, revision } = this.origin;
    if (await isOpenElsewhere(id)) this.forked.value = true;
    else await this.#shelf.remove(id, revision).catch(() => undefined);
    this.#releases.pop()?.();
  }

  #summary({ history }: Work): Summary {
    const paths = [...history.current.files.keys()].filter((path) => !isBookkeeping(path));
    const first = firstToShow(paths.some(isConfiguration) ? paths.filter(isConfiguration) : paths);
    const content = history.current.files.get(first ?? "")?.content;
    return {
      version: VERSION,
      title: (typeof content === "string" && titleOf(content)) || first || "Empty",
      files: paths.length,
      steps: history.branches[history.branch]?.steps.length ?? 0,
      updated: this.#updated,
      revision: ++this.#revision,
      fromLink: this.fromLink,
    };
  }
}
