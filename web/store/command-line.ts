// Tells a command from an expression, and splits it as a POSIX shell would. Nothing is ever expanded.
import { COMMANDS } from "../../wasm/js/scenario/scenario.js";

/** Gives the line that `parseCommand` reads as its arguments. */
export { commandLine } from "../../wasm/js/scenario/export/shell.js";

const PIECE = /(\s+)|\\\n|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\]+)/sy;

/** The arguments after `tofu`, or undefined for an expression. Throws if a quote is left open. */
export function parseCommand(input: string): string[] | undefined {
  const line = input.trim().replace(/^(tofu|terraform)(\s+|$)/, "");
  // No command's name is an expression when it stands alone or before a space.
  if (line === input.trim() && !COMMANDS.has(line.split(/\s/, 1)[0] ?? "")) return undefined;
  // An expression that is not quoted as a whole keeps its own quotes and spaces.
  const expression = /^console\s+([^\s'"-].*)/s.exec(line)?.[1];
  return expression ? ["console", expression] : split(line);
}

function split(line: string): string[] {
  const words: string[] = [];
  let inWord = false;
  for (PIECE.lastIndex = 0; PIECE.lastIndex < line.length; ) {
    const piece = PIECE.exec(line);
    if (!piece) throw new Error("A quote is never closed, or the line ends in a backslash.");
    const [, space, single, double, escaped, plain] = piece;
    const text = single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? plain;
    if (text !== undefined) words.push((inWord ? words.pop() : "") + text);
    inWord = text !== undefined || (inWord && !space);
  }
  return words;
}
