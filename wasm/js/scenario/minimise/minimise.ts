// Shrinks a scenario while it still shows a goal: first whole steps and files, then the pieces of each file from the
// outside in, and round again until nothing more can go.
//
// Invariants: the scenario that is given is never changed. Every scenario that is reported has been played, and keeps
// the goal, so stopping at any time leaves a true result.
import type { Engine } from "../../types.js";
import { isTurn, type Scenario, type Step, wordsOf } from "../scenario.js";
import { type Goal, goalsOf, keeps } from "./goals.js";
import { cut, type Item, itemsOf } from "./items.js";

export interface Progress {
  /** The smallest so far. */
  best: Scenario;
  tries: number;
}

export interface Options {
  /** Ends the search early, with the best so far. */
  signal?: { readonly aborted: boolean };
  onProgress?(progress: Progress): void;
}

export interface Size {
  files: number;
  /** Of every version of every text file. */
  lines: number;
  steps: number;
}

/** Throws if the scenario does not show the goal, and whatever the engine throws on the scenario as it is. */
export async function minimise(
  engine: Engine,
  scenario: Scenario,
  goal: Goal,
  options: Options = {},
): Promise<Scenario> {
  // A digest is of what the command wrote before anything was cut.
  const steps = scenario.steps.map((step): Step => (step.kind === "run" ? { kind: "run", args: step.args } : step));
  const start: Scenario = { steps, ...(scenario.seed !== undefined && { seed: scenario.seed }) };
  const original = await goalsOf(engine, start);
  if (!keeps(goal, original, original)) throw new Error("the scenario does not show that");

  const search = new Search(start, options, async (candidate) => {
    const found = await goalsOf(engine, candidate).catch(() => []);
    return keeps(goal, found, original);
  });
  for (let earlier: Scenario | undefined; earlier !== search.best; ) {
    earlier = search.best;
    await dropFiles(search);
    await dropSteps(search);
    await dropFlags(search);
    await dropItems(search, { together: true });
    // Cutting one version alone changes what an edit means, so it comes only when nothing else can go.
    if (earlier === search.best) await dropItems(search, { together: false });
  }
  return search.best;
}

export function sizeOf({ steps }: Scenario): Size {
  const writes = steps.filter((step) => step.kind === "write");
  const lines = writes.map(({ content }) => (typeof content === "string" ? (content.match(/\S.*/g)?.length ?? 0) : 0));
  return {
    files: new Set(writes.map(({ path }) => path)).size,
    lines: lines.reduce((sum, count) => sum + count, 0),
    steps: steps.filter(isTurn).length,
  };
}

class Search {
  best: Scenario;
  #tries = 0;
  readonly #options: Options;
  readonly #holds: (candidate: Scenario) => Promise<boolean>;

  constructor(start: Scenario, options: Options, holds: (candidate: Scenario) => Promise<boolean>) {
    this.best = start;
    this.#options = options;
    this.#holds = holds;
  }

  /**
   * Drops as many of the pieces as it can: all of them, else each half, and so on down. The later half goes first,
   * since text tends to refer to what is above it. `without` gives the steps that lack these pieces.
   */
  async drop<T>(pieces: readonly T[], without: (dropped: ReadonlySet<T>) => Step[]): Promise<void> {
    let dropped = new Set<T>();
    const attempt = async (some: readonly T[]): Promise<void> => {
      if (!some.length || this.#options.signal?.aborted) return;
      const more = new Set([...dropped, ...some]);
      const candidate = { ...this.best, steps: without(more) };
      const held = await this.#holds(candidate);
      if (held) [this.best, dropped] = [candidate, more];
      this.#options.onProgress?.({ best: this.best, tries: ++this.#tries });
      if (held || some.length === 1) return;
      await attempt(some.slice(some.length >> 1));
      await attempt(some.slice(0, some.length >> 1));
    };
    await attempt(pieces);
  }
}

function dropFiles(search: Search): Promise<void> {
  const { steps } = search.best;
  const paths = new Set(steps.flatMap((step) => ("path" in step ? [step.path] : [])));
  return search.drop([...paths], (dropped) => except(steps, (step) => "path" in step && dropped.has(step.path)));
}

function dropSteps(search: Search): Promise<void> {
  const { steps } = search.best;
  const pieces = steps.filter(({ kind }) => kind !== "mark");
  return search.drop(pieces, (dropped) => except(steps, (step) => dropped.has(step)));
}

/** A mark goes with the write before it. */
function except(steps: Step[], unwanted: (step: Step) => boolean): Step[] {
  return steps.filter((step, i) => !unwanted(step.kind === "mark" ? (steps[i - 1] ?? step) : step));
}

function dropFlags(search: Search): Promise<void> {
  const { steps } = search.best;
  const flags = new Set(steps.flatMap(wordsOf).filter((word) => /^-[a-z]/.test(word)));
  return search.drop([...flags], (dropped) =>
    steps.map((step) => {
      const kept = wordsOf(step).filter((word) => !dropped.has(word));
      return step.kind === "run" ? { ...step, args: kept } : step.kind === "options" ? { ...step, flags: kept } : step;
    }),
  );
}

/** `together` cuts the same piece out of every version of its file at once. */
async function dropItems(search: Search, { together }: { together: boolean }): Promise<void> {
  for (let depth = 0; ; depth++) {
    const { steps } = search.best;
    const paths = steps.flatMap((step) => (step.kind === "write" ? [step.path] : []));
    const rewritten = new Set(paths.filter((path, i) => paths.indexOf(path) !== i));
    const named = steps.map((step, index) => {
      if (step.kind !== "write" || typeof step.content !== "string") return [];
      if (!together && !rewritten.has(step.path)) return [];
      const items = itemsOf(step.content).filter((item) => item.depth === depth);
      return items.map((item): [string, Item] => [`${together ? step.path : index}\0${item.key}`, item]);
    });
    const names = new Set(named.flat().map(([name]) => name));
    if (!names.size) return;
    await search.drop([...names], (dropped) =>
      steps.map((step, index) => {
        const items = new Set(named[index]?.flatMap(([name, item]) => (dropped.has(name) ? [item] : [])));
        if (!items.size || step.kind !== "write" || typeof step.content !== "string") return step;
        return { ...step, content: cut(step.content, items) };
      }),
    );
  }
}
