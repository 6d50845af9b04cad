// Takes a scenario's steps in order. Each command starts from what the last one wrote, also if that one failed.

import { DEFAULT_DIALECT } from "../dialect.js";
import type { Content, Dialect, Request, Result } from "../types.js";
import { afterChdir, isChdir } from "./chdir.js";
import { type Clock, type Mark, type Run, type Scenario, START_OF_TIME, type Step } from "./scenario.js";

/** All that the engine's answers depend on, between two steps. */
export interface Situation {
  files: ReadonlyMap<string, Content>;
  dialect: Dialect;
  seed?: number;
  now: string;
  env: ReadonlyMap<string, string>;
  /** By the variable's name. */
  inputs: ReadonlyMap<string, string>;
  /** The flags of the live plan. */
  options: readonly string[];
}

/** A command, a move of the clock or a marked edit. */
export interface Turn<R = Result> {
  step: Step & (Run | Clock | Mark);
  before: Situation;
  after: Situation;
  /** Present for a command. */
  result?: R;
}

/** The turns of a scenario with their results, and where they lead. */
export interface Played<R = Result> {
  turns: Turn<R>[];
  /** If the last step is `plan`, its flags are the options here. */
  end: Situation;
}

/** A command that fails does not end the play. It throws only what the engine throws. */
export async function play<R extends Pick<Result, "wrote"> = Result>(
  engine: { run(request: Request): Promise<R> },
  scenario: Scenario,
): Promise<Played<R>> {
  const stage = new Stage(scenario);
  const turns: Turn<R>[] = [];
  let beforeWrite: Situation | undefined;
  for (const [index, step] of scenario.steps.entries()) {
    if (step.kind === "run") {
      const before = stage.snapshot();
      const result = await engine.run(requestOf(before, step.args));
      for (const [path, content] of Object.entries(result.wrote)) stage.write(path, content);
      turns.push({ step, before, after: stage.snapshot(), result });
    } else if (step.kind === "mark" || (step.kind === "clock" && stage.hasFiles)) {
      const before = beforeWrite ?? stage.snapshot();
      stage.take(step);
      turns.push({ step, before, after: stage.snapshot() });
    } else {
      // A mark comes after its write, but its turn must start before that write.
      if (scenario.steps[index + 1]?.kind === "mark") beforeWrite = stage.snapshot();
      stage.take(step);
      continue;
    }
    beforeWrite = undefined;
  }
  return { turns, end: stage.end() };
}

/** The end of a scenario without what its commands would write: what can be shown before there is an engine. */
export function asWritten(scenario: Scenario): Situation {
  const stage = new Stage(scenario);
  for (const step of scenario.steps) stage.take(step);
  return stage.end();
}

/** The request that runs `args` on the situation's files, variables, dialect, clock and seed. */
export function requestOf(situation: Situation, args: readonly string[]): Request {
  const { files, dialect, seed, now } = situation;
  const request = { files: Object.fromEntries(files), args: [...args], env: environmentOf(situation), now };
  return { ...request, ...(dialect !== DEFAULT_DIALECT && { dialect }), ...(seed !== undefined && { seed }) };
}

/** Inputs become `TF_VAR_name`, and win over an environment variable of that name. */
export function environmentOf({ env, inputs }: Pick<Situation, "env" | "inputs">): Record<string, string> {
  return Object.fromEntries([...env, ...[...inputs].map(([name, text]) => [`TF_VAR_${name}`, text])]);
}

/** Changes in place, so that writing thousands of files copies the map once and not for each. */
class Stage {
  readonly #scenario: Scenario;
  readonly #files = new Map<string, Content>();
  readonly #variables = { env: new Map<string, string>(), input: new Map<string, string>() };
  #dialect = DEFAULT_DIALECT;
  #now = START_OF_TIME;
  #options: readonly string[] = [];

  constructor(scenario: Scenario) {
    this.#scenario = scenario;
  }

  get hasFiles(): boolean {
    return this.#files.size > 0;
  }

  write(path: string, content: Content | null): void {
    assign(this.#files, path, content);
  }

  take(step: Step): void {
    if (step.kind === "write") this.write(step.path, step.content);
    else if (step.kind === "remove") this.write(step.path, null);
    else if (step.kind === "clock") this.#now = step.now;
    else if (step.kind === "dialect") this.#dialect = step.dialect;
    else if (step.kind === "options") this.#options = step.flags;
    else if (step.kind === "env" || step.kind === "input") assign(this.#variables[step.kind], step.name, step.value);
  }

  snapshot(): Situation {
    const { env, input } = this.#variables;
    return {
      files: new Map(this.#files),
      dialect: this.#dialect,
      seed: this.#scenario.seed,
      now: this.#now,
      env: new Map(env),
      inputs: new Map(input),
      options: this.#options,
    };
  }

  end(): Situation {
    const last = this.#scenario.steps.at(-1);
    const args = last?.kind === "run" ? last.args : [];
    const [command, ...rest] = afterChdir(args);
    const flags = [...args.slice(0, 1).filter(isChdir), ...rest];
    // That plan has written its file, and would refuse to write it again.
    const lasting = flags.filter((flag) => !flag.startsWith("-generate-config-out"));
    return { ...this.snapshot(), options: command === "plan" && lasting.length ? lasting : this.#options };
  }
}

function assign<T>(map: Map<string, T>, key: string, value: T | null): void {
  if (value === null) map.delete(key);
  else map.set(key, value);
}
