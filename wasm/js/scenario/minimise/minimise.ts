// Shrinks a scenario while it still shows a goal. It first tries only the blocks that the goal leads to. Then it drops
// whole steps and files, then the pieces of each file from the outside in, and round again until nothing more can go.
//
// Invariants: the scenario that is given is never changed. Every scenario that is reported has been played, and keeps
// the goal, so stopping at any time leaves a true result.
import type { Engine } from "../../types.js";
import { type Asker, fileVersion } from "../ask.js";
import { crc32 } from "../checksum.js";
import { isTurn, type Scenario, type Step, wordsOf } from "../scenario.js";
import { type Goal, goalsOf, keeps } from "./goals.js";

/** Reported after each try, whether or not the cut was kept. */
export interface Progress {
  /** The smallest so far. */
  best: Scenario;
  tries: number;
}

/** Ways to follow a search, and to stop it. */
export interface Options {
  /** Ends the search early, with the best so far. */
  signal?: { readonly aborted: boolean };
  onProgress?(progress: Progress): void;
  /** What `goalsOf` gave for the scenario, which saves playing it again. */
  goals?: Goal[];
}

/** The measures by which the dialog says how much was cut. */
export interface Size {
  files: number;
  /** Of every version of every text file. */
  lines: number;
  steps: number;
}

/** Throws if the scenario does not show the goal, and whatever the engine throws on the scenario as it is. */
export async function minimise(
  engine: Engine & Asker,
  scenario: Scenario,
  goal: Goal,
  options: Options = {},
): Promise<Scenario> {
  // A digest is of what the command wrote before anything was cut.
  const steps = scenario.steps.map((step): Step => (step.kind === "run" ? { kind: "run", args: step.args } : step));
  const start: Scenario = { steps, ...(scenario.seed !== undefined && { seed: scenario.seed }) };
  const original = options.goals ?? (await goalsOf(engine, start));
  if (!keeps(goal, original, original)) throw new Error("the scenario does not show that");

  const search = new Search(start, options, async (candidate) => {
    const found = await goalsOf(engine, candidate).catch(() => []);
    return keeps(goal, found, original);
  });
  await dropUnrelated(engine, search, goal);
  for (let earlier: Scenario | undefined; earlier !== search.best; ) {
    earlier = search.best;
    await dropFiles(search);
    await dropSteps(search);
    await dropFlags(search);
    await dropPieces(engine, search, { together: true });
    // Cutting one version alone changes what an edit means, so it comes only when nothing else can go.
    if (earlier === search.best) await dropPieces(engine, search, { together: false });
  }
  return search.best;
}

/** Blank lines do not count, and neither do steps that the timeline would not show. */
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
  /** The fingerprints of the tries that lost the goal. Later rounds come up with many of them again. */
  readonly #failed = new Set<string>();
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
  async drop<T>(pieces: readonly T[], without: (dropped: ReadonlySet<T>) => Step[] | Promise<Step[]>): Promise<void> {
    let dropped = new Set<T>();
    const tryWithout = async (some: readonly T[]): Promise<boolean> => {
      const more = new Set([...dropped, ...some]);
      const candidate = { ...this.best, steps: await without(more) };
      const fingerprint = fingerprintOf(candidate.steps);
      if (this.#failed.has(fingerprint)) return false;
      const held = await this.#holds(candidate);
      if (held) [this.best, dropped] = [candidate, more];
      else this.#failed.add(fingerprint);
      this.#options.onProgress?.({ best: this.best, tries: ++this.#tries });
      return held;
    };
    /** Gives whether all of them went at once. */
    const attempt = async (some: readonly T[], isKnownToFail: boolean): Promise<boolean> => {
      if (!some.length || this.isStopped) return false;
      if (!isKnownToFail && (await tryWithout(some))) return true;
      if (some.length === 1) return false;
      const laterWent = await attempt(some.slice(some.length >> 1), false);
      // With the later half gone, dropping the earlier half is the very try that has just failed.
      await attempt(some.slice(0, some.length >> 1), laterWent);
      return false;
    };
    await attempt(pieces, false);
  }

  get isStopped(): boolean {
    return this.#options.signal?.aborted === true;
  }
}

