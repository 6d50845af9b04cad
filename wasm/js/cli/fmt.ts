// `fmt`, with what only a terminal has: `-diff`, `-` for stdin, and exit codes of its own.

import { buffer } from "node:stream/consumers";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { contentOf } from "../content.js";
import { firstError } from "../diagnostics.js";
import type { Content, Result } from "../types.js";
import type { Command } from "./command.js";
import { Folder, type Setting } from "./folder.js";

const STDIN = "<stdin>.tf";

/** Gives the exit code: 2 for an error, and 3 if `-check` finds a file to change. */
export async function format(setting: Setting, command: Command): Promise<number> {
  const wantsDiff = command.takeSwitch("diff");
  if (command.operands.join() === "-") return formatInput(setting, command, wantsDiff);
  const folder = await Folder.open(setting, command);
  const result = await folder.ask(command.args);
  await folder.keep(result.wrote);
  let text = result.text;
  if (wantsDiff) {
    const { wrote } = await folder.ask([
      "fmt",
      ...command.flags,
      "-check=false",
      "-write=true",
      "--",
      ...command.operands,
    ]);
    const name = (path: string) => (command.switch("list") === false ? "" : `${path}\n`);
    const diffs = Object.entries(wrote).map(([path, after]) => name(path) + diff(path, folder.files[path], after));
    text = diffs.join("");
  }
  setting.terminal.text(text);
  await setting.terminal.diagnostics(result.diagnostics, folder.files);
  return exitCode(result);
}

async function formatInput({ engine, terminal }: Setting, command: Command, wantsDiff: boolean): Promise<number> {
  const files = { [STDIN]: contentOf(await buffer(process.stdin)) };
  const isCheck = command.takeSwitch("check");
  const result = await engine.run({ files, args: ["fmt", ...command.flags, "-write=true", STDIN] });
  await terminal.diagnostics(result.diagnostics, files);
  if (!result.ok) return exitCode(result);
  const formatted = result.wrote[STDIN];
  if (wantsDiff) terminal.text(formatted ? diff("<stdin>", files[STDIN], formatted) : "");
  else if (!isCheck) process.stdout.write(formatted ?? files[STDIN]);
  return isCheck && formatted !== undefined ? 3 : 0;
}

function diff(path: string, before: Content | undefined, after: Content | null): string {
  const text = (content?: Content | null) => Buffer.from(content ?? "").toString();
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(`old/${path}`, `new/${path}`, text(before), text(after), undefined, undefined, options);
}

function exitCode({ ok, diagnostics }: Result): number {
  // A failure without an error means that `-check` found a file to change.
  if (firstError(diagnostics)) return 2;
  return ok ? 0 : 3;
}
