// A scenario is files and commands in order: what a link, an embed, a lesson and an export all hold.
//
// Invariant: nothing in this folder uses the DOM or Node, and the notation and links need no engine.
import { DEFAULT_DIALECT } from "../dialect.js";
import { COMMAND_WORDS } from "../generated/names.js";
import type { Content, Dialect } from "../types.js";

/** The steps to play, and what to show once they have been played. */
export interface Scenario extends Point {
  /** The text above the first file. The playground shows that of a link as a note. */
  description?: string;
  /** For ids and random values. */
  seed?: number;
  steps: Step[];
  /** The output panel that is open, such as `Graph`. */
  tab?: string;
  /** The path in the editor. */
  file?: string;
  /** The step of the timeline that is on screen, from 1. Without it, the end is. */
  visit?: { step: number; side: "before" | "after" };
}

/** What a link draws its reader's eye to. */
export interface Point {
  /** Expressions for the console, each with the module instance to evaluate it in, which is empty for the root. */
  typed?: { expression: string; module: string }[];
  /** The Why? that is open, as the Plan panel names it. */
  why?: string;
  /** In the open file, in UTF-16 units. */
  selection?: { from: number; to: number };
}

/** One file or `$` line of the notation. `isTurn` says which ones the timeline can show. */
export type Step = (Write | Remove | Run | Clock | Mark | Variable | Options | DialectChoice) & {
  /** Its line in the notation, from 1, if it was parsed. */
  line?: number;
};

/** Creates a file, or replaces all of its content. */
export interface Write {
  kind: "write";
  path: string;
  content: Content;
}

/** Deletes one file. It is not an error if there is none. */
export interface Remove {
  kind: "remove";
  path: string;
}

/** Runs a command. The next step sees the files that it wrote. */
export interface Run {
  kind: "run";
  /** As typed after `tofu`. */
  args: string[];
  /** The `digestOf` its result when it was shared, by which a later release can tell that it answers differently. */
  digest?: string;
  /** What the lines below it state about its result. Playing does not check them. */
  claims?: Claim[];
}

/** A line such as `$ expect` under a command. The player that checks it decides what it means. */
export interface Claim {
  word: "expect" | "says" | "as" | "before";
  text: string;
  line?: number;
}

/** Before any file, it sets the clock. After one, it moves the clock as a step of the timeline. */
export interface Clock {
  kind: "clock";
  /** RFC 3339. */
  now: string;
}

/** Makes the write just before it a step of the timeline, as an edit to the cloud is. */
export interface Mark {
  kind: "mark";
  label: string;
}

/** `env` sets an environment variable. `input` fills in the page's input for a variable, as `TF_VAR_name` would. */
export interface Variable {
  kind: "env" | "input";
  name: string;
  /** Null takes it away. */
  value: string | null;
}

/** Sets the flags of the live plan. Commands carry their own. */
export interface Options {
  kind: "options";
  flags: string[];
}

/** Sets the tool that answers the commands below it, and the live plan. Before the first, that is OpenTofu. */
export interface DialectChoice {
  kind: "dialect";
  dialect: Dialect;
}

/** The engine's own default. */
export const START_OF_TIME = "2026-01-01T00:00:00Z";

/** The pretend cloud, which is a file of the workspace like any other. */
export const CLOUD_FILE = ".planpad/cloud.json";

/** What `stub` writes, as a path from the root module. */
export const STAND_INS_FILE = ".planpad/stand-ins.hcl";

/** What a workspace holds, as in `core/language/src/limits/`. One file, such as a state, may take all of the bytes. */
export const MAX_WORKSPACE_BYTES = 128 << 20;
export const MAX_WORKSPACE_FILES = 30_000;

/** Lists the files of a folder that its workspace lacks. `docs/limits.md` has the format. */
export const LEFT_OUT_FILE = ".planpad/left-out.json";
/** How much of a file `looksLikeSchema` needs. */
export const SCHEMA_HEAD_BYTES = 200;

/** Whether the engine would take a file that starts with `head` for the output of `providers schema -json`. */
export function looksLikeSchema(path: string, head: Uint8Array): boolean {
  // Without its zeros, one in UTF-16 is known too, which the engine then refuses by name.
  const start = new TextDecoder().decode(head.subarray(0, SCHEMA_HEAD_BYTES).filter((byte) => byte !== 0));
  return path.endsWith(".json") && !path.endsWith(".tf.json") && start.includes('"provider_schemas"');
}

/** The commands that need no `tofu` before them. */
export const COMMANDS: ReadonlySet<string> = new Set(COMMAND_WORDS);

/** A scenario that only writes these files. */
export function scenarioOfFiles(files: Record<string, Content>): Scenario {
  return { steps: Object.entries(files).map(([path, content]) => ({ kind: "write", path, content })) };
}

/** The same scenario, with `dialect` in force until its own steps choose another. */
export function startingIn(dialect: Dialect, scenario: Scenario): Scenario {
  if (dialect === DEFAULT_DIALECT) return scenario;
  return { ...scenario, steps: [{ kind: "dialect", dialect }, ...scenario.steps] };
}

/** Whether it can become a step of the timeline. */
export function isTurn({ kind }: Step): boolean {
  return kind === "run" || kind === "clock" || kind === "mark";
}

/** A command's arguments, or the options that are set. */
export function wordsOf(step: Step): string[] {
  return step.kind === "run" ? step.args : step.kind === "options" ? step.flags : [];
}

/** The last step that writes or removes each path. */
export function lastByPath(steps: readonly Step[]): Map<string, Step> {
  return new Map(steps.flatMap((step) => ("path" in step ? [[step.path, step] as const] : [])));
}
