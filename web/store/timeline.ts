// The steps taken so far, and the way back to each.
//
// Invariant: steps never change, and nothing is dropped. Leaving the present saves it with its branch, and a change
// made while visiting a step starts a new branch.
import { batch, computed, effect, type Signal, signal, untracked } from "@preact/signals";
import type { Content, Dialect } from "../../wasm/js/types.js";
import type { Answer } from "../engine/protocol.js";
import { changesBetween, type Files } from "../files/contents.js";
import type { Flags } from "./flags.js";
import type { Notices } from "./notices.js";
import type { Values } from "./planner.js";
import type { Workspace, WorkspaceFile } from "./workspace.js";

/** All that the engine's answers depend on. */
export interface Moment {
  files: ReadonlyMap<string, WorkspaceFile>;
  now: string;
  flags: Flags;
  values: Values;
  env: Values;
}

/**
 * As a scenario, a step is the files that differ between the last step's `after` and its own `before`, and then its
 * `command`. One with no command is itself only a change to the files or the clock.
 */
export interface Step {
  label: string;
  before: Moment;
  after: Moment;
  command?: Command;
}

/** A command that has run, with all that is needed to run it again. */
export interface Command {
  args: string[];
  dialect: Dialect;
  env: Record<string, string>;
  result: Answer<"step">;
  /** Read back from saved work, so the engine that gave the result may not be this one. */
  restored?: boolean;
}

/** One line of history. */
export interface Branch {
  /** Those before the fork are shared with the branch that it came from. */
  steps: readonly Step[];
  /** Its work in progress, as it was when last left. */
  present?: Moment;
}

/** The earlier moment that is on screen. `index` counts the branch's steps from 0. */
export interface Visit {
  index: number;
  side: "before" | "after";
}

/** All that a timeline holds. `current` is what is on screen. */
export interface History {
  branches: readonly Branch[];
  branch: number;
  visit: Visit | undefined;
  current: Moment;
}

type Settings = { [Name in "now" | "flags" | "values" | "env"]: Signal<Moment[Name]> };

/** Going to a step restores its files, clock, options and inputs. */
export class Timeline {
  readonly branches = signal<readonly Branch[]>([{ steps: [] }]);
  /** A position in `branches`. */
  readonly branch = signal(0);
  /** Undefined in the present. */
  readonly visit = signal<Visit | undefined>(undefined);
  readonly steps = computed(() => this.branches.value[this.branch.value]?.steps ?? []);
  /** The step that led to what is on screen. */
  readonly latest = computed(() => this.steps.value[this.#stepsBehind() - 1]);

  readonly #workspace: Workspace;
  readonly #settings: Settings;
  readonly #notices: Notices;

  constructor(workspace: Workspace, settings: Settings, notices: Notices) {
    this.#workspace = workspace;
    this.#settings = settings;
    this.#notices = notices;
    effect(() => {
      const visited = this.#visited();
      if (!visited) return;
      // An input, an option or an environment variable is work too, and leaving the step would drop it.
      for (const part of [workspace.contents, settings.now, settings.flags, settings.values, settings.env])
        void part.value;
      if (!isSame(visited, this.capture())) untracked(() => this.#branchOff());
    });
  }

  capture(): Moment {
    const { now, flags, values, env } = this.#settings;
    const files = this.#workspace.files.peek();
    return { files, now: now.peek(), flags: flags.peek(), values: values.peek(), env: env.peek() };
  }

  /** The steps that led to what is on screen. */
  get stepsTaken(): readonly Step[] {
    return this.steps.value.slice(0, this.#stepsBehind());
  }

  get history(): History {
    return {
      branches: this.branches.value,
      branch: this.branch.value,
      visit: this.visit.value,
      current: this.capture(),
    };
  }

  /** Puts another history in the place of this one. */
  reset({ branches, branch, visit, current }: History): void {
    batch(() => {
      this.branches.value = branches;
      this.branch.value = branch;
      this.visit.value = visit;
      this.#restore(current);
    });
  }

  /** Call it before making the step's changes. */
  record(step: Step): void {
    this.#branchOff();
    this.#update({ steps: [...this.steps.value, step] });
  }

  /** Without a visit, goes to the branch's present. */
  go(visit: Visit | undefined, branch = this.branch.value): void {
    batch(() => {
      if (!this.visit.value) this.#update({ present: this.capture() });
      this.branch.value = branch;
      this.visit.value = visit;
      const moment = this.#visited() ?? this.branches.value[branch]?.present;
      if (moment) this.#restore(moment);
    });
  }

  #visited(): Moment | undefined {
    const visit = this.visit.value;
    return visit && this.steps.value[visit.index]?.[visit.side];
  }

  #stepsBehind(): number {
    const visit = this.visit.value;
    return visit ? visit.index + Number(visit.side === "after") : this.steps.value.length;
  }

  #branchOff(): void {
    const visited = this.#visited();
    if (!visited) return;
    const from = this.branch.value;
    const steps = this.stepsTaken;
    const present = this.branches.value[from]?.present;
    // After the last step, with no edits since, the visit is the present itself and needs no branch.
    const isPresent = steps.length === this.steps.value.length && present && isSame(present, visited);
    batch(() => {
      this.visit.value = undefined;
      if (isPresent) return;
      this.branch.value = this.branches.value.length;
      this.branches.value = [...this.branches.value, { steps }];
      this.#notices.tell(`Started branch ${this.branch.value + 1}. Your later work stays in branch ${from + 1}.`);
    });
  }

  #update(change: Partial<Branch>): void {
    const at = this.branch.value;
    this.branches.value = this.branches.value.map((branch, i) => (i === at ? { ...branch, ...change } : branch));
  }

  #restore({ files, now, flags, values, env }: Moment): void {
    const gone = this.#workspace.paths.value.map((path) => [path, undefined] as const);
    this.#workspace.change(new Map<string, WorkspaceFile | undefined>([...gone, ...files]));
    this.#settings.now.value = now;
    this.#settings.flags.value = flags;
    this.#settings.values.value = values;
    this.#settings.env.value = env;
  }
}

/** The moment's files as the engine takes them, without the editor's state. */
export function contentsOf({ files }: Moment): Files {
  return new Map([...files].map(([path, file]) => [path, file.content]));
}

/** A copy of the moment after a command's writes. Null removes a file. */
export function withWritten(moment: Moment, wrote: Record<string, Content | null>): Moment {
  const files = new Map(moment.files);
  for (const [path, content] of Object.entries(wrote)) {
    if (content === null) files.delete(path);
    else files.set(path, { content });
  }
  return { ...moment, files };
}

/** Compares contents only, so moving the cursor is no difference. */
export function filesDiffer(a: Moment, b: Moment): boolean {
  return changesBetween(contentsOf(a), contentsOf(b)).length > 0;
}

/** Whether the files and all the settings are equal. */
export function isSame(a: Moment, b: Moment): boolean {
  const settings = ({ now, flags, values, env }: Moment) => JSON.stringify([now, flags, [...values], [...env]]);
  return !filesDiffer(a, b) && settings(a) === settings(b);
}
