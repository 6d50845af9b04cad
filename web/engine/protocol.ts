// The messages between the page and the engine's worker. Each call gets exactly one reply, in order.

import type { CompiledEngine } from "../../wasm/js/parts.js";
import type { QueryAnswer, Session } from "../../wasm/js/session-types.js";
import type { Request } from "../../wasm/js/types.js";
import type { FileChanges } from "../files/contents.js";

/** A request without its files: the worker holds those, so that a keystroke copies only the file that changed. */
export type Command = Omit<Request, "files">;

type Minimising = typeof import("../share/minimising.js");

/** The methods of a session as the worker offers them. */
export interface Calls extends Omit<Session, "run" | "analyze" | "analyzeAtOnce" | "loadTable"> {
  run(command: Command & { page?: boolean }): ReturnType<Session["run"]>;
  /** As `run`, for a step of a timeline. It has the digest, and not the plan's JSON, which is slow to copy to the page. */
  step(command: Command): Promise<Awaited<ReturnType<Session["run"]>> & { digest?: string }>;
  /** The `plan.read` query. Each entry's lines come apart, as JSON, since a text is far quicker to copy than objects. */
  readPlan(text: string): Promise<{ reading: QueryAnswer<"plan.read">; diffs: string[] }>;
  survey(scenario: Parameters<Minimising["survey"]>[1]): ReturnType<Minimising["survey"]>;
  shrink(task: Parameters<Minimising["shrink"]>[1]): ReturnType<Minimising["shrink"]>;
  analyze(command: Command): ReturnType<Session["analyze"]>;
}

export type Method = keyof Calls;
/** What a call resolves to. */
export type Answer<M extends Method> = Awaited<ReturnType<Calls[M]>>;

/** The first message starts the engine, and one may add its other parts. A call has the files that changed since the last. */
export type Message =
  | { engine: CompiledEngine }
  | Pick<CompiledEngine, "parts">
  | { method: Method; argument: unknown; changes: FileChanges };