/** A short hash of a try. A collision would only make the search miss a cut, never accept a wrong one. */
function fingerprintOf(steps: Step[]): string {
  // Bytes are never cut, so their length tells enough.
  const brief = (step: Step) =>
    "content" in step && typeof step.content !== "string" ? [step.path, step.content.length] : step;
  const text = JSON.stringify(steps.map(brief));
  return `${text.length} ${crc32(new TextEncoder().encode(text))}`;
}

/** One try, which leaves a large scenario small for all the others. */
async function dropUnrelated(engine: Asker, search: Search, { focus }: Goal): Promise<void> {
  const { steps } = search.best;
  const writes = steps.filter((step) => step.kind === "write").filter(({ content }) => typeof content === "string");
  const files = writes.map(({ path, content }) => fileVersion(path, content));
  const texts = await engine.ask(["scenario.related", { files, ...focus }]);
  const smaller = new Map<Step, Step>();
  for (const [at, step] of writes.entries()) {
    const content = texts[at];
    if (content !== undefined && content !== files[at]?.text) smaller.set(step, { ...step, content });
  }
  if (smaller.size) await search.drop([smaller], () => steps.map((step) => smaller.get(step) ?? step));
}

function dropFiles(search: Search): Promise<void> {
  const { steps } = search.best;
  const paths = new Set(steps.flatMap((step) => ("path" in step ? [step.path] : [])));
  return search.drop([...paths], (dropped) => except(steps, (step) => "path" in step && dropped.has(step.path)));
}

function dropSteps(search: Search): Promise<void> {
  const { steps } = search.best;
  // A report is about one tool, even if the other gives the same result.
  const pieces = steps.filter(({ kind }) => kind !== "mark" && kind !== "dialect");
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
      if (step.kind === "run") return { ...step, args: kept };
      return step.kind === "options" ? { ...step, flags: kept } : step;
    }),
  );
}

/** The engine finds and cuts the pieces. `together` cuts the same piece out of every version of its file at once. */
async function dropPieces(engine: Asker, search: Search, { together }: { together: boolean }): Promise<void> {
  for (let depth = 0; !search.isStopped; depth++) {
    const { steps } = search.best;
    const paths = steps.flatMap((step) => (step.kind === "write" ? [step.path] : []));
    const rewritten = new Set(paths.filter((path, i) => paths.indexOf(path) !== i));
    const versions = steps.flatMap((step, index) => {
      if (step.kind !== "write" || typeof step.content !== "string") return [];
      if (!together && !rewritten.has(step.path)) return [];
      const layer = { file: fileVersion(step.path, step.content), depth };
      const nameOf = (key: string) => `${together ? step.path : index}\0${key}`;
      return [{ step, index, layer, nameOf, latest: { keys: "[]", content: step.content } }];
    });
    if (!versions.length) return;
    const found = await engine.ask(["scenario.pieces", versions.map(({ layer }) => layer)]);
    const names = new Set(versions.flatMap(({ nameOf }, at) => found[at]?.map(nameOf) ?? []));
    if (!names.size) return;

    await search.drop([...names], async (dropped) => {
      const smaller = [...steps];
      for (const [at, { step, index, layer, nameOf, latest }] of versions.entries()) {
        const keys = found[at]?.filter((key) => dropped.has(nameOf(key))) ?? [];
        if (!keys.length) continue;
        // Most tries differ from the one before in a single file.
        if (latest.keys !== JSON.stringify(keys)) {
          latest.content = await engine.ask(["scenario.cut", { layer, keys }]);
          latest.keys = JSON.stringify(keys);
        }
        smaller[index] = { ...step, content: latest.content };
      }
      return smaller;
    });
  }
}
