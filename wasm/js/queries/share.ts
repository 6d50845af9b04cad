// Finds what should stay out of a shared scenario. It does not use the latest analysis.
import type { Step } from "../scenario/scenario.js";

export interface ShareQueries {
  "share.review": (question: ReviewQuestion) => ReviewAnswer;
}

export interface ReviewQuestion {
  steps: ReviewedStep[];
  seed?: number;
  /** The ids of the items that the user has put back. */
  keep: string[];
  /** Whether a configuration file that is not loaded goes in all the same. After an error, it always does. */
  keepsDrafts: boolean;
}

export interface ReviewedStep {
  kind: Step["kind"];
  /** A file's path, or a variable's name. */
  name?: string;
  /** A file's content, a variable's value, a time, or the words of a command. */
  parts?: Part[];
}

export type Part = { text: string } | { base64: string };

export interface ReviewAnswer {
  items: Item[];
  /** New parts for steps, by their positions. Null leaves the step out. */
  edits: { step: number; parts: Part[] | null }[];
  /** Where the edits change a result: at a command's position, or in the live plan. `what` ends a sentence. */
  differences: { step: number | null; what: string }[];
  standIns: string[];
}

/** Something that is replaced or left out, unless the user puts it back. */
export interface Item {
  /** A path, or an address such as `var.password`. */
  id: string;
  reason: Reason;
  /** Where its value stands, for a sentence. Code is between backticks. Empty for a file that is left out. */
  places: string[];
  /** It was put back, or a value that it holds was put back under another id. */
  kept: boolean;
}

export type Reason =
  | "sensitive"
  | "ephemeral"
  | "unparsed"
  | "flows"
  | "undeclared"
  | "argument"
  | "stored"
  | "unread"
  | "only-named"
  | "damaged";
