// What a document states about its example: commands, each with lines that its output must have.

import { shellWords } from "../shell.js";
import type { Diagnostic, Result } from "../types.js";
import { headlineOf } from "./terminal.js";

/** One command of a transcript, with the output that the document claims for it. */
export interface Exchange {
  line: number;
  /** As the document has it. */
  typed: string;
  args: string[];
  stated: Stated[];
  /** The stated lines are the whole output. */
  isExact?: boolean;
}

/** One claimed line of output, with its line number in the document. */
export interface Stated {
  line: number;
  text: string;
}

/** A claim that does not hold, or text that states nothing clear. */
export class Mismatch extends Error {
  readonly line: number;
  /** What the command printed instead. */
  readonly output: string;

  constructor(line: number, message: string, output = "") {
    super(message);
    this.line = line;
    this.output = output;
  }
}

/** A `$` line is a command, and a `>` line a console expression. Throws a `Mismatch` for an empty block. */
export function exchangesOf(transcript: string, firstLine: number): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const [at, text] of transcript.split("\n").entries()) {
    const line = firstLine + at;
    const last = exchanges.at(-1);
    const typed = text.slice(2).trim();
    if (text.startsWith("> ")) exchanges.push({ line, typed, args: ["console", typed], stated: [], isExact: true });
    else if (text.startsWith("$ ")) exchanges.push({ line, typed, args: argumentsOf(typed, line), stated: [] });
    else if (text.trim()) {
      // Output under no command is the plan's.
      if (!last) exchanges.push({ line, typed: "plan", args: ["plan"], stated: [] });
      exchanges.at(-1)?.stated.push({ line, text });
    }
  }
  if (!exchanges.length) throw new Mismatch(firstLine - 1, "this block states nothing");
  return exchanges;
}

/** Throws a `Mismatch` unless the result is as stated. */
export function verify({ line, typed, stated, isExact }: Exchange, result: Result): void {
  const diagnostics = [...result.diagnostics, ...result.advice];
  const said = diagnostics.map((diagnostic) => `${headlineOf(diagnostic)}\n${diagnostic.detail}\n`).join("");
  const output = result.text + said;
  const wrong = (at: number, message: string) => new Mismatch(at, `\`${typed}\` ${message}`, output);
  const errors = stated.filter(({ text }) => text.trim().startsWith("Error:"));
  const isStated = (diagnostic: Diagnostic) => errors.some(({ text }) => matches(text, headlineOf(diagnostic)));
  const unstated = result.diagnostics.find((diagnostic) => diagnostic.severity === "error" && !isStated(diagnostic));
  if (unstated) throw wrong(errors[0]?.line ?? line, `fails with an error that is not stated: ${unstated.summary}`);
  if (!result.ok && !stated.length) throw wrong(line, "fails");
  const [gap] = result.ok ? (result.incomplete ?? []) : [];
  if (gap) throw wrong(line, `gives an incomplete answer: ${gap.summary}`);

  const linesOf = (text: string) => text.split("\n").filter((row) => row.trim());
  const printed = linesOf(result.text);
  let next = 0;
  for (const { line, text } of stated) {
    const isExactHere = isExact && result.ok;
    const at = printed.findIndex((row, index) => (isExactHere ? index === next : index >= next) && matches(text, row));
    if (at >= 0) next = at + 1;
    // Diagnostics stand beside the text, so their order does not count.
    else if (isExactHere || !linesOf(said).some((row) => matches(text, row))) {
      const isEarlier = !isExact && printed.some((row) => matches(text, row));
      throw wrong(line, `${isEarlier ? "prints this line earlier" : "does not print this line"}: ${text.trim()}`);
    }
  }
  if (isExact && result.ok && next < printed.length)
    throw wrong(stated.at(-1)?.line ?? line, "prints more than is stated");
}

/** Runs of spaces count as one, except inside quotes, and `...` stands for anything. */
function matches(stated: string, printed: string): boolean {
  const even = (text: string) => text.trim().replace(/("(?:[^"\\]|\\.)*")|\s+/g, (_, quoted) => quoted ?? " ");
  const [first = "", ...rest] = even(stated).split("...");
  const text = even(printed);
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = at < 0 ? -1 : text.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && text.slice(at).endsWith(last);
}

function argumentsOf(typed: string, line: number): string[] {
  const words = shellWords(typed);
  if (!words) throw new Mismatch(line, "unfinished command: a quote is never closed");
  return ["tofu", "terraform", "planpad"].includes(words[0] ?? "") ? words.slice(1) : words;
}
