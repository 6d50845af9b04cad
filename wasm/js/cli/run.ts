// Runs one of the engine's commands on a folder, and gives OpenTofu's exit code.

import { hasChanges } from "../plan-json.js";
import type { Request, Result } from "../types.js";
import { Command, Refusal } from "./command.js";
import { Folder, type Setting, withWritten } from "./folder.js";
import { checkFresh, isSavedPlan, printSavedPlan, readSavedPlan } from "./saved-plan.js";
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
  const { terminal } = setting;
  const folder = new Folder(setting, given);
  const [operand = ""] = given.operands;
  if (given.name === "show" && isSavedPlan(folder.files[operand])) {
    const { text, plan } = readSavedPlan(operand, folder.files[operand]);
    terminal.text(given.switch("json") ? `${JSON.stringify(plan)}\n` : text, !given.switch("json"));
    return 0;
  }
  if (given.name === "apply" && given.operands.length === 1) return applySaved(setting, folder, given, isStream);

  const out = given.name === "plan" ? given.takeValue("out") : undefined;
  const result = await folder.ask(given.args);
  if (out !== undefined && result.plan) {
    const { env, seed, now } = setting;
    const saved = { flags: given.flags, env, seed, now, text: result.text, plan: result.plan };
    result.wrote[out] = printSavedPlan(saved, out, folder.files[out]);
    result.text += `\nSaved the plan to: ${out}\n`;
  }
  const advice = folder.keep(result.wrote);
  // A diagnostic can point into what the command wrote, such as an upgraded file.
  const files = withWritten(folder.files, result.wrote);
  if (isStream) await send(folder, given, result, files);
  else print(setting, given, result, files);
  const about = ADVISING.includes(given.name) || !result.ok ? [...result.advice, ...folder.workspace.advice] : [];
  terminal.diagnostics([...about, ...advice], files);

  if (!result.ok) return 1;
  const isDetailed = result.plan && given.switch("detailed-exitcode");
  return isDetailed && hasChanges(result.plan ?? {}, given.switch("refresh-only") ?? false) ? 2 : 0;
}

async function applySaved(setting: Setting, folder: Folder, given: Command, isStream: boolean): Promise<number> {
  const [path = ""] = given.operands;
  const saved = readSavedPlan(path, folder.files[path]);
  if (given.values("var").length || given.values("var-file").length) {
    throw new Refusal(
      "Can't set variables when applying a saved plan",
      "The plan holds the values that it was made with.",
    );
  }
  const asSaved = { ...setting, env: saved.env ?? {}, seed: saved.seed, now: saved.now };
  const plan = new Command(["plan", ...saved.flags]);
  plan.takeValue("generate-config-out");
  checkFresh(saved, await new Folder(asSaved, plan).ask(plan.args));
  return run(asSaved, new Command(["apply", ...plan.flags]), isStream);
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
  if (result.ok && (command.name === "apply" || command.name === "refresh")) {
    const state = command.values("state").map((path) => `-state=${path}`);
    stream.sendOutputs((await folder.ask(["output", "-json", ...state], { files })).text);
  }
}
