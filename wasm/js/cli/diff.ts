// `diff OLD NEW`: applies one folder, and plans another on the state and the cloud that this would leave.
//
// Invariant: it writes nothing, not even to the pretend layer.

import fs from "node:fs";
import { resolve } from "node:path";
import { isKind } from "../diagnostics.js";
import * as Code from "../generated/codes.js";
import { printJson } from "../json.js";
import type { PlanJson } from "../plan-json.js";
import { CLOUD_FILE, STAND_INS_FILE } from "../scenario/scenario.js";
import type { Diagnostic, Result } from "../types.js";
import { Command, messageOf, Refusal } from "./command.js";
import { type Answer, Folder, type Setting } from "./folder.js";
import { install } from "./install.js";
import { CHOICE } from "./places.js";
import { rangesOf } from "./terminal.js";

/** The exit code of a plan that destroys or replaces something. */
const DESTROYS = 2;

/** One of the two folders, with the flags that suit it. */
interface Side {
  typed: string;
  setting: Setting;
  folder: Folder;
  /** The names of its root module's variables. */
  variables: string[];
  varFiles: string[];
}

/** Gives 0 if nothing would be destroyed, 2 if something would, and 1 if there is no telling. */
export async function diff(setting: Setting, command: Command): Promise<number> {
  const [oldPath, newPath, ...more] = command.operands;
  if (oldPath === undefined || newPath === undefined || more.length) {
    throw new Refusal(Code.FailedToParseCommandLineFlags, "Name two folders, after any flags: `planpad diff OLD NEW`.");
  }
  const [old, next] = [await openSide(setting, command, oldPath), await openSide(setting, command, newPath)];
  // One version may lack a variable that the other has. One that both lack is a mistake, which the engine reports.
  const flagsOf = (side: Side, other: Side) => {
    const isForOther = (name: string) => other.variables.includes(name) && !side.variables.includes(name);
    const values = command.values("var").filter((value) => !isForOther(value.split("=")[0] ?? ""));
    return [...side.varFiles, ...values.map((value) => `-var=${value}`)];
  };

  const applied = await run(old, command, "apply", flagsOf(old, next));
  if (!applied.ok || applied.incomplete?.some((gap) => isKind(gap, ...LEFT_OUT))) {
    await report(old, [...applied.diagnostics, ...(applied.incomplete ?? [])]);
    const hints = applied.missingModules?.length ? ["To download its modules for this command, add `-init`."] : [];
    throw new Refusal(
      Code.OldVersionCannotBeApplied,
      `Without all of \`${oldPath}\`, there is no state to plan on.`,
      ...hints,
    );
  }
  old.folder.assume(applied.wrote);
  next.folder.assume(leftBy(old.folder, applied.wrote, next.folder));

  const revealing = command.flagsWhere((name) => name === "show-sensitive");
  const planned = await run(next, command, "plan", flagsOf(next, old), revealing);
  if (command.switch("json") && planned.plan) setting.terminal.text(`${printJson(planned.plan)}\n`);
  else setting.terminal.text(planned.text, planned.tones);
  await report(next, [...planned.diagnostics, ...planned.advice]);
  if (!planned.ok || planned.incomplete?.length) return 1;
  const changes = (planned.plan as PlanJson).resource_changes ?? [];
  return changes.some(({ change }) => change.actions.includes("delete")) ? DESTROYS : 0;
}

const LEFT_OUT = [Code.RemoteModuleIsNotAvailable, Code.ModuleIsLeftOut];

async function openSide(outer: Setting, command: Command, typed: string): Promise<Side> {
  let root: string;
  try {
    root = fs.realpathSync.native(resolve(outer.root, typed));
    fs.opendirSync(root).closeSync();
  } catch (error) {
    throw new Refusal(Code.FailedToUseFile, `\`${typed}\` is not a folder that can be read: ${messageOf(error)}.`);
  }
  // Each version may have a file of that name. If it has none, the path is the user's own.
  const placed = (path: string) => (fs.existsSync(resolve(root, path)) ? path : resolve(outer.root, path));
  const varFiles = command.values("var-file").map((path) => `-var-file=${placed(path)}`);
  const setting = { ...outer, root };
  const plan = await Command.ofSavedPlan(outer.engine, "plan", [
    ...varFiles,
    ...command.flagsWhere((name) => name === "var"),
  ]);
  const folder = await Folder.open(setting, plan);
  const variables = Object.keys((await folder.describe())?.variables ?? {});
  return { typed, setting, folder, variables, varFiles: plan.flagsWhere((name) => name === "var-file") };
}

/** Runs `name`, after the `init` and the `stub` that the flags of `command` ask for. */
async function run(side: Side, command: Command, name: string, flags: string[], more: string[] = []): Promise<Answer> {
  for (const step of ["init", "stub"].filter((flag) => command.switch(flag))) {
    const args = [step, ...flags];
    const result = step === "init" ? await install(side.setting, side.folder, args) : await side.folder.ask(args);
    if (!result.ok) return { ...result, text: "" };
    side.folder.assume(result.wrote);
  }
  return side.folder.ask([name, ...flags, ...more]);
}

/** What the new version starts from: the old one's state and cloud, and the files that its providers wrote. */
function leftBy(old: Folder, wrote: Result["wrote"], next: Folder): Result["wrote"] {
  const carried = [old.stateInUse, CLOUD_FILE, CHOICE].map((path) => [path, old.files[path] ?? null]);
  // Made-up values must be the same on both sides, or they would show as changes.
  const standIns = next.files[STAND_INS_FILE] ?? old.files[STAND_INS_FILE] ?? null;
  return { ...old.providersFiles, ...wrote, ...Object.fromEntries(carried), [STAND_INS_FILE]: standIns };
}

/** Names each file with its folder, since both have a `main.tf`. */
async function report({ typed, setting, folder }: Side, diagnostics: Diagnostic[]): Promise<void> {
  const named = (path: string) => `${typed.replace(/\/+$/, "")}/${path}`;
  const renamed = structuredClone(diagnostics);
  for (const range of renamed.flatMap(rangesOf)) range.filename = named(range.filename);
  const files = Object.entries(folder.sources()).map(([path, content]) => [named(path), content]);
  await setting.terminal.diagnostics(renamed, Object.fromEntries(files));
}
