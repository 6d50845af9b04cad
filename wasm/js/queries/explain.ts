// Why? and how a resource was planned. The Rust side is `core/src/explain/`.
import type { Cause, Range } from "../types.js";
import type { PartKind } from "../view-types.js";

export type ExplainQueries = {
  /**
   * About the entry at this position of the analysis or, with a line's `path`, about that line. `prior` is for a line
   * that shows only the old value. Null if there is no such entry.
   */
  "explain.why": (argument: [entry: number, path: string | null, prior: boolean]) => Chain[] | null;
  /** The addresses that `explain.stages` takes. Those that do not change are among them. */
  "explain.instances": (argument: null) => string[];
  "explain.stages": (address: string) => Stages | null;
  /** The resources, module calls and outputs whose block has this place, by their names in the graph. */
  "explain.block": (argument: [path: string, utf16: number]) => string[] | null;
};

/** From an effect back to its origin. */
export interface Chain {
  links: Cause[];
  /** The kind of origin. `limit` is what Planpad cannot know, and `lost` is a fault of Planpad's. */
  end: "written" | "function" | "schema" | "creation" | "state" | "drift" | "option" | "limit" | "error" | "lost";
}

export interface Stages {
  /** Its block's header. */
  range?: Range;
  /** A replacement is planned twice. */
  passes: { summary: string; rows: StageRow[]; cut: boolean }[];
}

export interface StageRow {
  depth: number;
  label: string;
  /** Prior state, configuration, proposed new state and the provider's plan. Null where one has nothing. */
  cells: ([kind: PartKind, text: string] | null)[];
  /** The plan is not the prior value, or not the written one. */
  differs: boolean;
  forces: boolean;
  /** What happened between the columns or, for an element of a set, how it was paired. May be empty. */
  note: string;
}
