// A command line in parts, as the engine read it, for the few flags that concern a terminal or a disk.

import { diagnosticOf, type Headline } from "../diagnostics.js";
import * as Code from "../generated/codes.js";
import type { CommandLine, GivenFlag } from "../generated/types.js";
import type { Session } from "../session.js";
import type { Diagnostic } from "../types.js";

/** Ends the program with an error of the command line's own. Code stands between backticks in the detail. */
export class Refusal extends Error {
  readonly diagnostic: Diagnostic;

  constructor(headline: Headline, detail: string, ...hints: string[]) {
    super(headline.summary);
    this.diagnostic = { ...diagnosticOf("error", headline, detail), hints };
  }
}

/**
 * A parsed command. The program takes out the flags that it handles itself, and `args` gives the rest to the engine.
 */
export class Command {
  /** Such as `plan` or `state mv`. */
  readonly name: string;
  /** What the engine's table of commands says about it. */
  readonly traits: Readonly<Omit<CommandLine, "name" | "flags" | "operands">>;
  /** What follows the flags. */
  operands: string[];
  #flags: GivenFlag[];

  /** For the flags of a saved plan, which were right when it was saved. */
  static async ofSavedPlan(engine: Session, name: string, flags: string[]): Promise<Command> {
    const { command } = await engine.ask(["commands.read", [name, ...flags]]);
    if (command) return new Command(command);
    throw new Refusal(Code.FailedToParseCommandLineFlags, `The saved plan has a flag that \`${name}\` does not take.`);
  }

  constructor({ name, flags, operands, ...traits }: CommandLine) {
    this.name = name;
    this.traits = traits;
    this.operands = [...operands];
    this.#flags = flags.map((flag) => ({ ...flag }));
  }

  /** As the engine takes them. */
  get args(): string[] {
    return [...this.name.split(" "), ...this.flags, "--", ...this.operands];
  }

  get flags(): string[] {
    return this.flagsWhere(() => true);
  }

  /** The flags whose name is wanted, as the engine takes them. */
  flagsWhere(isWanted: (name: string) => boolean): string[] {
    const written = ({ name, value, isSwitch }: GivenFlag) =>
      isSwitch && value === "true" ? `-${name}` : `-${name}=${value}`;
    return this.#flags.filter(({ name }) => isWanted(name)).map(written);
  }

  values(name: string): string[] {
    return this.#flags.filter((flag) => flag.name === name).map(({ value }) => value);
  }

  /** The value of a switch, if it is given. When it is repeated, the last one wins. */
  switch(name: string): boolean | undefined {
    const value = this.values(name).at(-1);
    return value === undefined ? undefined : value === "true";
  }

  /** Reads a switch, and keeps it from the engine. */
  takeSwitch(name: string): boolean {
    return this.takeValue(name) === "true";
  }

  /** Reads an option, and keeps it from the engine. */
  takeValue(name: string): string | undefined {
    const value = this.values(name).at(-1);
    this.#flags = this.#flags.filter((flag) => flag.name !== name);
    return value;
  }

  /** Rewrites every path that it names, and gives those that it reads and those that it writes. */
  mapPaths(change: (path: string) => string): NamedPaths {
    const flags = this.#flags.filter(({ isPath, value }) => isPath && value);
    for (const flag of flags) flag.value = change(flag.value);
    const { operandsArePaths } = this.traits;
    if (operandsArePaths) this.operands = this.operands.map(change);
    const paths = (isOutput: boolean) => flags.filter((flag) => flag.isOutput === isOutput).map(({ value }) => value);
    return { inputs: [...paths(false), ...(operandsArePaths ? this.operands : [])], outputs: paths(true) };
  }
}

/** The paths on a command line, by whether the command reads or writes them. */
export interface NamedPaths {
  inputs: string[];
  outputs: string[];
}

export { messageOf } from "../diagnostics.js";
