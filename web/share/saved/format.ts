// The form in which a workspace is saved: a summary, and numbered parts. Part 0 is the whole, which names steps and
// contents by their numbers, so a keystroke rewrites only it and one file.
//
// Invariants: every later release reads versions 1 and 2. What commands wrote is saved, never replayed, so saved work opens
// without the engine, and is the same under any release. Nothing that is read is trusted to have its shape.
import { DEFAULT_DIALECT, isDialect } from "../../../wasm/js/dialect.js";
import * as Code from "../../../wasm/js/generated/codes.js";
import { parseScenario } from "../../../wasm/js/scenario/parse.js";
import { printScenario } from "../../../wasm/js/scenario/print.js";
import type { Scenario } from "../../../wasm/js/scenario/scenario.js";
import type { Content, Dialect } from "../../../wasm/js/types.js";
import type { Work } from "../../store/load.js";
import type { Ran } from "../../store/runner.js";
import type { Command, Moment, Step, Visit } from "../../store/timeline.js";
import type { WorkspaceFile } from "../../store/workspace.js";
import { check, fields, flag, list, maybe, number, pairs, text } from "./shapes.js";

/** Version 2 adds the dialect of the workspace and of each command. */
export const VERSION = 2;

/** What the list of saved work shows, stored apart so that listing reads no files. */
export interface Summary {
  version: number;
  title: string;
  files: number;
  steps: number;
  /** When it was last edited, in milliseconds since 1970. */
  updated: number;
  /** Counts the saves. */
  revision: number;
  /** It began as somebody's link, so the plain address prefers other work. */
  fromLink: boolean;
}

/** A stored workspace by part number, not yet checked. */
export type Parts = ReadonlyMap<number, unknown>;

/** Numbers the parts of one workspace. What stays the same between two calls keeps its number. */
export class Packer {
  #numbers = new Map<Content | Step | Scenario, number>();
  #last = 0;

