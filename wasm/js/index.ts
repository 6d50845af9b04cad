// The package's public entry.
import { openSession } from "./session.js";
import type { Engine } from "./types.js";

export { printJson } from "./json.js";
export type { Content, Diagnostic, Engine, Position, Range, Request, Result } from "./types.js";

/** Starts an engine. It keeps caches between runs, so load one and reuse it. */
export async function load(): Promise<Engine> {
  const { run } = await openSession();
  return { run };
}
