#!/usr/bin/env node
// The `planpad` program: OpenTofu's command line over the engine, and `reset`, `share`, `diff` and `check`.
import fs from "node:fs";
import { DEFAULT_DIALECT, dialectNamed } from "../dialect.js";
import * as Code from "../generated/codes.js";
import { shellWords } from "../shell.js";
import type { Dialect } from "../types.js";
import { Command, messageOf, Refusal } from "./command.js";
import type { Setting } from "./folder.js";
import { runCommand } from "./run.js";
import { startEngine } from "./start.js";
import { Terminal } from "./terminal.js";

/** The commands that take more than `runCommand`. Each is loaded only when it is run. */
const RUNNERS = new Map<string, (setting: Setting, command: Command) => Promise<number>>([
  ["console", async (...given) => (await import("./console.js")).openConsole(...given)],
  ["fmt", async (...given) => (await import("./fmt.js")).format(...given)],
  ["reset", async (...given) => (await import("./layer/reset.js")).reset(...given)],
  ["share", async (...given) => (await import("./share.js")).share(...given)],
  ["render", async (...given) => (await import("./render.js")).render(...given)],
  ["diff", async (...given) => (await import("./diff.js")).diff(...given)],
  ["check", async (...given) => (await import("./check.js")).check(...given)],
]);

const EMPTY_DISK = { unread: [], schemas: [], listed: {} };

async function main(args: string[], terminal: Terminal): Promise<number> {
  const engine = await startEngine();
  terminal.engine = engine;
  const typed = await engine.ask(["commands.read", args]);
  const globals = useGlobals(typed.globals);
  const words = withEnvironmentFlags(args.slice(typed.globals.length), typed.nameLength);
  const line = await engine.ask(["commands.read", words]);
  terminal.allowsColour = !line.isPlain;
  if (!line.command || line.command.name === "help") {
    // Help and mistakes need no file. With a disk, help is worded for this program.
    const { ok, text, diagnostics } = await engine.run({
      files: {},
      args: words,
      dialect: globals.dialect,
      now: globals.now,
      disk: EMPTY_DISK,
    });
    terminal.text(text);
    if (!line.isStream) await terminal.diagnostics(diagnostics);
    return words.length ? Number(!ok) : 127;
  }
  const command = new Command(line.command);
  command.takeSwitch("no-color");
  const variables = Object.entries(process.env).filter(([name]) => /^TF_(VAR_.|WORKSPACE$)/.test(name));
  const env = Object.fromEntries(variables.map(([name, value]) => [name, value ?? ""]));
  return (RUNNERS.get(command.name) ?? runCommand)({ engine, terminal, env, ...globals }, command);
}

function useGlobals(
  flags: [name: string, value: string][],
): Pick<Setting, "root" | "start" | "dialect" | "seed" | "now"> {
  const given: Record<string, string> = {};
  for (const [name, value] of flags) {
    if (!value) throw new Refusal(Code.InvalidOption(name), `Write it with an equals sign: \`-${name}=VALUE\`.`);
    given[name] = value;
  }
  const seed = given.seed === undefined ? undefined : Number(given.seed);
  if (seed !== undefined && !Number.isSafeInteger(seed)) {
    throw new Refusal(Code.InvalidSeedOption, `\`${given.seed}\` is not a whole number below 2^53.`);
  }
  const dialect = dialectOf(given.dialect ?? process.env.PLANPAD_DIALECT);
  try {
    const start = fs.realpathSync.native(".");
    if (given.chdir) process.chdir(given.chdir);
    return { root: fs.realpathSync.native("."), start, dialect, seed, now: given.now };
  } catch (error) {
    throw new Refusal(Code.InvalidChdirOption, `${messageOf(error)}.`);
  }
}

function dialectOf(name: string | undefined): Dialect {
  try {
    return name ? dialectNamed(name) : DEFAULT_DIALECT;
  } catch (error) {
    throw new Refusal(Code.InvalidOption("dialect"), messageOf(error));
  }
}

/** Those of `TF_CLI_ARGS` and `TF_CLI_ARGS_name` come first, so that typed ones win. */
function withEnvironmentFlags(args: string[], nameLength: number): string[] {
  if (!nameLength) return args;
  const words = args.slice(0, nameLength);
  const names = ["TF_CLI_ARGS", ["TF_CLI_ARGS", ...words].join("_")];
  const flags = names.flatMap((name) => {
    const given = shellWords(process.env[name] ?? "");
    if (!given) throw new Refusal(Code.UnfinishedCommand, "A quote is never closed.");
    return given;
  });
  return args.toSpliced(words.length, 0, ...flags);
}

// A reader such as `head` may stop early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
const terminal = new Terminal();
try {
  process.exitCode = await main(process.argv.slice(2), terminal);
} catch (error) {
  const isSystem = error instanceof Error && "syscall" in error;
  if (!(error instanceof Refusal || isSystem)) throw error;
  await terminal.diagnostics([
    (error instanceof Refusal ? error : new Refusal(Code.FailedToUseFile, error.message)).diagnostic,
  ]);
  process.exitCode = 1;
}
