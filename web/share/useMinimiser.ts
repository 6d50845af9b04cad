// The page's side of Minimise. The search has an engine worker of its own, so stopping it is immediate.
import { signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { Goal } from "../../wasm/js/scenario/minimise/goals.js";
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import { EngineHost } from "../engine/host.js";
import type { Answer } from "../engine/protocol.js";
import { Abandoned } from "../task-worker.js";
import { messageOf } from "../words.js";
import type { Attempt, Described } from "./minimising.js";

/** A minimiser that has started to look for goals, and whose worker ends with the component. */
export function useMinimiser(scenario: Scenario): Minimiser {
  const minimiser = useMemo(() => new Minimiser(scenario), [scenario]);
  useEffect(() => () => minimiser.stop(), [minimiser]);
  return minimiser;
}

class Minimiser {
  readonly survey = signal<Answer<"survey"> | undefined>(undefined);
  /** Every `best` keeps the goal, so it is a true result at any stage. */
  readonly progress = signal<{ stage: "Minimising" | "Stopped" | "Done"; best: Described; tries: number } | undefined>(
    undefined,
  );
  readonly refusal = signal<string | undefined>(undefined);
  readonly #scenario: Scenario;
  #host: EngineHost | undefined;

  constructor(scenario: Scenario) {
    this.#scenario = scenario;
    void this.#call("survey", scenario).then((survey) => (this.survey.value = survey));
  }

  async start(goal: Goal): Promise<void> {
    const { original: best, goals } = this.survey.peek() ?? {};
    if (!best) return;
    this.refusal.value = undefined;
    this.progress.value = { stage: "Minimising", best, tries: 0 };
    const smallest = await this.#call("shrink", [this.#scenario, goal, goals]);
    if (smallest) this.#update({ stage: "Done", best: smallest });
  }

  stop(): void {
    this.#update({ stage: "Stopped" });
    this.#host?.close();
    this.#host = undefined;
  }

  #update(change: Partial<NonNullable<typeof this.progress.value>>): void {
    const progress = this.progress.peek();
    if (progress?.stage === "Minimising") this.progress.value = { ...progress, ...change };
  }

  /** Undefined if it is stopped or fails. */
  async #call<M extends "survey" | "shrink">(method: M, argument: unknown): Promise<Answer<M> | undefined> {
    try {
      this.#host ??= new EngineHost({ name: "minimise" });
      const host = this.#host;
      host.onProgress = (attempt) => this.#update(attempt as Attempt);
      return (await host.inTurn(() => host.send(method, argument))) as Answer<M>;
    } catch (error) {
      if (error instanceof Abandoned) return undefined;
      const hasCut = Boolean(this.progress.peek()?.tries);
      this.stop();
      if (!hasCut) this.progress.value = undefined;
      this.refusal.value = `It cannot be minimised${hasCut ? " any further" : ""}: ${messageOf(error)}.`;
      return undefined;
    }
  }
}
