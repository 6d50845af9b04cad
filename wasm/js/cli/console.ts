// `console`: evaluates its argument, or else each expression on stdin.
import { createInterface } from "node:readline";
import type { Diagnostic } from "../types.js";
import type { Command } from "./command.js";
import { Folder, type Setting } from "./folder.js";

const HELP = "Type an expression to see its value. `exit` or Ctrl+D ends the console.\n";
const INPUT = "<console-input>";

export async function openConsole(setting: Setting, command: Command): Promise<number> {
  const { terminal } = setting;
  const folder = await Folder.open(setting, command);
  const evaluate = async (...operands: string[]) => folder.ask(["console", ...command.flags, ...operands]);
  if (command.operands.length) {
    const { ok, text, diagnostics } = await evaluate(...command.operands);
    terminal.diagnostics([...diagnostics, ...folder.workspace.advice], {
      ...folder.sources(),
      [INPUT]: command.operands.join().trim(),
    });
    terminal.text(text);
    return ok ? 0 : 1;
  }

  // What is wrong with the configuration is said once, before the first expression.
  const opening = await evaluate("null");
  terminal.diagnostics([...opening.diagnostics, ...folder.workspace.advice], folder.sources());
  if (!opening.ok) return 1;
  const said = new Set(opening.diagnostics.map((own) => JSON.stringify(own)));
  const isNew = (own: Diagnostic) => !said.has(JSON.stringify(own));

  for await (const expression of expressions()) {
    if (expression === "exit") break;
    if (expression === "" || expression === "help") {
      terminal.text(expression ? HELP : "\n");
      continue;
    }
    const { ok, text, diagnostics } = await evaluate(expression);
    terminal.diagnostics(diagnostics.filter(isNew), { ...folder.files, [INPUT]: expression });
    terminal.text(text);
    if (!ok && !process.stdin.isTTY) return 1;
  }
  return 0;
}

/** Whether more lines belong to this one: it has an open bracket or heredoc. */
function isUnfinished(text: string): boolean {
  const code = text.replace(/"(?:[^"\\\n]|\\.)*"|(?:#|\/\/).*|<<-?(\w+)\n(?:.*\n)*?[ \t]*\1$/gm, "");
  return /<<-?\w+$/m.test(code) || code.split(/[([{]/).length > code.split(/[)\]}]/).length;
}

async function* expressions(): AsyncGenerator<string> {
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
      if (!isUnfinished(pending)) {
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
