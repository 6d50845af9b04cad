// Tells a command from an expression, and splits it as a POSIX shell would. Nothing is ever expanded.

import { DIALECTS } from "../../wasm/js/dialect.js";
import { isChdir } from "../../wasm/js/scenario/chdir.js";
import { COMMANDS } from "../../wasm/js/scenario/scenario.js";
import { commandLine, shellWords } from "../../wasm/js/shell.js";
import type { Dialect } from "../../wasm/js/types.js";

/** The command as it would be typed in a shell, with the dialect's program first. */
export function typedAs(dialect: Dialect, args: string[]): string {
  return `${DIALECTS[dialect].program} ${commandLine(args)}`;
}

/** The arguments after `tofu`, or undefined for an expression. Throws if a quote is left open. */
export function parseCommand(input: string): string[] | undefined {
  const line = input.trim().replace(/^(tofu|terraform)(\s+|$)/, "");
  // No command's name is an expression when it stands alone or before a space.
  const [first = ""] = line.split(/\s/, 1);
  if (line === input.trim() && !COMMANDS.has(first) && !isChdir(first)) return undefined;
  // An expression that is not quoted as a whole keeps its own quotes and spaces.
  const expression = /^console\s+([^\s'"-].*)/s.exec(line)?.[1];
  const args = expression ? ["console", expression] : shellWords(line, { joinsLines: true });
  if (!args) throw new Error("A quote is never closed, or the line ends in a backslash.");
  return args;
}
