// Runs one of the engine's commands on a folder, and gives OpenTofu's exit code.

import { resolve } from "node:path";
import { printJson } from "../json.js";
import { hasChanges } from "../plan-json.js";
import type { Diagnostic, Request, Result } from "../types.js";
import { Command, Refusal } from "./command.js";
import { type Answer, Folder, type Setting } from "./folder.js";
import { checkFresh, inputsOf, isSavedPlan, planFile, readSavedPlan } from "./saved-plan.js";

/** Gives the exit code. Where `-json` prints a stream, a refusal is printed as a message of that stream. */
export async function runCommand(setting: Setting, command: Command): Promise<number> {
  try {
    return await run(setting, command);
  } catch (error) {
    if (!(error instanceof Refusal && command.traits.isStream)) throw error;
    await streamErrors(setting, [error.diagnostic]);
    return 1;
  }
}

async function run(setting: Setting, given: Command): Promise<number> {
  const folder = await Folder.inProject(setting, given);
  const shownPlan = given.name === "show" ? planToShow(given, folder) : undefined;
  if (shownPlan !== undefined) {
    const saved = readSavedPlan(shownPlan, folder.files[shownPlan]);
    const revealed = given.switch("show-sensitive") && saved.revealedText;
    if (given.switch("json")) setting.terminal.text(`${printJson(saved.plan)}\n`);
    else setting.terminal.text(revealed || saved.text, revealed ? saved.revealedTones : saved.tones);
    return 0;
  }
  if (given.name === "apply" && given.operands.length === 1) return applySaved(setting, folder, given);
  return runIn(folder, setting, given);
}

/** The path of the plan that `show` is asked for. With flags that conflict there is none, and the engine objects. */
function planToShow(show: Command, folder: Folder): string | undefined {
  const [operand] = show.operands;
  if (show.switch("state")) return undefined;
  const flagged = show.values("plan").at(-1);
  if (operand === undefined) return flagged;
  return flagged === undefined && isSavedPlan(folder.files[operand]) ? operand : undefined;
}

async function runIn(folder: Folder, setting: Setting, given: Command): Promise<number> {
  const out = given.name === "plan" ? given.takeValue("out") : undefined;
  folder.wantsTones = Boolean(out);
  const isInstall = given.name === "init" || given.name === "get";
  const result = isInstall
    ? await (await import("./install.js")).install(setting, folder, given.args)
    : await folder.ask(given.args);
  const saved = out && result.plan ? await planFile(out, folder, setting, given, result) : undefined;
  // These two are no files of the user's, so the rule against writing outside the folder is not about them.
  const device = saved && ["/dev/stdout", "/dev/null"].find((path) => path === resolve(setting.root, saved.path));
  const onWriting = await folder.keep(result.wrote, saved && !device ? [saved] : []);
  if (device === "/dev/stdout") process.stdout.write(saved?.content ?? "");
  if (saved && !given.traits.isStream) result.text += `\nSaved the plan to: ${device ?? out}\n`;
  // A diagnostic can point into what the command wrote, such as an upgraded file.
  const files = folder.sources(result.wrote);
  await print(setting, given, result, files);
  // Advice about the configuration would be noise beside most answers.
  const onConfiguration = given.traits.givesAdvice || !result.ok ? result.advice : (result.incomplete ?? []);
  await setting.terminal.diagnostics([...onConfiguration, ...folder.workspace.advice, ...onWriting], files);
  return exitCode(given, result);
}

/** As with `-detailed-exitcode`, 1 is for an answer that a script cannot trust, and 2 for a difference. */
const COMPARISON_CODES = { same: 0, incomplete: 1, different: 2, "printed-differently": 3 };

function exitCode(command: Command, result: Result): number {
  const { ok, incomplete, comparison } = result;
  if (!ok) return 1;
  if (comparison) return COMPARISON_CODES[comparison.verdict];
  if (!command.switch("detailed-exitcode") || !result.plan) return 0;
  // A script would trust both 0 (no changes) and 2 (changes), and an incomplete plan can promise neither.
  if (incomplete?.length) return 1;
  return hasChanges(result.plan, command.switch("refresh-only") ?? false) ? 2 : 0;
}

async function applySaved(setting: Setting, opened: Folder, given: Command): Promise<number> {
  const [path = ""] = given.operands;
  const saved = readSavedPlan(path, opened.files[path]);
  const { env, flags } = await inputsOf(saved, opened, setting, given);
  const asSaved = { ...setting, env, dialect: saved.dialect, seed: saved.seed, now: saved.now };
  const plan = await Command.ofSavedPlan(setting.engine, "plan", flags);
  plan.takeValue("generate-config-out");
  // These say how to apply, and not what.
  const how = given.flagsWhere((name) => ["json", "show-sensitive", "state-out", "backup"].includes(name));
  const apply = await Command.ofSavedPlan(setting.engine, "apply", [...plan.flags, ...how]);
  const folder = await Folder.inProject(asSaved, apply);
  const planned = await folder.ask(plan.args);
  if (!planned.ok) {
    // Such as an ephemeral variable that has not been set again.
    const reported = apply.traits.isStream ? await folder.ask(["plan", ...plan.flags, "-json"]) : planned;
    await print(setting, apply, reported, folder.sources());
    return 1;
  }
  checkFresh(saved, planned);
  return runIn(folder, asSaved, apply);
}

async function print(setting: Setting, command: Command, result: Answer, files: Request["files"]): Promise<void> {
  const { terminal } = setting;
  const { text, tones, diagnostics } = result;
  if (command.traits.isStream) {
    // Only this program knows why a file could not be read, and after a crash the engine prints nothing.
    if (result.needed || !text) await streamErrors(setting, diagnostics);
    else terminal.text(text);
  } else if (command.name === "validate" && command.switch("json") && text) {
    terminal.text(text);
  } else if (command.name === "validate") {
    await terminal.diagnostics(diagnostics, files);
    terminal.text(text, tones);
  } else {
    terminal.text(text, tones);
    await terminal.diagnostics(diagnostics, files);
  }
}

async function streamErrors({ engine, terminal, now }: Setting, diagnostics: Diagnostic[]): Promise<void> {
  const errors = diagnostics.map(({ summary, detail }): [string, string] => [summary, detail]);
  terminal.text(await engine.ask(["commands.streamErrors", [errors, now ?? null]]));
}