  /** Each part comes as a function, since most are saved already. */
  pack({ history, seed, dialect, unplayed, tab, file }: Work): Map<number, () => unknown> {
    const [earlier, numbers] = [this.#numbers, new Map<Content | Step | Scenario, number>()];
    const parts = new Map<number, () => unknown>();
    const add = (key: Content | Step | Scenario, part: () => unknown) => {
      const partNumber = numbers.get(key) ?? earlier.get(key) ?? ++this.#last;
      numbers.set(key, partNumber);
      parts.set(partNumber, part);
      return partNumber;
    };
    const moment = ({ files, now, flags, values, env }: Moment) => ({
      files: [...files].map(([path, { content, note }]) => ({ path, part: add(content, () => content), note })),
      now,
      flags,
      values: [...values],
      env: [...env],
    });
    const step = (taken: Step) => {
      const [before, after] = [moment(taken.before), moment(taken.after)];
      return add(taken, () => ({
        label: taken.label,
        before,
        after,
        command: taken.command && packCommand(taken.command),
      }));
    };
    const whole = {
      branches: history.branches.map(({ steps, present }) => ({
        steps: steps.map(step),
        present: present && moment(present),
      })),
      branch: history.branch,
      visit: history.visit,
      current: moment(history.current),
      unplayed: unplayed && add(unplayed, () => printScenario(unplayed)),
      seed,
      dialect,
      tab,
      file,
    };
    this.#numbers = numbers;
    return parts.set(0, () => whole);
  }
}

/** Why a summary's workspace cannot be opened, if the summary shows that. */
export function problemOf(summary: unknown): "newer" | "damaged" | undefined {
  try {
    const { version, title, files, steps, updated, revision } = fields(summary);
    if (number(version) > VERSION) return "newer";
    check(number(version) >= 1);
    text(title);
    for (const count of [files, steps, updated, revision]) number(count);
    return undefined;
  } catch {
    return "damaged";
  }
}

/** Throws if the parts are damaged. */
export function unpack(parts: Parts): Work {
  const whole = fields(parts.get(0));
  // Branches share the steps before their fork.
  const steps = new Map<unknown, Step>();
  const step = (part: unknown) => {
    const unpacked = steps.get(part) ?? unpackStep(parts.get(number(part)), parts);
    steps.set(part, unpacked);
    return unpacked;
  };
  const branches = list(whole.branches, (branch) => ({
    steps: list(fields(branch).steps, step),
    present: maybe(fields(branch).present, (present) => unpackMoment(present, parts)),
  }));
  const branch = number(whole.branch);
  const visit = maybe(whole.visit, unpackVisit);
  check(branches[branch] && (!visit || branches[branch].steps[visit.index]));
  return {
    history: { branches, branch, visit, current: unpackMoment(whole.current, parts) },
    unplayed: maybe(whole.unplayed, (part) => parseScenario(text(parts.get(number(part))))),
    seed: maybe(whole.seed, number),
    dialect: unpackDialect(whole.dialect),
    tab: maybe(whole.tab, text),
    file: maybe(whole.file, text),
  };
}

function packCommand({ args, dialect, env, result }: Command) {
  const { ok, text, diagnostics, advice, events, steps } = result;
  return {
    args,
    dialect,
    env: Object.entries(env),
    ok,
    text,
    diagnostics,
    advice,
    events,
    steps,
    wrote: Object.keys(result.wrote),
  };
}

function unpackStep(saved: unknown, parts: Parts): Step {
  const step = fields(saved);
  const [before, after] = [unpackMoment(step.before, parts), unpackMoment(step.after, parts)];
  return {
    label: text(step.label),
    before,
    after,
    command: maybe(step.command, (command) => unpackCommand(command, after)),
  };
}

function unpackCommand(saved: unknown, after: Moment): Command {
  const command = fields(saved);
  const wrote = list(command.wrote, text).map((path) => [path, after.files.get(path)?.content ?? null]);
  const result = {
    ok: flag(command.ok),
    text: text(command.text),
    diagnostics: list(command.diagnostics, unpackDiagnostic),
    advice: list(command.advice, unpackDiagnostic),
    events: maybe(command.events, (events) => list(events, having({ action: text, address: text }))),
    steps: maybe(command.steps, (steps) => list(steps, having({ address: text, node: text, waitsFor: anyList }))),
    wrote: Object.fromEntries(wrote),
  } as Ran;
  const dialect = unpackDialect(command.dialect);
  return {
    args: list(command.args, text),
    dialect,
    env: Object.fromEntries(pairs(command.env)),
    result,
    restored: true,
  };
}

/** The first release saved no codes. Such a diagnostic keeps its words, under a code that claims nothing about it. */
function unpackDiagnostic(saved: unknown): unknown {
  const diagnostic = fields(having({ summary: text, detail: text, labels: anyList, hints: anyList })(saved));
  return { ...diagnostic, code: maybe(diagnostic.code, text) ?? Code.SavedByEarlierRelease.code };
}

function unpackMoment(saved: unknown, parts: Parts): Moment {
  const { files, now, flags, values, env } = fields(saved);
  const file = (entry: unknown): [string, WorkspaceFile] => {
    const { path, part, note } = fields(entry);
    const content = parts.get(number(part));
    check(typeof content === "string" || content instanceof Uint8Array);
    if (note === undefined) return [text(path), { content }];
    return [text(path), { content, note: { summary: text(fields(note).summary), detail: text(fields(note).detail) } }];
  };
  return {
    files: new Map(list(files, file)),
    now: text(now),
    flags: list(flags, text),
    values: new Map(pairs(values)),
    env: new Map(pairs(env)),
  };
}

/** Version 1 has none. */
function unpackDialect(saved: unknown): Dialect {
  const dialect = saved ?? DEFAULT_DIALECT;
  check(isDialect(dialect));
  return dialect;
}

function unpackVisit(saved: unknown): Visit {
  const { index, side } = fields(saved);
  check(side === "before" || side === "after");
  return { index: number(index), side };
}

/** Checks the fields that the page cannot do without, and keeps the others. */
function having(wanted: Record<string, (value: unknown) => unknown>) {
  return (value: unknown) => {
    for (const [name, read] of Object.entries(wanted)) read(fields(value)[name]);
    return value;
  };
}

function anyList(value: unknown): unknown[] {
  return list(value, (item) => item);
}
