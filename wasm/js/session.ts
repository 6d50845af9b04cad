// The internal entry: the engine with the queries that the page and the benchmarks use.
import { CATALOG, createGlue } from "#glue";
import { bind } from "./binding.js";
import { compileEngine, compileFrom } from "./compile.js";
import { type CompiledEngine, linkPart, type PartFetcher } from "./parts.js";
import { recoveringSession } from "./recover.js";
import type { Session } from "./session-types.js";
import { fetchTable } from "./tables.js";

export type * from "./session-types.js";

/**
 * Starts a wasm instance, and replaces it if it crashes. The page passes the engine that it compiled, and a worker also
 * a way to get the parts that this lacks. `assets` is the folder of the wasm and the tables, if they are not beside this code.
 */
export async function openSession(compiled?: CompiledEngine, assets?: URL, fetchPart?: PartFetcher): Promise<Session> {
  const engine = compiled ?? {
    first: await (assets ? compileFrom(new URL("engine.wasm", assets)) : compileEngine()),
    parts: [],
  };
  let exports: WebAssembly.Exports;
  const host = { load: (position: number) => linkPart(engine, exports, position, fetchPart) };
  const glue = createGlue(host);
  // Chromium refuses to start a large module synchronously on a page's own thread. In Node, the glue's asynchronous start
  // would load all of `fetch`, which takes as long as a small plan.
  exports = globalThis.document
    ? await glue({ module_or_path: engine.first })
    : glue.initSync({ module: engine.first });
  const restart = () => {
    const fresh = createGlue(host);
    exports = fresh.initSync({ module: engine.first });
    return bind(new fresh.Workspace(CATALOG));
  };
  return recoveringSession(bind(new glue.Workspace(CATALOG)), restart, (name) => fetchTable(name, assets));
}
