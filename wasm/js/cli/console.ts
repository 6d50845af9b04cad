// `console`: evaluates its argument, or else each expression on stdin.
import { createInterface } from "node:readline";
import type { Session } from "../session.js";
import type { Diagnostic } from "../types.js";
import type { Command } from "./command.js";
import { Folder, type Setting } from "./folder.js";

const HELP = "Type an expression to see its value. `exit` or Ctrl+D ends the console.\n";
const INPUT = "<console-input>";

/** Gives the exit code. The first error ends piped input, but not a session at a terminal. */
export async function openConsole(setting: Setting, command: Command): Promise<number> {
  const { engine, terminal } = setting;
  const folder = await Folder.inProject(setting, command);
  const evaluate = async (...operands: string[]) => folder.ask(["console", ...command.flags, "--", ...operands]);
  if (command.operands.length) {
    const { ok, text, diagnostics } = await evaluate(...command.operands);
    await terminal.diagnostics([...diagnostics, ...folder.workspace.advice], {
      ...folder.sources(),
      [INPUT]: command.operands.join().trim(),
    });
    terminal.text(text);
    return ok ? 0 : 1;
  }

  // What is wrong with the configuration is said once, before the first expression.
  const opening = await evaluate("null");
  await terminal.diagnostics([...opening.diagnostics, ...folder.workspace.advice], folder.sources());
  if (!opening.ok) return 1;
  const said = new Set(opening.diagnostics.map((diagnostic) => JSON.stringify(diagnostic)));
  const isNew = (diagnostic: Diagnostic) => !said.has(JSON.stringify(diagnostic));

  for await (const expression of expressions(engine)) {
    if (expression === "exit") break;
    if (expression === "" || expression === "help") {
      terminal.text(expression ? HELP : "\n");
      continue;
    }
    const { ok, text, diagnostics } = await evaluate(expression);
    await terminal.diagnostics(diagnostics.filter(isNew), { ...folder.files, [INPUT]: expression });
    terminal.text(text);
    if (!ok && !process.stdin.isTTY) return 1;
  }
  return 0;
}

async function* expressions(engine: Session): AsyncGenerator<string> {
  const output = process.stdin.isTTY ? process.stdout : undefined;
  const lines = createInterface({ input: process.stdin, output, crlfDelay: Number.POSITIVE_INFINITY });
  let isOpen = true;
  lines.on("close", () => (isOpen = false));
  let pending = "";
  const prompt = () => {
    lines.setPrompt(pending ? "  " : "> ");
    if (output && isOpen) lines.prompt();
  };
  prompt();
  try {
    for await (const line of lines) {
      pending += `${line}\n`;
      if (!(await engine.ask(["console.isUnfinished", pending]))) {
        yield pending.trim();
        pending = "";
      }
      prompt();
    }
    if (pending) yield pending.trim();
  } finally {
    lines.close();
  }
}
