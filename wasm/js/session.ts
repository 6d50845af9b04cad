// The internal entry: the engine with the queries that the page and the benchmarks use.
import { CATALOG, createGlue } from "#glue";
import { compileEngine, compileFrom } from "./compile.js";
import { recoveringSession } from "./recover.js";
import type { Session } from "./session-types.js";
import { fetchTable } from "./tables.js";

export type * from "./session-types.js";

/**
 * Starts a wasm instance, and replaces it if it crashes. A worker passes the module that the page compiled. `assets`
 * is the folder of the wasm and the tables, if they are not beside this code.
 */
export async function openSession(compiled?: WebAssembly.Module, assets?: URL): Promise<Session> {
  const module = compiled ?? (await (assets ? compileFrom(new URL("engine.wasm", assets)) : compileEngine()));
  const glue = createGlue();
  await glue({ module_or_path: module });
  const restart = () => {
    const fresh = createGlue();
    fresh.initSync({ module });
    return new fresh.Workspace(CATALOG);
  };
  return recoveringSession(new glue.Workspace(CATALOG), restart, (name) => fetchTable(name, assets));
}
