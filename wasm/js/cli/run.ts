// Runs one of the engine's commands on a folder, and gives OpenTofu's exit code.

import { printJson } from "../json.js";
import { hasChanges } from "../plan-json.js";
import type { Request, Result } from "../types.js";
import { Command, Refusal } from "./command.js";
import { Folder, type Setting, withWritten } from "./folder.js";
import { checkFresh, inputsOf, isSavedPlan, planFile, readSavedPlan } from "./saved-plan.js";
import * as stream from "./stream.js";

/** With `-json`, these print a stream of messages. The others print one document, which the engine writes. */
const STREAMING = ["plan", "apply", "destroy", "refresh", "test"];
const REPORTS = [...STREAMING, "validate", "why"];
/** Advice about the configuration would be noise beside anything else. */
const ADVISING = [...REPORTS, "import", "0.12upgrade"];

export async function runCommand(setting: Setting, command: Command): Promise<number> {
  const isStream = STREAMING.includes(command.name) && command.takeSwitch("json");
  if (!isStream) return run(setting, command, false);
  stream.sendVersion((await setting.engine.run({ files: {}, args: ["version", "-json"] })).text);
  try {
    return await run(setting, command, true);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    stream.sendDiagnostics([error.diagnostic], {});
    return 1;
  }
}

async function run(setting: Setting, given: Command, isStream: boolean): Promise<number> {
  const folder = await Folder.open(setting, given);
  const [operand = ""] = given.operands;
  if (given.name === "show" && isSavedPlan(folder.files[operand])) {
    const saved = readSavedPlan(operand, folder.files[operand]);
    const text = (given.switch("show-sensitive") && saved.revealedText) || saved.text;
    setting.terminal.text(given.switch("json") ? `${printJson(saved.plan)}\n` : text, !given.switch("json"));
    return 0;
  }
  if (given.name === "apply" && given.operands.length === 1) return applySaved(setting, folder, given, isStream);
  return runIn(folder, setting, given, isStream);
}

async function runIn(folder: Folder, setting: Setting, given: Command, isStream: boolean): Promise<number> {
  const out = given.name === "plan" ? given.takeValue("out") : undefined;
  const result = await folder.ask(given.args);
  const planFiles = out !== undefined && result.plan ? [await planFile(out, folder, setting, given, result)] : [];
  if (planFiles.length) result.text += `\nSaved the plan to: ${out}\n`;
  const onWriting = await folder.keep(result.wrote, planFiles);
  // A diagnostic can point into what the command wrote, such as an upgraded file.
  const files = folder.sources(result.wrote);
  if (isStream) await send(folder, given, result, files);
  else print(setting, given, result, files);
  const onConfiguration = ADVISING.includes(given.name) || !result.ok ? result.advice : [];
  setting.terminal.diagnostics([...onConfiguration, ...folder.workspace.advice, ...onWriting], files);
  return exitCode(given, result);
}

function exitCode(command: Command, { ok, plan, incomplete }: Result): number {
  if (!ok) return 1;
  if (!plan || !command.switch("detailed-exitcode")) return 0;
  // A script takes both 0 and 2 for the whole truth.
  if (incomplete?.length) return 1;
  return hasChanges(plan, command.switch("refresh-only") ?? false) ? 2 : 0;
}

async function applySaved(setting: Setting, opened: Folder, given: Command, isStream: boolean): Promise<number> {
  const [path = ""] = given.operands;
  const saved = readSavedPlan(path, opened.files[path]);
  const { env, flags } = await inputsOf(saved, opened, setting, given);
  const asSaved = { ...setting, env, seed: saved.seed, now: saved.now };
  const plan = new Command(["plan", ...flags]);
  plan.takeValue("generate-config-out");
  const folder = await Folder.open(asSaved, plan);
  const planned = await folder.ask(plan.args);
  // Such as an ephemeral variable that has not been set again.
  if (!planned.ok && isStream) stream.sendDiagnostics(planned.diagnostics, folder.sources());
  else if (!planned.ok) setting.terminal.diagnostics(planned.diagnostics, folder.sources());
  if (!planned.ok) return 1;
  checkFresh(saved, planned);
  const shown = given.switch("show-sensitive") ? ["-show-sensitive"] : [];
  return runIn(folder, asSaved, new Command(["apply", ...plan.flags, ...shown]), isStream);
}

function print({ terminal }: Setting, command: Command, result: Result, files: Request["files"]): void {
  const { text, diagnostics } = result;
  if (command.name === "validate" && command.switch("json") && text) {
    const report = { ...JSON.parse(text), diagnostics: diagnostics.map((own) => stream.diagnosticJson(own, files)) };
    terminal.text(`${JSON.stringify(report, null, 2)}\n`);
  } else if (command.name === "validate") {
    terminal.diagnostics(diagnostics, files);
    terminal.text(text, true);
  } else {
    terminal.text(text, REPORTS.includes(command.name));
    terminal.diagnostics(diagnostics, files);
  }
}

async function send(folder: Folder, command: Command, result: Result, files: Request["files"]): Promise<void> {
  const isApply = command.name === "apply" || command.name === "destroy";
  // The engine is a pure function, so this is the plan that was applied.
  const mode = command.name === "destroy" ? ["-destroy"] : [];
  const plan = isApply
    ? (await folder.ask(["plan", ...mode, ...command.flags, ...command.operands])).plan
    : result.plan;
  if (plan) stream.sendPlan(plan);
  if (plan && isApply) stream.sendApply(result, plan);
  if (result.tests && result.text) stream.sendTests(result);
  stream.sendDiagnostics(result.diagnostics, files);
  stream.sendGaps(result, files);
  if (result.ok && (command.name === "apply" || command.name === "refresh")) {
    const state = command.values("state").map((path) => `-state=${path}`);
    const after = withWritten(folder.files, result.wrote);
    stream.sendOutputs((await folder.ask(["output", "-json", ...state], { files: after })).text);
  }
}
