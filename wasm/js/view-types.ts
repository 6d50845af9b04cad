// What the page asks of the engine besides `run`. Internal: not exported by the package, and free to change.
// The Rust side is `core/src/view/`.
import type { QueryAnswer, QueryArgument, QueryName } from "./queries/index.js";
import type { Diagnostic, Engine, Range, Request, Result } from "./types.js";

export interface Session extends Engine {
  /** With `page`, a command goes on whatever `required_version` asks for, as `analyze` does, and gives its steps. */
  run(request: Request & { page?: boolean; disk?: Disk }): Promise<Result & DiskAnswer & { steps?: ApplyStep[] }>;
  /** The state and the cloud of the latest analysis, or null if the state is damaged. */
  world(): World | null;
  /** The graph of the latest analysis. */
  graph(): Graph;
  /** Plans as far as the text allows, however broken it is. `args` starts with `plan`. */
  analyze(request: Request): Promise<Analysis>;
  /** Asks about the latest analysis. */
  ask<N extends QueryName>(query: [name: N, argument: QueryArgument<N>]): Promise<QueryAnswer<N>>;
  /** The diffs of these positions in `entries` of the latest analysis. */
  diffs(entries: number[]): DiffLine[][];
  /** The latest analysis as `tofu plan` prints it, or null if it has errors. */
  planText(): string | null;
  /** The latest analysis as `tofu show -json` prints it, indented, or null if it has errors. */
  planJson(): string | null;
}

/** What the command line says of the real folder that a request's files come from. */
export interface Disk {
  /** Files that exist, and are not among the request's. */
  unread: string[];
  /** Those of `unread` that look like the output of `providers schema -json`. */
  schemas: string[];
  /** Whether all files at and below a path are known by name. The nearest entry above a path decides. */
  listed: Record<string, boolean>;
  /** A real state whose objects the cloud file may never have heard of. */
  unseenState?: string;
  /** Asks for `project` in place of a command. The arguments are then `-var` and `-var-file` flags. */
  describe?: boolean;
}

export interface DiskAnswer {
  /** The files to read and the folders to list before asking again. With any, the answer is void. */
  needed?: string[];
  project?: Project;
}

/** What a configuration says about its folder. */
export interface Project {
  localBackend: LocalBackend | null;
  /** Those of the root module. */
  variables: Record<string, { ephemeral: boolean }>;
}

/** The arguments of a `backend "local"` block. */
export interface LocalBackend {
  path: string | null;
  workspaceDir: string | null;
  /** False if one could not be worked out. */
  isKnown: boolean;
}

export interface Analysis {
  /** No errors: OpenTofu would give this plan. Otherwise `entries` is the part that no error touches. */
  ok: boolean;
  /** Errors first, then by place. */
  diagnostics: Diagnostic[];
  advice: Diagnostic[];
  /** The advice on what the plan had to leave out or cannot tell. With any, it does not show that nothing changes. */
  incomplete: Diagnostic[];
  /** Resources in OpenTofu's order, then root outputs. Without those that do not change. */
  entries: PlanEntry[];
  /** As in OpenTofu's last line, where a replacement is one add and one destroy. */
  totals: { import: number; add: number; change: number; destroy: number; forget: number };
  /** The address of each `resource` block, with no instance keys. */
  resources: string[];
  /** Root variables with no default that no variables file sets. Give values through `TF_VAR_name` in `env`. */
  inputs: { name: string; type: string; description: string; sensitive: boolean; range: Range }[];
}

export type Action =
  | "create"
  | "update"
  | "delete"
  | "delete-then-create"
  | "create-then-delete"
  | "read"
  | "forget"
  /** Only moved or imported. */
  | "no-op"
  /** An error here or upstream keeps it from being planned. Never a change. */
  | "blocked";

export interface PlanEntry {
  kind: "resource" | "output" | "drift";
  /** `module.a["x"].random_pet.b[0]`, or an output's name. Unique within its kind. */
  address: string;
  action: Action;
  /** Follows the address: "will be created", "waits for `local.size`, which has an error". */
  headline: string;
  /** Further remarks: "config refers to values not yet known". */
  notes: string[];
  /** Its block's header. Absent when the configuration no longer has it. */
  range?: Range;
  /** The `id` of its node in the graph. */
  node?: string;
  /** How far the mock of this resource type can be trusted. */
  trust?: "checked" | "measured" | "declared" | "schema-only" | "no-schema";
  /** The real provider's page for this type. */
  docs?: string;
  /** It has `create_before_destroy` only because something that depends on it does. */
  inherits?: true;
  /** Present on the first entries. Ask `diffs` for the others when they come into view. */
  lines?: DiffLine[];
}

