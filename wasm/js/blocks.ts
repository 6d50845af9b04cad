// Makes a scenario of the code blocks of one example in a document. `<plan-pad>` and `planpad check` both read so.
//
// Invariant: published pages rely on these rules, so blocks that mean something today mean the same for ever.
import { parseScenario, startsStep } from "./scenario/parse.js";
import type { Scenario, Step } from "./scenario/scenario.js";

/** One code block of a document. A hidden one takes part in the example, but gets no tab. */
export interface Block {
  text: string;
  /** With a name, the text is that file and nothing else. */
  file?: string;
  hidden?: boolean;
  /** In an exercise, a block that is not part of what the reader starts from. */
  role?: "goal" | "solution";
}

/** A scenario, with how its steps relate to the blocks that it was read from. */
export interface Example {
  scenario: Scenario;
  /** The paths whose last text is from a block that is not hidden, in order. */
  shown: string[];
  /** The position in the list of the block that each step is from. */
  origins: Map<Step, number>;
}

/** Throws only `NotationError`, with a line within its block. The blocks follow the steps of `base`. */
export function exampleOf(blocks: readonly Block[], base?: Pick<Example, "scenario" | "shown">): Example {
  const scenario: Scenario = { ...base?.scenario, steps: [...(base?.scenario.steps ?? [])] };
  const shown = new Set(base?.shown);
  const origins = new Map<Step, number>();
  /** Since the last command. A block without a name never replaces one of these. */
  const written = new Set<string>();
  for (const [at, block] of blocks.entries()) {
    if (block.role) continue;
    const { steps, ...settings } = scenarioOf(block, written);
    Object.assign(scenario, settings);
    for (const step of steps) {
      scenario.steps.push(step);
      origins.set(step, at);
      if (step.kind === "run") written.clear();
      if (step.kind === "write") written.add(step.path);
      if (step.kind === "write" && !block.hidden) shown.add(step.path);
      else if ("path" in step) shown.delete(step.path);
    }
  }
  return { scenario, shown: [...shown], origins };
}

/** Whether it has a step's line where HCL could not: outside heredocs and comments. */
function isNotation(text: string): boolean {
  const code = text.replace(
    /^(?:-- .*|\$ .*)|<<-?([\w-]+)\r?\n[\s\S]*?^[ \t]*\1[ \t\r]*$|^[ \t]*\/\*[\s\S]*?\*\//gm,
    (found) => (startsStep(found) ? found : ""),
  );
  return code.split("\n").some(startsStep);
}

function scenarioOf({ text, file, hidden }: Block, written: ReadonlySet<string>): Scenario {
  if (!file && isNotation(text)) return parseScenario(text, { firstFile: "main.tf" });
  const stem = hidden ? "setup" : "main";
  let path = file || `${stem}.tf`;
  for (let count = 2; !file && written.has(path); count++) path = `${stem}-${count}.tf`;
  return { steps: [{ kind: "write", path, content: `${text.trimEnd()}\n` }] };
}

/** The text of a `<pre>` without the blank lines around it, and without the indentation of the HTML around it. */
export function tidied(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/[^ \t]/)) : least),
    Infinity,
  );
  return lines.map((line) => line.slice(indent)).join("\n");
}

/** The role of a code block, given whether it or an element around it has an attribute. */
export function roleOf(has: (attribute: string) => boolean): Block["role"] {
  return (["goal", "solution"] as const).find((role) => has(`data-${role}`));
}
