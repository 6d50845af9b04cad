// The types of `#glue`: what wasm-bindgen generates from `wasm/src`, wrapped by `scripts/build.mjs`.
// Written by hand so that type checking needs no build.

import type { Analysis, ApplyStep, DiffLine, Graph, World } from "./generated/types.js";
import type { Request, Result } from "./types.js";

/** One engine inside a wasm instance. `wasm/src/lib.rs` documents each method. */
export interface Workspace {
  run(request: Request): Omit<Result, "plan"> & { hasPlan: boolean; steps?: ApplyStep[] };
  takePlan(): string | undefined;
  world(): World | null;
  graph(): Graph;
  analyze(request: Request): Analysis;
  analyzeWithin(request: Request, fuel: number): Analysis | null;
  missingTables(): string[];
  loadTable(name: string, text: string): void;
  diffs(entries: Uint32Array): DiffLine[][];
  /** Takes `{"NAME": ARGUMENT}` as JSON, and gives JSON. */
  ask(query: string): string;
  planText(): string | null | undefined;
  planJson(): string | null | undefined;
}

/** Every provider's manifest and the small tables, as JSON. `scripts/providers.mjs` packs it. */
export const CATALOG: string;

/** Each glue can be initialised once, and then serves that one instance. Only the site's engine calls `host`. */
export function createGlue(host?: { load(part: number): void }): {
  (options: { module_or_path: WebAssembly.Module }): Promise<WebAssembly.Exports>;
  initSync(options: { module: WebAssembly.Module }): WebAssembly.Exports;
  Workspace: new (catalog: string) => Workspace;
};

/** Where each table that is not in the catalog lies, by its name. */
export const TABLES: Record<string, () => URL>;
