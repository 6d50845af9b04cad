// Keeps an analysis in step with the files.
//
// Invariant: at most one analysis runs and one waits, so typing faster than the engine builds no backlog.
import { batch, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { Analysis } from "../../wasm/js/view-types.js";
import type { EngineClient, Files } from "../engine/client.js";
import type { Answer, Calls } from "../engine/protocol.js";
import { Abandoned } from "../task-worker.js";
import { messageOf } from "../words.js";
import type { Flags } from "./flags.js";

/** An analysis, with the files that its ranges refer to. */
export interface Planned extends Analysis {
  files: Files;
}

export type Query = "diffs" | "planText" | "planJson" | "evaluate" | "world";

type Engine = Pick<EngineClient, "call" | "abandonAnalysisAfter" | "hasAnalysis">;
export type Values = ReadonlyMap<string, string>;

interface Question {
  files: Files;
  values: Values;
  flags: Flags;
  now: string;
}

/** The engine's own default. */
const START_OF_TIME = "2026-01-01T00:00:00Z";
/** A restart costs the engine its caches, so an edit interrupts only an analysis that has run this long. */
const PATIENCE_MS = 2000;

export class Planner {
  /** Undefined before the first answer and after a failure: an old plan must not pass for the current one. */
  readonly planned = signal<Planned | undefined>(undefined);
  /** Why the engine gave no answer. */
  readonly failure = signal<string | undefined>(undefined);
  readonly busy = signal(false);
  /** What the user typed for variables that have no value. */
  readonly values = signal<Values>(new Map());
  readonly flags = signal<Flags>([]);
  /** The pretend clock, in RFC 3339. It moves only when told to. */
  readonly now = signal(START_OF_TIME);

  readonly #engine: Engine;
  #wanted: Question | undefined;
  #running: Promise<void> = Promise.resolve();
  readonly #files: ReadonlySignal<Files>;

  constructor(engine: Engine, files: ReadonlySignal<Files>) {
    this.#engine = engine;
    this.#files = files;
    effect(() => this.replan());
  }

  /** The variables that `planned` was made with. */
  get environment(): Record<string, string> {
    return environment(this.planned.peek(), this.values.peek());
  }

  replan(): void {
    this.#wanted = {
      files: this.#files.value,
      values: this.values.value,
      flags: this.flags.value,
      now: this.now.value,
    };
    untracked(() => {
      if (this.busy.value) this.#engine.abandonAnalysisAfter(PATIENCE_MS);
      else this.#running = this.#catchUp();
    });
  }

  /** An empty text leaves the variable without a value. */
  setValue(name: string, text: string): void {
    this.values.value = new Map(this.values.value).set(name, text);
  }

  /** Resolves when `planned` describes the files as they are now. */
  async settled(): Promise<void> {
    while (this.busy.peek()) await this.#running;
  }

  /** Asks about `planned`. Undefined if a newer analysis replaces it, or if the engine fails. */
  async query<Q extends Query>(
    planned: Planned,
    query: Q,
    argument: Parameters<Calls[Q]>[0],
  ): Promise<Answer<Q> | undefined> {
    if (this.busy.peek() || planned !== this.planned.peek()) return undefined;
    if (!this.#engine.hasAnalysis) {
      this.replan();
      return undefined;
    }
    try {
      return await this.#engine.call(query, argument);
    } catch (error) {
      this.#publish(undefined, messageOf(error));
      return undefined;
    }
  }

  async #catchUp(): Promise<void> {
    this.busy.value = true;
    while (this.#wanted) {
      const question = this.#wanted;
      this.#wanted = undefined;
      try {
        this.#publish({ ...(await this.#analyze(question)), files: question.files }, undefined);
      } catch (error) {
        if (!(error instanceof Abandoned)) this.#publish(undefined, messageOf(error));
      }
    }
    this.busy.value = false;
  }

  // A value counts only while its input is on screen. Otherwise it would silently beat a default added later.
  async #analyze({ files, values, flags, now }: Question): Promise<Analysis> {
    const analyze = (env: Record<string, string>) =>
      this.#engine.call("analyze", { args: ["plan", ...flags], env, now }, files);
    const guessed = environment(this.planned.peek(), values);
    const analysis = await analyze(guessed);
    const needed = environment(analysis, values);
    return JSON.stringify(needed) === JSON.stringify(guessed) ? analysis : analyze(needed);
  }

  #publish(planned: Planned | undefined, failure: string | undefined): void {
    batch(() => {
      this.planned.value = planned;
      this.failure.value = failure;
    });
  }
}

function environment(analysis: Analysis | undefined, values: Values): Record<string, string> {
  const env: Record<string, string> = {};
  for (const { name } of analysis?.inputs ?? []) {
    const text = values.get(name);
    if (text) env[`TF_VAR_${name}`] = text;
  }
  return env;
}