/** One line of a diff's body. A line followed by deeper ones can fold them. */
export interface DiffLine {
  /** From 0. */
  depth: number;
  symbol: "" | "+" | "-" | "~";
  /** Joined, they give the line after its symbol, with the spaces that align `=`. */
  parts: [kind: PartKind, text: string][];
  /** On a line that has a Why?: the path to its value, as in `.rules[0].id`. */
  path?: string;
}

export type PartKind =
  | "name"
  | "plain"
  | "string"
  | "number"
  /** `true`, `false` and `null`. */
  | "keyword"
  | "unknown"
  | "sensitive"
  | "arrow"
  | "comment"
  | "forces-replacement"
  /** A line of its own after the diff: a sentence on a difference that the diff does not show. */
  | "unseen";

/** One node for each declaration, whatever its number of instances. */
export interface Graph {
  nodes: GraphNode[];
  /** `from` is needed by `to`. The range is the reference that makes the edge. */
  edges: { from: string; to: string; range?: Range; cycle: boolean }[];
  /** Parents come before their children. `instances` is absent where there is plainly one. */
  modules: { id: string; label: string; parent?: string; range: Range; instances?: number }[];
}

export interface GraphNode {
  /** The full address, which stays the same across edits: `module.net.var.cidr`. */
  id: string;
  /** The address within its module: `var.cidr`. */
  label: string;
  /** A `module` node stands for a call's own arguments: `count`, `for_each`, `depends_on`. */
  kind: "variable" | "local" | "resource" | "data" | "ephemeral" | "output" | "provider" | "check" | "module";
  /** The `id` of its module. Absent in the root. */
  module?: string;
  range: Range;
  status: "ok" | "error" | "blocked" | "skipped";
  /** The most drastic action among its instances. */
  action?: Action;
  /** For a resource with `count` or `for_each`, or inside a repeated module. */
  instances?: number;
}

/** One operation of an apply. A replacement is two. */
export interface ApplyStep {
  address: string;
  action: "create" | "update" | "delete" | "read" | "forget";
  /** `skipped`: never started, because it waited for something that failed. */
  outcome: "done" | "failed" | "skipped";
  /** The `id` of its node in the graph, which has none if the configuration no longer has its block. */
  node: string;
  /** The positions of the nearest earlier steps that it had to wait for. */
  waitsFor: number[];
}

export interface World {
  serial: number;
  objects: StateObject[];
  /** `text` is the value as the console prints it, also where it is sensitive. */
  outputs: { name: string; text: string; sensitive: boolean }[];
  /** The addresses that `import` blocks aim at. */
  importTargets: string[];
  /** Spelled out even where no file holds it. Null if its file is damaged, or there is no configuration. */
  cloud: Cloud | null;
}

export interface StateObject {
  address: string;
  mode: "managed" | "data";
  type: string;
  /** The key of an object that was replaced and still waits to be destroyed. */
  deposed?: string;
  tainted: boolean;
  /** Its key in the cloud. Absent where its provider keeps nothing there, as `random` and `local` do not. */
  cloudKey?: string;
  dependencies: string[];
  /** As `state show` prints it. */
  text: string;
}

/** What `.planpad/cloud.json` holds. Attributes are JSON text, so that no number is rounded. */
export interface Cloud {
  objects: CloudObject[];
  /** Each data source whose answer is invented, with the user's edits in it. */
  data: { address: string; attributes: string; edited: boolean }[];
  failures: CloudFailure[];
}

export interface CloudObject {
  type: string;
  /** Its id, with `#` and a number after it if another object of its type has the same. */
  key: string;
  attributes: string;
}

/** Fails the next such operation on any resource instance, once. A `partial` create leaves a tainted object. */
export interface CloudFailure {
  address: string;
  action: "create" | "update" | "delete";
  partial?: boolean;
}
