// Short messages about what an action did.
import { signal } from "@preact/signals";

/** One message, with at most one button. */
export interface Notice {
  id: number;
  /** Code stands between backticks. */
  text: string;
  action?: { title: string; run(): void };
  failed?: boolean;
  /** It is about work that is still going on. */
  busy?: boolean;
}

const SECONDS_SHOWN = 4;
/** Work that is quicker than this needs no word. */
const SLOW_MS = 400;

/** A repeated message replaces the earlier one, unless that one has an action. */
export class Notices {
  readonly shown = signal<readonly Notice[]>([]);
  #nextId = 0;

  /** Goes away by itself. */
  tell(text: string): void {
    const id = this.#add({ text });
    setTimeout(() => this.dismiss(id), SECONDS_SHOWN * 1000);
  }

  /** Stays until dismissed. Gives its id. */
  fail(text: string): number {
    return this.#add({ text, failed: true });
  }

  /** Stays until dismissed, since its action may be the only way back to some text. */
  offer(text: string, action: Notice["action"]): void {
    this.#add({ text, action });
  }

  /** Says what is going on if `work` takes a while, and offers to stop it. Undefined, at once, if the user does. */
  async during<T>(text: string, work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    const controller = new AbortController();
    const stopped = new Promise<undefined>((resolve) => {
      controller.signal.addEventListener("abort", () => resolve(undefined));
    });
    const action = { title: "Stop", run: () => controller.abort() };
    let id: number | undefined;
    const timer = setTimeout(() => (id = this.#add({ text, action, busy: true })), SLOW_MS);
    try {
      return await Promise.race([stopped, work(controller.signal)]);
    } finally {
      clearTimeout(timer);
      if (id !== undefined) this.dismiss(id);
    }
  }

  dismiss(id: number): void {
    this.shown.value = this.shown.value.filter((notice) => notice.id !== id);
  }

  /** For when other work replaces the files, on which an old action must not run. */
  clear(): void {
    this.shown.value = [];
  }

  #add(notice: Omit<Notice, "id">): number {
    const id = this.#nextId++;
    const others = this.shown.value.filter(({ text, action }) => action || text !== notice.text);
    this.shown.value = [...others, { ...notice, id }];
    return id;
  }
}
