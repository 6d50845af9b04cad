// Has the engine take the secrets and the unread files out of a scenario, and words what it did.
//
// Invariant: the engine decides everything. This only carries steps there and back.
import { pinnedIn } from "../download/pins.js";
import type { Item, Part, Reason, ReviewAnswer, ReviewedStep, ReviewQuestion } from "../generated/types.js";
import { commandLine } from "../shell.js";
import type { Content } from "../types.js";
import { wellFormed } from "./ask.js";
import { isTurn, lastByPath, type Scenario, type Step, wordsOf } from "./scenario.js";

export type { Item };

/** A scenario with its secrets replaced, and a list of what was held back. */
export interface Review {
  /** What may be shared. It is the very scenario that was given if nothing had to change. */
  scenario: Scenario;
  items: Item[];
  /** A sentence for each result that the receiver gets otherwise. Code stands between backticks. */
  differences: string[];
  standIns: ReadonlySet<string>;
}

/** Sends the `share.review` query, directly or through the page's worker. */
export type Reviewer = (question: ReviewQuestion) => Promise<ReviewAnswer>;

const REASONS: Record<Reason, string> = {
  sensitive: "sensitive variable",
  ephemeral: "ephemeral variable",
  unparsed: "a syntax error could hide a secret",
  flows: "used as a sensitive value",
  undeclared: "no variable uses it",
  argument: "sensitive argument",
  stored: "sensitive value",
  unread: "nothing reads it",
  "only-named": "only its name is used, so it goes in empty",
  damaged: "it cannot be checked for secrets",
};
const PLACES_NAMED = 4;
/** A function takes only so many arguments. */
const BYTES_AT_ONCE = 0x2000;

/** Throws only what `reviewer` throws. */
export async function review(
  reviewer: Reviewer,
  original: Scenario,
  { keep = [], keepsDrafts = true }: Partial<Pick<ReviewQuestion, "keep" | "keepsDrafts">> = {},
): Promise<Review> {
  // A pinned module is public, and its files must go on matching their hash.
  const pinned = pinnedIn(original);
  const isPinned = (step: Step | undefined) => step?.kind === "write" && pinned.has(step.path);
  const question = {
    steps: original.steps.map(reviewed),
    seed: original.seed,
    keep: [...keep, ...pinned],
    keepsDrafts,
  };
  const answer = await reviewer(question);
  const isOwn = ({ id, places }: Item) =>
    places.length ? !places.every((place) => pinned.has(place.slice(1, -1))) : !pinned.has(id);
  const ownEdits = answer.edits.filter(({ step }) => !isPinned(original.steps[step]));
  const edits = new Map(ownEdits.map(({ step, parts }) => [step, parts]));
  const edited = original.steps.map((step, at) => withParts(step, edits.get(at)));
  const differences = answer.differences.map(({ step, what }) => {
    const command = step === null ? undefined : edited[step];
    if (step === null || !command) return `The plan ${what}.`;
    const number = original.steps.slice(0, step + 1).filter(isTurn).length;
    return `Step ${number}, \`${commandLine(wordsOf(command).slice(0, 1))}\`, ${what}.`;
  });
  const steps = edited.filter((step) => step !== undefined);
  const hasLostFile = original.file !== undefined && !lastByPath(steps).has(original.file);
  const scenario = edits.size ? { ...original, steps, ...(hasLostFile && { file: undefined }) } : original;
  return { scenario, items: answer.items.filter(isOwn), differences, standIns: new Set(answer.standIns) };
}

/** Whether the item is a file whose content stays out, and not a value that gets a stand-in. */
export function isLeftOut({ places }: Item): boolean {
  return places.length === 0;
}

/** Why an item is held back, and where its value stands. Code stands between backticks. */
export function describeItem({ reason, places }: Item): string {
  const more = places.length > PLACES_NAMED ? [`${places.length - PLACES_NAMED} more`] : [];
  const where = new Intl.ListFormat("en-GB").format([...places.slice(0, PLACES_NAMED), ...more]);
  return where ? `${REASONS[reason]}, in ${where}` : REASONS[reason];
}

/** The paths of all the files that a scenario holds at any step, in order. */
export function pathsIn({ steps }: Scenario): string[] {
  return [...new Set(steps.flatMap((step) => (step.kind === "write" ? [step.path] : [])))].sort();
}

/** The names of the inputs and environment variables that a scenario sets at any step. */
export function settingsIn({ steps }: Scenario): string[] {
  const name = (step: Step) => (step.kind === "input" ? [`var.${step.name}`] : step.kind === "env" ? [step.name] : []);
  return [...new Set(steps.flatMap(name))];
}

function reviewed(step: Step): ReviewedStep {
  switch (step.kind) {
    case "write":
      return { kind: step.kind, name: step.path, parts: [partOf(step.content)] };
    case "remove":
      return { kind: step.kind, name: step.path };
    case "env":
    case "input":
      return { kind: step.kind, name: step.name, parts: step.value === null ? [] : [partOf(step.value)] };
    case "clock":
      return { kind: step.kind, parts: [partOf(step.now)] };
    case "dialect":
      return { kind: step.kind, name: step.dialect };
    case "run":
    case "options":
    case "mark":
      return { kind: step.kind, parts: wordsOf(step).map(partOf) };
  }
}

function withParts(step: Step, parts: Part[] | null | undefined): Step | undefined {
  if (parts === null) return undefined;
  const contents = parts?.map(contentOf);
  // A digest or a claim is about the result with the real secrets, and a guess could be checked against it.
  if (step.kind === "run") return { kind: "run", args: contents?.map(String) ?? step.args };
  if (!contents) return step;
  if (step.kind === "write") return { ...step, content: contents[0] ?? "" };
  if (step.kind === "options") return { ...step, flags: contents.map(String) };
  return step.kind === "env" || step.kind === "input" ? { ...step, value: String(contents[0]) } : step;
}

function partOf(content: Content): Part {
  if (typeof content === "string") return { text: wellFormed(content) };
  let binary = "";
  for (let at = 0; at < content.length; at += BYTES_AT_ONCE) {
    binary += String.fromCharCode(...content.subarray(at, at + BYTES_AT_ONCE));
  }
  return { base64: btoa(binary) };
}

function contentOf(part: Part): Content {
  return "text" in part ? part.text : Uint8Array.from(atob(part.base64), (byte) => byte.charCodeAt(0));
}
