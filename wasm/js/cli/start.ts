// Starts the engine for one short process, in which compiling it is most of the work.
import fs from "node:fs";
import v8 from "node:v8";
import { openSession, type Session } from "../session.js";

/** As `openSession`, but quicker to its first answer. */
export function startEngine(): Promise<Session> {
  // A command calls a fraction of the functions. Each is then checked when it is first called, and not all at the start.
  v8.setFlagsFromString("--wasm-lazy-validation");
  const first = new WebAssembly.Module(fs.readFileSync(new URL("./engine.wasm", import.meta.url)));
  return openSession({ first, parts: [] });
}
