// Reads the notation of scenarios, which docs/sharing.md describes.
//
// Invariant: links and embeds hold this notation, so text that parses today means the same for ever.
import { dialectNamed } from "../dialect.js";
import { FORMS, readBody } from "./body.js";
import { type Claim, COMMANDS, type Run, type Scenario, type Step } from "./scenario.js";
import { readQuoted, splitWords } from "./words.js";

/** A mistake in a scenario's text, with the line that it is on. */
export class NotationError extends Error {
  /** From 1. */
  readonly line: number;
  /** The message without its line. Code stands between backticks. */
  readonly reason: string;

  constructor(line: number, reason: string) {
    super(`Line ${line}: ${reason}`);
    this.name = "NotationError";
    this.line = line;
    this.reason = reason;
  }
}

/** For text that may start with a file and no header, as an embed's does. */
export interface ParseOptions {
  /** Takes the text above the first header or `$` line as this file, and not as a description. */
  firstFile?: string;
}

/** Throws only `NotationError`. */
export function parseScenario(text: string, { firstFile }: ParseOptions = {}): Scenario {
  const scenario: Scenario = { steps: [] };
  const lines = text.replace(/^\uFEFF/, "").split(/\r?\n/);
  let at = 0;
  const linesBelow = () => {
    const start = at;
    while (at < lines.length && !startsStep(lines[at] ?? "")) at++;
    return lines.slice(start, at).join("\n");
  };

  const top = linesBelow();
  if (top.trim()) {
    if (firstFile === undefined) scenario.description = top.trim();
    else scenario.steps.push({ kind: "write", path: firstFile, content: readBody(top, []), line: 1 });
  }
  while (at < lines.length) {
    const first = (lines[at++] ?? "").trimEnd();
    const line = at;
    const below = linesBelow();
    try {
      const step = first.startsWith("$") ? readLine(scenario, first.slice(1).trim(), line) : readFile(first, below);
      if (step) scenario.steps.push({ ...step, line });
    } catch (error) {
      throw new NotationError(line, error instanceof Error ? error.message : String(error));
    }
  }
  return scenario;
}

/** Whether the line is a `$` line or a file's header. Either one ends the file above it. */
export function startsStep(line: string): boolean {
  return line.startsWith("$ ") || (line.startsWith("-- ") && line.trimEnd().slice(3).endsWith(" --"));
}

function readFile(header: string, body: string): Step {
  const inside = header.slice(3, -3).trim();
  const bare = /^\S*/.exec(inside)?.[0] ?? "";
  const { value, end } = inside.startsWith('"') ? readQuoted(inside, 0) : { value: bare, end: bare.length };
  const rest = inside.slice(end).trim();
  if (rest && !/^\(.*\)$/.test(rest)) throw new Error('Put a path with spaces in double quotes: `-- "a b.tf" --`.');
  const forms = rest.match(/[^\s,()]+/g) ?? [];
  const unknown = forms.find((form) => !FORMS.includes(form));
  if (unknown) throw new Error(`${code(unknown)} is not a form of file. They are: ${FORMS.map(code).join(", ")}.`);
  return { kind: "write", path: checkedPath(value), content: readBody(body, forms) };
}

/** Gives the line's step, or writes what it says into the scenario. */
function readLine(scenario: Scenario, text: string, line: number): Step | undefined {
  const word = /^\S*/.exec(text)?.[0] ?? "";
  const rest = text.slice(word.length).trim();
  const one = (example: string, pattern = /^/) => {
    const [only, ...more] = splitWords(rest);
    if (only === undefined || more.length || !pattern.test(only))
      throw new Error(`Write it as \`$ ${word} ${example}\`.`);
    return only;
  };
  switch (word) {
    case "rm":
      return { kind: "remove", path: checkedPath(one("main.tf")) };
    case "tofu":
    case "terraform":
      return { kind: "run", args: splitWords(rest) };
    case "console":
      return { kind: "run", args: rest ? [word, rest] : [word] };
    case "clock":
      return { kind: "clock", now: checkedTime(one("2026-01-01T00:00:00Z")) };
    case "step":
      return { kind: "mark", label: one("'cloud edit'", /./s) };
    case "options":
      return { kind: "options", flags: splitWords(rest) };
    case "env":
    case "input": {
      const [name = "", ...value] = one("NAME=VALUE", /^[^=]/).split("=");
      return { kind: word, name, value: value.length ? value.join("=") : null };
    }
    case "dialect":
      return { kind: "dialect", dialect: dialectNamed(one("terraform")) };
    case "seed":
      // Adding zero makes 0 of -0, which would print as 0.
      scenario.seed = Number(one("42", /^-?\d+$/)) + 0;
      if (!Number.isSafeInteger(scenario.seed)) throw new Error("A seed must be smaller than 2^53.");
      return undefined;
    case "tab":
      scenario.tab = one("Graph");
      return undefined;
    case "open":
      scenario.file = one("main.tf");
      return undefined;
    case "typed": {
      const [expression, module = "", ...more] = splitWords(rest);
      if (!expression || more.length) throw new Error("Write it as `$ typed 'local.a + 1'`.");
      scenario.typed ??= [];
      scenario.typed.push({ expression, module });
      return undefined;
    }
    case "asked":
      scenario.why = one("QUESTION");
      return undefined;
    case "select": {
      const [from = 0, to = 0] = one("120-134", /^\d{1,9}-\d{1,9}$/)
        .split("-")
        .map(Number);
      scenario.selection = { from, to };
      return undefined;
    }
    case "visit": {
      const [, step, side] = /^([1-9]\d{0,8}) +(before|after)$/.exec(rest) ?? [];
      if (side !== "before" && side !== "after")
        throw new Error("Write it as `$ visit 2 before` or `$ visit 2 after`.");
      scenario.visit = { step: Number(step), side };
      return undefined;
    }
    case "gave":
      lastRun(scenario, word).digest = one("DIGEST");
      return undefined;
    case "expect":
    case "says":
    case "as":
    case "before":
      addClaim(lastRun(scenario, word), { word, text: rest, line });
      return undefined;
    default:
      if (COMMANDS.has(word)) return { kind: "run", args: [word, ...splitWords(rest)] };
      throw new Error(
        `${code(`$ ${word}`)} is not a step. If the line belongs to a file, make that file \`(escaped)\`.`,
      );
  }
}

function lastRun({ steps }: Scenario, word: string): Run {
  const last = steps.at(-1);
  if (last?.kind !== "run") throw new Error(`\`$ ${word}\` must follow a command.`);
  return last;
}

function addClaim(run: Run, claim: Claim): void {
  if (!claim.text) throw new Error(`\`$ ${claim.word}\` needs text after it.`);
  run.claims ??= [];
  run.claims.push(claim);
}

function checkedPath(path: string): string {
  if (!path || path.includes("\0")) throw new Error("A path cannot be empty or hold a NUL.");
  return path;
}

function checkedTime(time: string): string {
  const shaped = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(time);
  if (!shaped || Number.isNaN(Date.parse(time))) throw new Error("Write a time as `2026-01-01T00:00:00Z`.");
  return time;
}

function code(text: string): string {
  return `\`${text.slice(0, 40).replaceAll("`", "'")}\``;
}
