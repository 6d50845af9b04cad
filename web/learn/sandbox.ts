// The store in which one lesson or example runs, and the saving of its edits.
//
// Invariant: it never touches the visitor's own workspace. What replaces the learner's edits offers to bring them back.

import { signal } from "@preact/signals";
import type { Piece } from "../../wasm/js/course/piece.js";
import { DEFAULT_DIALECT } from "../../wasm/js/dialect.js";
import { parseScenario } from "../../wasm/js/scenario/parse.js";
import { printScenario } from "../../wasm/js/scenario/print.js";
import { type Scenario, startingIn } from "../../wasm/js/scenario/scenario.js";
import { preferredDialect } from "../dialect/preference.js";
import { watchWork } from "../share/changes.js";
import type { Store } from "../store/index.js";
import { loadScenario, loadWork, storeFrom, type Work, workOf } from "../store/load.js";
import { scenarioOf } from "../store/scenario-of.js";
import { equip } from "../ui/equip.js";
import type { Progress } from "./progress.js";

const SAVE_AFTER_MS = 400;

/** Where some work came from. */
interface Origin {
  edited: boolean;
  copied: boolean;
}

/** Starts from the learner's saved edits, if there are any. Call `leave` when the page goes. */
export class Sandbox {
  readonly store: Store;
  /** Whether it holds work of the learner's, and not just the start or one of the piece's own variations. */
  readonly edited = signal(false);
  /** Whether the work comes from the given solution, which does not count as solving the lesson. */
  readonly copied = signal(false);
  /** Where the guide cannot stand beside the playground, whether it covers it. */
  readonly reading = signal(false);

  readonly #piece: Piece;
  readonly #progress: Progress;
  readonly #listening = new AbortController();
  #stopWatching = () => {};
  #timer: ReturnType<typeof setTimeout> | undefined;
  #warned = false;
  /** As this tab last read or wrote it. */
  #savedWork: string | undefined;

  /** `answer` is the plan of the start in the default dialect. */
  constructor(piece: Piece, progress: Progress, answer?: string) {
    this.#piece = piece;
    this.#progress = progress;
    this.#savedWork = progress.read(piece.slug).work;
    const saved = readable(this.#savedWork);
    this.store = equip(storeFrom(saved ?? startingIn(preferredDialect.peek(), piece.start)));
    if (!saved && this.store.planner.dialect.peek() === DEFAULT_DIALECT) this.store.layout.preview.value = answer;
    this.copied.value = saved !== undefined && progress.read(piece.slug).copied === true;
    this.#begin(saved !== undefined);
    const { signal } = this.#listening;
    addEventListener("pagehide", () => this.#flush(), { signal });
    document.addEventListener("visibilitychange", () => this.#flush(), { signal });
  }

  /** Puts a scenario in place of the work, and offers to undo that. */
  replace(scenario: Scenario, message: string, origin: Origin = { edited: false, copied: false }): void {
    const earlier = this.#held();
    this.#load(() => loadScenario(this.store, startingIn(earlier.work.dialect, scenario)), origin);
    if (earlier.edited) this.#offerBack(earlier, message, "Undo");
  }

  /** Puts the solution in place of the work. It is saved as the learner's edits are. */
  copy(solution: Scenario): void {
    this.replace(solution, "The solution replaced your edits.", { edited: true, copied: true });
  }

  /** Goes back to the start, and offers to undo that. */
  reset(): void {
    this.replace(this.#piece.start, "Back at the start.");
  }

  leave(): void {
    this.#flush();
    this.#stopWatching();
    this.#listening.abort();
    this.store.dispose();
  }

  #held(): Origin & { work: Work } {
    return { work: workOf(this.store), edited: this.edited.value, copied: this.copied.value };
  }

  #offerBack({ work, ...origin }: Origin & { work: Work }, message: string, title: string): void {
    const run = () => {
      const since = this.#held();
      this.#load(() => loadWork(this.store, work), origin);
      if (since.edited) this.#offerBack(since, "Your earlier edits are back.", "Redo");
    };
    this.store.notices.offer(message, { title, run });
  }

  #load(load: () => void, { edited, copied }: Origin): void {
    this.#stopWatching();
    load();
    this.copied.value = copied;
    this.#begin(edited);
    this.#save();
  }

  #begin(edited: boolean): void {
    this.edited.value = edited;
    // The guide has taken the room that the tree would need, and these few files all get a tab.
    this.store.layout.treeOpen.value = false;
    this.#stopWatching = watchWork(this.store, (isEdit) => {
      if (!isEdit && !this.#isLookWorthSaving()) return;
      this.edited.value = true;
      this.store.layout.preview.value = undefined;
      this.#timer ??= setTimeout(() => this.#save(), SAVE_AFTER_MS);
    });
  }

  /** A look around is saved with the edits, unless another tab has saved later ones, which it would overwrite. */
  #isLookWorthSaving(): boolean {
    return this.edited.value && this.#progress.read(this.#piece.slug).work === this.#savedWork;
  }

  #flush(): void {
    if (this.#timer !== undefined) this.#save();
  }

  #save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const work = this.edited.value ? printScenario(withoutDigests(scenarioOf(this.store))) : undefined;
    this.#savedWork = work;
    if (this.#progress.update(this.#piece.slug, { work, copied: this.copied.value || undefined }) || this.#warned)
      return;
    this.#warned = true;
    this.store.notices.fail("Your edits here could not be saved. They last until this page closes.");
  }
}

function readable(work: string | undefined): Scenario | undefined {
  try {
    return work === undefined ? undefined : parseScenario(work);
  } catch {
    return undefined;
  }
}

/** They warn the reader of a link that a later release answers differently, which a learner need not know. */
function withoutDigests(scenario: Scenario): Scenario {
  const steps = scenario.steps.map((step) => (step.kind === "run" ? { ...step, digest: undefined } : step));
  return { ...scenario, steps };
}
