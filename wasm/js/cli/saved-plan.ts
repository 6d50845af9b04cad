// Plan files: `plan -out`, and the `show` and `apply` of one.
//
// A file holds the plan and how it was asked for. `apply` plans again, and goes on only if it gets the same plan.
//
// Invariant: it holds no ephemeral value, and no value of a variable that the configuration does not declare.
import * as Code from "../generated/codes.js";
import { parseJson, printJson } from "../json.js";
import type { Content, Request, Result } from "../types.js";
import { type Command, Refusal } from "./command.js";
import type { Answer, Folder, Setting } from "./folder.js";
import type { Tones } from "./terminal.js";
import type { RealWrite } from "./write.js";

/** The content of a plan file. `planpad_plan` is its version, and must be the first key. */
export interface SavedPlan extends Pick<Request, "env" | "dialect" | "seed" | "now"> {
  planpad_plan: 1;
  flags: string[];
  /** With sensitive values hidden, however the plan was first shown. */
  text: string;
  /** For `show -show-sensitive`, if it differs. */
  revealedText?: string;
  /** The parts of each text to colour. Without them, it is shown plain. */
  tones?: Tones;
  revealedTones?: Tones;
  plan: object;
}

/** A dialect that refuses this flag gives no text for it, so nothing sensitive is saved for `show` to reveal. */
const REVEAL = "-show-sensitive";
const START = '{"planpad_plan":';

/** The file for the `result` of `command`, which is a plan that succeeded. */
export async function planFile(
  path: string,
  folder: Folder,
  { env, dialect, seed, now }: Setting,
  command: Command,
  result: Answer,
): Promise<RealWrite> {
  const kindOf = await variableKinds(folder);
  const flags = command.flagsWhere((name) => name !== "show-sensitive" && name !== "json");
  const answerWith = async (isRevealed: boolean) => {
    const isAtHand = !command.traits.isStream && isRevealed === (command.switch("show-sensitive") ?? false);
    return isAtHand ? result : folder.ask(["plan", ...flags, ...(isRevealed ? [REVEAL] : [])]);
  };
  const [{ text, tones }, revealed] = [await answerWith(false), await answerWith(true)];
  const reveals = revealed.text && revealed.text !== text;
  // A shell may hold other projects' values too.
  const isKept = ([name]: [string, string]) => name === "TF_WORKSPACE" || kindOf(variableInEnv(name)) === "lasting";
  const saved: SavedPlan = {
    planpad_plan: 1,
    flags: flags.filter((flag) => kindOf(variableInFlag(flag)) !== "ephemeral"),
    env: Object.fromEntries(Object.entries(env).filter(isKept)),
    dialect,
    seed,
    now,
    text,
    tones,
    ...(reveals && { revealedText: revealed.text, revealedTones: revealed.tones }),
    plan: result.plan ?? {},
  };
  // A slip such as `-out=main.tf` must not cost the user their text.
  const objection = (present: Buffer) =>
    isSavedPlan(present.toString()) ? undefined : "exists, and is not a plan that Planpad saved";
  return { path, content: `${printJson(saved)}\n`, mode: 0o600, objection };
}

/** The saved flags and environment, and the ephemeral values that `command` and its environment give afresh. */
export async function inputsOf(saved: SavedPlan, folder: Folder, { env }: Setting, command: Command) {
  const kindOf = await variableKinds(folder);
  const given = command.flags.filter((flag) => flag.startsWith("-var="));
  if (command.values("var-file").length || given.some((flag) => kindOf(variableInFlag(flag)) !== "ephemeral")) {
    throw new Refusal(
      Code.VariablesWithSavedPlan,
      "The plan holds the values that it was made with. Only an ephemeral variable can be set again, with `-var` or `TF_VAR_name`.",
    );
  }
  const ephemeral = Object.entries(env).filter(([name]) => kindOf(variableInEnv(name)) === "ephemeral");
  return { env: { ...saved.env, ...Object.fromEntries(ephemeral) }, flags: [...saved.flags, ...given] };
}

/** Looks only at how the file starts, so a damaged or newer plan counts too. */
export function isSavedPlan(content: Content | undefined): content is string {
  return typeof content === "string" && content.startsWith(START);
}

/** Throws a `Refusal` if the file is missing, damaged, newer or not Planpad's. */
export function readSavedPlan(path: string, content: Content | undefined): SavedPlan {
  const refusal = (detail: string) => new Refusal(Code.FailedToLoadPlanFile(path), detail);
  if (content === undefined) throw refusal("There is no such file.");
  if (!isSavedPlan(content)) throw refusal("Planpad reads only what `planpad plan -out` has saved.");
  let saved: SavedPlan;
  try {
    saved = parseJson(content) as SavedPlan;
  } catch {
    throw refusal("It is damaged.");
  }
  if (saved.planpad_plan !== 1) throw refusal("A newer version of Planpad saved it.");
  if (!Array.isArray(saved.flags) || typeof saved.text !== "string") throw refusal("It is damaged.");
  return saved;
}

/** Throws a `Refusal` unless planning again gave exactly the saved plan. */
export function checkFresh(saved: SavedPlan, planned: Result): void {
  if (printJson(planned.plan) === printJson(saved.plan)) return;
  throw new Refusal(Code.SavedPlanIsStale, "The state or the configuration has changed since. Plan again.");
}

/** Tells whether a root variable is ephemeral. It gives nothing for a name that is not declared. */
async function variableKinds(folder: Folder): Promise<(name?: string) => "ephemeral" | "lasting" | undefined> {
  const declared = new Map(Object.entries((await folder.describe())?.variables ?? {}));
  return (name = "") => {
    const variable = declared.get(name);
    return variable && (variable.ephemeral ? "ephemeral" : "lasting");
  };
}

function variableInEnv(name: string): string | undefined {
  return /^TF_VAR_(.*)/s.exec(name)?.[1];
}

function variableInFlag(flag: string): string | undefined {
  return /^-var=([^=]*)=/.exec(flag)?.[1];
}
