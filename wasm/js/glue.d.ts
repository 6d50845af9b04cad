// The types of `#glue`: what wasm-bindgen generates from `wasm/src`, wrapped by `scripts/build.mjs`.
// Written by hand so that type checking needs no build.

import type { Command } from "./request.js";
import type { Content } from "./types.js";

/** One engine inside a wasm instance. `wasm/src/lib.rs` documents each method. Answers are JSON. */
export interface Workspace {
  putFile(path: string, bytes: Uint8Array): void;
  removeFile(path: string): void;
  file(path: string): Content | null;
  run(command: Command): string;
  takeText(): string;
  takePlan(): string | undefined;
  world(): string;
  graph(): string;
  analyze(command: Command): string;
  analyzeWithin(command: Command, fuel: number): string;
  missingTables(): string[] | undefined;
  loadTable(name: string, text: string): void;
  diffs(entries: Uint32Array): string;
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
