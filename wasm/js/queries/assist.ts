// What the editor asks. Each entry is `"topic.name": (argument: A) => Answer`. Null means that there is nothing to say.
import type { Edit, Range } from "../types.js";

export type AssistQueries = {
  /** Every function, those of providers included, with each group's together. It needs no analysis. */
  "assist.functions": (argument: null) => FunctionDocs[];
  "assist.complete": (at: Typing) => Completions | null;
  "assist.signature": (at: Typing) => Signature | null;
  "assist.hover": (at: Spot) => Hover | null;
  /** `from` is the word at the spot, and `here` says that this word is the declaration. */
  "assist.definition": (at: Spot) => { from: Range; to: Range; here: boolean } | null;
  "assist.references": (at: Spot) => References | null;
  /** Without a `name`, this only tells whether the word can be renamed. */
  "assist.rename": (at: Spot & { name?: string; moved?: boolean }) => Renaming | null;
};

export interface FunctionDocs {
  /** As it is called: `join`, `provider::time::rfc3339_parse`. */
  name: string;
  /** `Strings`, `Provider time`. */
  group: string;
  /** `join(separator string, lists... list(string)) string` */
  signature: string;
  parameters: { name: string; type: string; variadic: boolean; docs: string }[];
  /** Paragraphs with a blank line between them, the first a summary. Code stands between backticks. */
  docs: string;
  /** `result` is what the console prints. Examples of file functions read files that a workspace may lack. */
  examples: { expression: string; result: string }[];
}

export interface Spot {
  path: string;
  /** In UTF-16 units of the file's exact text. */
  offset: number;
}

export interface Typing extends Spot {
  /** The file's text, where that may be newer than the latest analysis. */
  text?: string;
  /** The user asked, and did not just type. */
  explicit?: boolean;
}

export interface Completions {
  /** What an item replaces, in UTF-16 units. `to` is past the cursor only inside quotes. */
  from: number;
  to: number;
  /** They are not narrowed down to what has been typed. */
  items: Completion[];
  /**
   * When Enter takes the selected item, as against starting a new line: always; unless what is typed is in the list;
   * as that, and only if the item starts with what is typed; or never.
   */
  enter: "always" | "unless-listed" | "if-prefix" | "never";
  /** Typing on can bring up items that are not in this list. */
  partial: boolean;
}

export interface Completion {
  label: string;
  kind: "attribute" | "block" | "function" | "keyword" | "resource" | "snippet" | "type" | "value" | "variable";
  detail: string;
  /** What to insert if not the label, in the notation of CodeMirror's snippets. */
  snippet: string | null;
  /** Higher comes first. */
  rank: number;
  docs: Docs | null;
  /** The snippet also replaces the dot before `from`. */
  replacesDot: boolean;
  /** There is a list to pick from where the snippet leaves the cursor. */
  reopens: boolean;
}

export interface Signature {
  /** Of the function's name, in UTF-16 units. */
  start: number;
  function: FunctionDocs;
  /** The position of the parameter that the cursor is at. Null past the last. */
  active: number | null;
}

export interface Docs {
  /** Code. */
  title: string;
  /** Such as `required` and `forces replacement`. */
  flags: string[];
  /** Code stands between backticks. */
  paragraphs: string[];
  examples: FunctionDocs["examples"];
  /** The provider's own documentation. */
  link: string | null;
}

export interface Hover {
  range: Range;
  docs: Docs;
  actions: ("definition" | "references" | "rename")[];
}

export interface References {
  /** The address of what they refer to. */
  title: string;
  places: { range: Range; declares: boolean }[];
}

export interface Renaming {
  /** The name so far, and the address that it is part of. */
  name: string;
  title: string;
  /** The state knows it by its name, so a `moved` block is on offer. */
  movable: boolean;
  /** Why there are no edits. Code stands between backticks. */
  refusal: string | null;
  edits: Edit[];
}
