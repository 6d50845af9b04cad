// Values on demand. The Rust side is `core/src/inspect/`. Offsets count UTF-16 units of a file's exact text.
import type { Diagnostic, Range } from "../types.js";
import type { Action, PartKind } from "../view-types.js";

export interface InspectQueries {
  /** The smallest expression that holds the text from `start` to `end`, or the character at `start`. */
  "inspect.at": (question: { path: string; start: number; end?: number; wish: Wish }) => Inspection | null;
  /** The values of a file's locals and outputs, each at the start of its expression. Secrets are hidden. */
  "inspect.inline": (question: { path: string }) => { offset: number; text: string }[];
  /** The ids of the graph's nodes and modules whose declaration holds this place, the most exact first. */
  "inspect.nodes": (question: { path: string; start: number }) => string[];
  /** For each resource among these nodes: some of its instances, and how many there are in all. */
  "inspect.instances": (ids: string[]) => [id: string, listed: Instance[], count: number][];
  /** The address of each module instance but the root. */
  "inspect.scopes": (nothing: null) => string[];
  /** A console line in a module instance, which is `""` for the root. */
  "inspect.evaluate": (question: [module: string, line: string]) => {
    text: string | null;
    diagnostics: Diagnostic[];
  } | null;
}

export interface Wish {
  /** How many expressions to go outwards from the innermost. */
  level?: number;
  /** Shows sensitive and ephemeral values. */
  reveal?: boolean;
  /** Keeps the rows whose instance or iteration has this text. */
  filter?: string;
  skip?: number;
  take: number;
  /** Gives one row where all would say the same. */
  merge?: boolean;
}

export interface Inspection {
  range: Range;
  /** One for each `level` that there is: whether a traversal goes on after that expression. */
  steps: boolean[];
  /** What holds for all rows. */
  notes: Note[];
  total: number;
  /** Of `total`, after the filter. */
  matching: number;
  /** There are more than `total`. */
  capped: boolean;
  /** The one row stands for all. */
  merged: boolean;
  rows: Row[];
}

/** One instance and iteration. */
export interface Row {
  /** Empty in the root module, outside any resource or call. */
  instance: string;
  /** What the loops around it bind, outermost first. */
  iteration: string;
  /** Null where the notes say why there is none. */
  value: [kind: PartKind, text: string][] | null;
  type: string | null;
  notes: Note[];
  /** Each is a chain from an unknown or a secret in the value back to its origin. */
  origins: Note[][];
  /** `reveal` would show more. */
  hides: boolean;
}

export interface Note {
  message: string;
  range?: Range;
}

export interface Instance {
  address: string;
  /** The keys that tell it from the others. */
  label: string;
  /** Absent if it stays as it is. */
  action?: Action;
}
