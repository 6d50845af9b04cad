// A command line in parts. The engine judges the flags: this only finds the few that concern a terminal or a disk.

import { diagnosticOf, type Headline } from "../diagnostics.js";
import * as Code from "../generated/codes.js";
import type { Diagnostic } from "../types.js";

/** Ends the program with an error of the command line's own. Code stands between backticks in the detail. */
export class Refusal extends Error {
  readonly diagnostic: Diagnostic;

  constructor(headline: Headline, detail: string, ...hints: string[]) {
    super(headline.summary);
    this.diagnostic = { ...diagnosticOf("error", headline, detail), hints };
  }
}

export class Command {
  /** Such as `plan` or `state mv`. */
  readonly name: string;
  /** What follows the flags. */
  operands: string[];
  #flags: [name: string, value: string | undefined][] = [];

  constructor(args: readonly string[]) {
    const rest = [...args];
    this.name = rest.splice(0, GROUPS.includes(rest[0] ?? "") ? 2 : 1).join(" ");
    // These take flags after their argument too.
    const early = ["why", "inspect"].includes(this.name) && !rest[0]?.startsWith("-") ? rest.splice(0, 1) : [];
    for (let found: RegExpExecArray | null; (found = FLAG.exec(rest[0] ?? "")); ) {
      const [, name = "", value] = found;
      rest.shift();
      const isValued = VALUED.includes(name) && !(this.name === "show" && name === "state");
      this.#flags.push([name, value ?? (isValued ? rest.shift() : undefined)]);
    }
    this.operands = [...early, ...rest];
  }

  /** As the engine takes them. */
  get args(): string[] {
    return [...this.name.split(" "), ...this.flags, ...this.operands];
  }

  get flags(): string[] {
    return this.#flags.map(([name, value]) => (value === undefined ? `-${name}` : `-${name}=${value}`));
  }

  values(name: string): string[] {
    return this.#flags.flatMap(([own, value]) => (own === name && value !== undefined ? [value] : []));
  }

  /** The last word on a switch, if there is any. */
  switch(name: string): boolean | undefined {
    const flag = this.#flags.findLast(([own]) => own === name);
    if (!flag) return undefined;
    const value = flag[1] ?? "true";
    if (!/^(true|t|1|false|f|0)$/i.test(value)) {
      throw new Refusal(Code.FailedToParseCommandLineFlags, `\`-${name}\` is \`true\` or \`false\`, not \`${value}\`.`);
    }
    return /^[t1]/i.test(value);
  }

  /** Reads a switch, and keeps it from the engine. */
  takeSwitch(name: string): boolean {
    const isOn = this.switch(name) ?? false;
    this.#flags = this.#flags.filter(([own]) => own !== name);
    return isOn;
  }

  /** Reads an option, and keeps it from the engine. Without a value it stays, for the engine to refuse. */
  takeValue(name: string): string | undefined {
    const value = this.values(name).at(-1);
    this.#flags = this.#flags.filter((flag) => flag[0] !== name || flag[1] === undefined);
    return value;
  }

  /** Rewrites every path that it names, and gives them. */
  mapPaths(change: (path: string) => string): string[] {
    for (const flag of this.#flags) if (PATH_FLAGS.includes(flag[0]) && flag[1]) flag[1] = change(flag[1]);
    const takesPaths = PATH_COMMANDS.includes(this.name);
    if (takesPaths) this.operands = this.operands.map((path) => (path === "--" ? path : change(path)));
    return [...PATH_FLAGS.flatMap((name) => this.values(name)), ...(takesPaths ? this.operands : [])];
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const GROUPS = ["state", "workspace"];
/** An expression such as `-1` or `-var.n` is not one. */
const FLAG = /^--?([a-z][a-z-]*)(?:=(.*))?$/s;
const PATH_FLAGS = ["var-file", "state", "state-out", "generate-config-out", "out", "test-directory"];
const PATH_COMMANDS = ["fmt", "show", "apply", "0.12upgrade"];
/** Their value can be the next word. */
const VALUED = [
  ...PATH_FLAGS,
  ..."var target exclude replace filter id type lock-timeout parallelism backup backup-out config site keep".split(" "),
];
