// The console's transcript and history.
import { signal } from "@preact/signals";
import type { Diagnostic } from "../../wasm/js/types.js";
import type { Planner } from "./planner.js";

export interface Exchange {
  id: number;
  input: string;
  text: string | null;
  diagnostics: Diagnostic[];
}

const EXCHANGES_KEPT = 200;

const NO_ANSWER: Diagnostic = {
  severity: "error",
  summary: "The engine gave no answer",
  detail: "It stopped before it could evaluate this. The Plan tab says why.",
  labels: [],
  hints: [],
};

export class Console {
  readonly transcript = signal<readonly Exchange[]>([]);
  /** Oldest first. It outlives a cleared transcript. */
  readonly history: string[] = [];
  readonly #planner: Planner;
  #nextId = 0;

  constructor(planner: Planner) {
    this.#planner = planner;
  }

  async submit(input: string): Promise<void> {
    if (this.history.at(-1) !== input) this.history.push(input);
    const answer = (await this.#evaluate(input)) ?? { text: null, diagnostics: [NO_ANSWER] };
    const exchange = { id: this.#nextId++, input, ...answer };
    this.transcript.value = [...this.transcript.value, exchange].slice(-EXCHANGES_KEPT);
  }

  clear(): void {
    this.transcript.value = [];
  }

  async #evaluate(input: string) {
    if (this.#planner.failure.value) this.#planner.replan();
    await this.#planner.settled();
    const planned = this.#planner.planned.value;
    return planned && this.#planner.query(planned, "evaluate", input);
  }
}
