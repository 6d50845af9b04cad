// Takes a scenario from a store: the steps of the branch on screen, and then its present.
//
// Invariant: playing it with this engine gives the store's files. What a command wrote is left to the replay, unless
// an earlier release may have written it.

import { asWritten, type Situation } from "../../wasm/js/scenario/play.js";
import type { Scenario, Step as ScenarioStep } from "../../wasm/js/scenario/scenario.js";
import type { Dialect } from "../../wasm/js/types.js";
import { changesBetween, editsBetween, type FileChanges, type Files } from "../files/contents.js";
import type { Store } from "./index.js";
import { typed, type Values } from "./planner.js";
import { digestOfStep } from "./runner.js";
import { type Command, contentsOf, isSame, type Moment, type Step } from "./timeline.js";
import { firstToShow } from "./workspace.js";

/** Restored commands that this engine has been seen to answer in the same way, each with its digest. */
const confirmed = new WeakMap<Command, string>();

interface Options {
  /** Leaves out the steps after the one on screen. */
  endAtVisit?: boolean;
  /** Whether to follow a command with the files that it wrote, for a player that cannot run it. */
  spellOut?(args: string[]): boolean;
}

/** It needs no engine. */
export function scenarioOf(store: Store, { endAtVisit, spellOut }: Options = {}): Scenario {
  const { timeline, planner, workspace, layout } = store;
  const { branches, branch, visit, current } = timeline.history;
  const unplayed = store.unplayed.value;
  const script = new Script(unplayed ?? { steps: [] }, spellOut);
  const scenario: Scenario = { steps: script.steps };

  const steps = timeline.steps.value;
  const visited = visit && steps[visit.index]?.[visit.side];
  const present = branches[branch]?.present;
  if (visit && visited && present && !endAtVisit && isSame(visited, current)) {
    for (const step of steps) script.add(step);
    script.reach(present, typed(present.values), planner.dialect.value);
    scenario.visit = { step: visit.index + 1, side: visit.side };
  } else {
    for (const step of visit ? steps.slice(0, visit.index + Number(visit.side === "after")) : steps) script.add(step);
    script.reach(current, planner.inputs, planner.dialect.value);
    if (unplayed?.visit && !endAtVisit && script.steps.length === unplayed.steps.length)
      scenario.visit = unplayed.visit;
  }

  if (planner.seed.value !== undefined) scenario.seed = planner.seed.value;
  if (layout.panel.value !== "Plan") scenario.tab = layout.panel.value;
  const file = workspace.active.value;
  if (file !== undefined && (visit || file !== firstToShow(workspace.paths.value))) scenario.file = file;
  return scenario;
}

/** Runs the branch's restored commands again, so that `scenarioOf` can leave out what they wrote. Never throws. */
export async function confirmSteps({ timeline, planner, engine }: Store): Promise<void> {
  for (const { before, command } of timeline.steps.value) {
    if (!command?.restored || confirmed.has(command)) continue;
    const { args, dialect, env, result } = command;
    const request = { files: Object.fromEntries(contentsOf(before)), args, dialect, env, now: before.now };
    const again = await engine.step({ ...request, seed: planner.seed.value }).catch(() => undefined);
    if (!again) return;
    if (again.ok === result.ok && !editsBetween(writtenBy(result), writtenBy(again)).length) {
      confirmed.set(command, digestOfStep(again));
    }
  }
}

/** A file that was removed counts as one with a content that no command writes. */
function writtenBy({ wrote }: Command["result"]): Files {
  return new Map(Object.entries(wrote).map(([path, content]) => [path, content ?? "\0"]));
}

/** Steps, and the situation that they lead to. */
class Script {
  readonly steps: ScenarioStep[];
  #at: Situation;
  /** Those that hold once another step follows: the flags of a `plan` count only while it is the last. */
  #lastingOptions: readonly string[];
  readonly #spellOut: Options["spellOut"];

  constructor(start: Scenario, spellOut: Options["spellOut"]) {
    this.#spellOut = spellOut;
    this.steps = [...start.steps];
    this.#at = asWritten(start);
    this.#lastingOptions = start.steps.findLast((step) => step.kind === "options")?.flags ?? [];
  }

  add({ label, before, after, command }: Step): void {
    const values = typed(before.values);
    const given = [...values].filter(([name, text]) => !command || command.env[`TF_VAR_${name}`] === text);
    this.reach(before, new Map(given), command?.dialect ?? this.#at.dialect);
    if (command) {
      const digest = command.restored ? confirmed.get(command) : digestOfStep(command.result);
      const trusted = digest !== undefined;
      this.steps.push({ kind: "run", args: command.args, ...(trusted && { digest }) });
      if (!trusted || this.#spellOut?.(command.args)) this.#edit(changesBetween(contentsOf(before), contentsOf(after)));
    } else if (before.now !== after.now) {
      this.steps.push({ kind: "clock", now: after.now });
    } else {
      this.#edit(changesBetween(contentsOf(before), contentsOf(after)));
      this.steps.push({ kind: "mark", label });
    }
    this.#at = { ...this.#at, files: contentsOf(after), now: after.now };
  }

  reach(moment: Moment, inputs: Values, dialect: Dialect): void {
    const { now, flags, env } = moment;
    const [at, files, length] = [this.#at, contentsOf(moment), this.steps.length];
    if (dialect !== at.dialect) this.steps.push({ kind: "dialect", dialect });
    if (now !== at.now) this.steps.push({ kind: "clock", now });
    this.#edit(editsBetween(at.files, files));
    this.#set("env", at.env, env);
    this.#set("input", at.inputs, inputs);
    const options = this.steps.length === length ? at.options : this.#lastingOptions;
    if (JSON.stringify(flags) !== JSON.stringify(options)) this.steps.push({ kind: "options", flags: [...flags] });
    this.#lastingOptions = flags;
    this.#at = { files, dialect, now, env, inputs, options: flags };
  }

  #edit(changes: FileChanges): void {
    for (const [path, content] of changes) {
      this.steps.push(content === null ? { kind: "remove", path } : { kind: "write", path, content });
    }
  }

  #set(kind: "env" | "input", before: Values, after: Values): void {
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      if (before.get(name) !== after.get(name)) this.steps.push({ kind, name, value: after.get(name) ?? null });
    }
  }
}
