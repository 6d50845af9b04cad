// The console's transcript and history.

import { signal } from "@preact/signals";
import { refusal } from "../../wasm/js/diagnostics.js";
import * as Code from "../../wasm/js/generated/codes.js";
import type { Diagnostic, Result } from "../../wasm/js/types.js";
import type { EngineClient } from "../engine/client.js";
import { askNow } from "../inspect/ask.js";
import { messageOf } from "../words.js";
import { parseCommand, typedAs } from "./command-line.js";
import { inRoot } from "./flags.js";
import type { Planner } from "./planner.js";
import type { Ran, Runner } from "./runner.js";

/** One input of the transcript, with its answer. */
export interface Exchange {
  id: number;
  input: string;
  /** The module instance that an expression was evaluated in, unless that is the root. */
  module?: string;
  text: string | null;
  diagnostics: Diagnostic[];
  tests?: Result["tests"];
  conclusion?: string;
  /** The paths that a command changed. */
  wrote?: string[];
  /** The arguments of an `init` or a `get` that waits for consent to download. */
  awaiting?: string[];
}

const EXCHANGES_KEPT = 200;

const NO_ANSWER = answerOf(
  refusal(Code.EngineGaveNoAnswer, "It stopped before it could evaluate this. The Plan tab says why."),
);

/** Sends commands to the runner, and evaluates expressions against the live plan. */
export class Console {
  readonly transcript = signal<readonly Exchange[]>([]);
  /** Oldest first. It outlives a cleared transcript. */
  readonly history: string[] = [];
  /** The address of the module instance that expressions are evaluated in. Empty for the root. */
  readonly module = signal("");
  /** Changes whenever other work is loaded into the store. */
  opening = 0;
  readonly #engine: EngineClient;
  readonly #planner: Planner;
  readonly #runner: Runner;
  #nextId = 0;

  constructor(planner: Planner, runner: Runner, engine: EngineClient) {
    this.#engine = engine;
    this.#runner = runner;
    this.#planner = planner;
  }

  /** False, and nothing is added, for an expression that the next line must continue. */
  async submit(input: string): Promise<boolean> {
    if (this.history.at(-1) !== input) this.history.push(input);
    let args: string[] | undefined;
    try {
      args = parseCommand(input);
    } catch (error) {
      this.#add(input, answerOf(refusal(Code.UnfinishedCommand, messageOf(error))));
      return true;
    }
    if (args) {
      await this.run(args, input);
      return true;
    }
    const module = this.module.value;
    const answer = (await this.#evaluate(module, input)) ?? NO_ANSWER;
    if (answer.text === null && (await this.#isUnfinished(input))) {
      if (this.history.at(-1) === input) this.history.pop();
      return false;
    }
    this.#add(input, { module, ...answer });
    return true;
  }

  /** Never runs a command. Adds nothing if other work has been loaded meanwhile. */
  async evaluate(input: string, module: string): Promise<void> {
    const { opening } = this;
    await this.#planner.settled();
    const answer = (await this.#evaluate(module, input)) ?? NO_ANSWER;
    if (opening !== this.opening) return;
    this.history.push(input);
    this.#add(input, { module, ...answer });
  }

  /** For other work. The history stays. */
  reset(): void {
    this.opening += 1;
    this.module.value = "";
    this.clear();
  }

  /** In the root module that is being planned, unless `args` start with a `-chdir` of their own. */
  async run(args: string[], input?: string): Promise<Ran> {
    const placed = inRoot(this.#planner.flags.peek(), args);
    const result = await this.#runner.run(placed);
    this.show(placed, result, input);
    return result;
  }

  /** Runs an `init` or a `get` to which the user has agreed. If it succeeds, none is left waiting for consent. */
  async download(args: string[], input?: string): Promise<Ran> {
    const placed = inRoot(this.#planner.flags.peek(), args);
    const result = await this.#runner.run(placed, true);
    if (result.ok) this.transcript.value = this.transcript.value.filter(({ awaiting }) => !awaiting);
    this.show(placed, result, input);
    return result;
  }

  /** Adds a command that has run already. */
  show(args: string[], result: Ran, input = typedAs(this.#planner.dialect.peek(), args)): void {
    this.#add(input, { ...answerOf(result), awaiting: result.needsConsent && args });
  }

  clear(): void {
    this.transcript.value = [];
  }

  #add(input: string, answer: Omit<Exchange, "id" | "input">): void {
    const exchange = { id: this.#nextId++, input, ...answer };
    this.transcript.value = [...this.transcript.value, exchange].slice(-EXCHANGES_KEPT);
  }

  /** An empty last line ends any expression, so that its error can be seen. */
  async #isUnfinished(input: string): Promise<boolean> {
    if (!input.split("\n").at(-1)?.trim()) return false;
    return this.#engine.ask("console.isUnfinished", input).catch(() => false);
  }

  async #evaluate(module: string, input: string) {
    await this.#runner.idle();
    if (this.#planner.failure.value) this.#planner.replan();
    return askNow({ engine: this.#engine, planner: this.#planner }, "inspect.evaluate", [module, input]);
  }
}

function answerOf({ text, diagnostics, advice, tests, conclusion, wrote }: Ran): Omit<Exchange, "id" | "input"> {
  const trimmed = text.replace(/^\n+/, "").trimEnd();
  return {
    text: trimmed || null,
    diagnostics: [...diagnostics, ...advice],
    tests,
    conclusion,
    wrote: Object.keys(wrote),
  };
}
