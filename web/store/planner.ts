// Keeps an analysis in step with the files.
//
// Invariant: at most one analysis runs and one waits, so typing faster than the engine builds no backlog.

import { batch, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { DEFAULT_DIALECT } from "../../wasm/js/dialect.js";
import type { Analysis } from "../../wasm/js/generated/types.js";
import { environmentOf } from "../../wasm/js/scenario/play.js";
import { START_OF_TIME } from "../../wasm/js/scenario/scenario.js";
import type { QueryAnswer, QueryArgument, QueryName } from "../../wasm/js/session-types.js";
import type { Dialect } from "../../wasm/js/types.js";
import type { EngineClient } from "../engine/client.js";
import type { Answer, Calls } from "../engine/protocol.js";
import type { Files } from "../files/contents.js";
import { Abandoned } from "../task-worker.js";
import { messageOf } from "../words.js";
import type { Flags } from "./flags.js";

/** An analysis, with the files that its ranges refer to. */
export interface Planned extends Analysis {
  files: Files;
}

/** The calls that read the latest analysis, and change nothing. */
export type Query = "diffs" | "planText" | "planJson" | "world" | "graph" | "ask";

type Engine = Pick<EngineClient, "call" | "abandonAnalysisAfter" | "hasAnalysis">;
/** Text by the name of a variable. */
export type Values = ReadonlyMap<string, string>;

interface Question {
  files: Files;
  values: Values;
  env: Values;
  flags: Flags;
  now: string;
  seed: number | undefined;
  dialect: Dialect;
}

/** A restart costs the engine its caches, so an edit interrupts only an analysis that has run this long. */
const PATIENCE_MS = 2000;

/** Plans again whenever the files, inputs, options, clock, seed or dialect change. */
export class Planner {
  /** Undefined before the first answer and after a failure: an old plan must not pass for the current one. */
  readonly planned = signal<Planned | undefined>(undefined);
  /** Why the engine gave no answer. */
  readonly failure = signal<string | undefined>(undefined);
  readonly busy = signal(false);
  /** What the user typed for variables that have no value. */
  readonly values = signal<Values>(new Map());
  /** Environment variables, which only a scenario sets. */
  readonly env = signal<Values>(new Map());
  readonly flags = signal<Flags>([]);
  /** The pretend clock, in RFC 3339. It moves only when told to. */
  readonly now = signal(START_OF_TIME);
  readonly seed = signal<number | undefined>(undefined);
  /** The tool to answer as. It belongs to no moment, so switching it keeps the timeline, and starts no branch. */
  readonly dialect = signal<Dialect>(DEFAULT_DIALECT);

  readonly #engine: Engine;
  #wanted: Question | undefined;
  #running: Promise<void> = Promise.resolve();
  readonly #files: ReadonlySignal<Files>;
  readonly #prepare: (() => Promise<void>) | undefined;
  /** Goes up when other work is loaded. An analysis that began under an earlier number is thrown away. */
  #era = 0;

  /** `prepare` runs before each analysis, and may change the files. If it throws, there is no plan. */
  constructor(engine: Engine, files: ReadonlySignal<Files>, prepare?: () => Promise<void>) {
    this.#prepare = prepare;
    this.#engine = engine;
    this.#files = files;
    effect(() => this.replan());
  }

  /** The variables that `planned` was made with. */
  get environment(): Record<string, string> {
    return environment(this.planned.peek(), { values: this.values.peek(), env: this.env.peek() });
  }

  /** The values whose inputs are on screen. Without an analysis to say which those are, all that were typed. */
  get inputs(): Values {
    const planned = this.planned.peek();
    return planned ? counted(planned, this.values.peek()) : typed(this.values.peek());
  }

  /** Takes the plan off the screen, and any that is on its way, when other work replaces the files. */
  forget(): void {
    this.#era += 1;
    this.#publish(undefined, undefined);
    untracked(() => this.replan());
  }

  /** Asks for an analysis of the present files. The signals that it reads are those that trigger the next one. */
  replan(): void {
    this.#wanted = {
      files: this.#files.value,
      values: this.values.value,
      env: this.env.value,
      flags: this.flags.value,
      now: this.now.value,
      seed: this.seed.value,
      dialect: this.dialect.value,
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

  /** As `query`, for a query of the form `TOPIC.NAME`. */
  ask<N extends QueryName>(planned: Planned, name: N, argument: QueryArgument<N>): Promise<QueryAnswer<N> | undefined> {
    return this.query(planned, "ask", [name, argument] as never) as Promise<QueryAnswer<N> | undefined>;
  }

  async #catchUp(): Promise<void> {
    this.busy.value = true;
    while (this.#wanted) {
      const era = this.#era;
      try {
        if (this.#prepare) await this.#prepare().catch((error) => this.#giveUp(era, error));
        if (era !== this.#era) continue;
        const question = this.#wanted;
        this.#wanted = undefined;
        const analysis = await this.#analyze(question);
        if (era === this.#era) this.#publish({ ...analysis, files: question.files }, undefined);
      } catch (error) {
        if (era === this.#era && !(error instanceof Abandoned)) this.#publish(undefined, messageOf(error));
      }
    }
    this.busy.value = false;
  }

  #giveUp(era: number, error: unknown): never {
    if (era === this.#era) this.#wanted = undefined;
    throw error;
  }

  async #analyze(question: Question): Promise<Analysis> {
    const { files, flags, now, seed, dialect } = question;
    const analyze = (env: Record<string, string>) =>
      this.#engine.call("analyze", { args: ["plan", ...flags], env, now, seed, dialect }, files);
    // Only an analysis can say which variables need an input. Assume the same ones as last time, and plan again if not.
    const guessed = environment(this.planned.peek(), question);
    const analysis = await analyze(guessed);
    const needed = environment(analysis, question);
    return JSON.stringify(needed) === JSON.stringify(guessed) ? analysis : analyze(needed);
  }

  #publish(planned: Planned | undefined, failure: string | undefined): void {
    batch(() => {
      this.planned.value = planned;
      this.failure.value = failure;
    });
  }
}

/** Without the inputs that were emptied again. */
export function typed(values: Values): Values {
  return new Map([...values].filter(([, text]) => text));
}

function environment(analysis: Analysis | undefined, { values, env }: Pick<Question, "values" | "env">) {
  return environmentOf({ env, inputs: counted(analysis, values) });
}

// A value counts only while its input is on screen. Otherwise it would silently beat a default added later.
function counted(analysis: Analysis | undefined, values: Values): Values {
  const inputs = new Map<string, string>();
  for (const { name } of analysis?.inputs ?? []) {
    const text = values.get(name);
    if (text) inputs.set(name, text);
  }
  return inputs;
}
