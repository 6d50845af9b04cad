// Writes a scenario in the notation that `parseScenario` reads.
import { printBody } from "./body.js";
import { startsStep } from "./parse.js";
import { COMMANDS, type Run, type Scenario, type Step } from "./scenario.js";
import { FRAGILE, fitsOnLine, joinWords, quoted } from "./words.js";

/** Steps and settings survive exactly. A description is prose: a line of it that looks like a step is indented. */
export function printScenario(scenario: Scenario): string {
  const { description, seed, steps, tab, file, visit, typed = [], why, selection } = scenario;
  const prose = description?.split(/\r?\n/).map((line) => (startsStep(line) ? ` ${line}` : line));
  const lines = [
    ...(prose ?? []),
    seed !== undefined && `$ seed ${seed}`,
    ...steps.flatMap(printStep),
    visit && `$ visit ${visit.step} ${visit.side}`,
    tab !== undefined && line("tab", tab),
    file !== undefined && line("open", file),
    selection && `$ select ${selection.from}-${selection.to}`,
    why !== undefined && line("asked", why),
    ...typed.map(({ expression, module }) => line("typed", expression, ...(module ? [module] : []))),
  ];
  return lines.map((text) => (typeof text === "string" ? `${text}\n` : "")).join("");
}

function printStep(step: Step): string[] {
  switch (step.kind) {
    case "write": {
      const { body, forms } = printBody(step.content);
      const path = /^[^\s"]\S*$/.test(step.path) && !FRAGILE.test(step.path) ? step.path : quoted(step.path);
      return [`-- ${path}${forms.length ? ` (${forms.join(", ")})` : ""} --`, ...(body ? [body] : [])];
    }
    case "remove":
      return [line("rm", step.path)];
    case "run":
      return [
        printCommand(step),
        ...(step.digest === undefined ? [] : [line("gave", step.digest)]),
        ...(step.claims ?? []).map(({ word, text }) => `$ ${word} ${text.replaceAll("\n", " ")}`),
      ];
    case "clock":
      return [line("clock", step.now)];
    case "mark":
      return [line("step", step.label)];
    case "dialect":
      return [line("dialect", step.dialect)];
    case "options":
      return [line("options", ...step.flags)];
    case "env":
    case "input":
      return [line(step.kind, step.value === null ? step.name : `${step.name}=${step.value}`)];
  }
}

function printCommand({ args }: Run): string {
  const [command = "", expression = ""] = args;
  if (command !== "console") return COMMANDS.has(command) ? line(...args) : line("tofu", ...args);
  return args.length === 2 && fitsOnLine(expression) ? `$ console ${expression}` : line("tofu", ...args);
}

function line(...words: string[]): string {
  return `$ ${joinWords(words)}`;
}
