// What the page and the command line ask of the engine. Internal: not exported by the package, and free to change.
import type { Analysis, DiffLine, Disk, Graph, Queries, Response, World } from "./generated/types.js";
import type { Engine, Request, Result } from "./types.js";

/** Such as `assist.hover`. The names and their types are generated from the engine's `Query`. */
export type QueryName = keyof Queries;
/** What the named query takes. */
export type QueryArgument<N extends QueryName> = Queries[N][0];
/** What the named query gives. */
export type QueryAnswer<N extends QueryName> = Queries[N][1];

/** An engine that also keeps its latest analysis, and answers questions about it. */
export interface Session extends Engine {
  /** With `page`, a command goes on whatever `required_version` asks for, as `analyze` does, and lists its operations. */
  run(request: Request & { page?: boolean; disk?: Disk }): Promise<Result & Omit<Response, keyof Result>>;
  /** The state and the cloud of the latest analysis, or null if the state is damaged. */
  world(): Promise<World | null>;
  /** The graph of the latest analysis. */
  graph(): Graph;
  /** Plans as far as the text allows, however broken it is. `args` starts with `plan`. */
  analyze(request: Request): Promise<Analysis>;
  /** As `analyze`, with no wait. It gives no analysis if that would take more than `fuel`, or tables that it is `lacking`. */
  analyzeAtOnce(request: Request, fuel: number): { analysis: Analysis | undefined; lacking: string[] };
  /** Fetches and adds a table that `analyzeAtOnce` lacked. */
  loadTable(name: string): Promise<void>;
  /** Asks about the latest analysis. */
  ask<N extends QueryName>(query: [name: N, argument: QueryArgument<N>]): Promise<QueryAnswer<N>>;
  /** The diffs of these positions in `entries` of the latest analysis. */
  diffs(entries: number[]): DiffLine[][];
  /** The latest analysis as `tofu plan` prints it, or null if it has errors. */
  planText(): string | null;
  /** The latest analysis as `tofu show -json` prints it, indented, or null if it has errors. */
  planJson(): string | null;
}
