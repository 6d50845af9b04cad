// The messages between the page and the engine's worker. Each call gets exactly one reply, in order.

import type { Session } from "../../wasm/js/session-types.js";
import type { Request } from "../../wasm/js/types.js";
import type { FileChanges } from "../files/contents.js";

/** A request without its files: the worker holds those, so that a keystroke copies only the file that changed. */
export type Command = Omit<Request, "files">;

export interface Calls extends Omit<Session, "run" | "analyze"> {
  run(command: Command & { page?: boolean }): ReturnType<Session["run"]>;
  analyze(command: Command): ReturnType<Session["analyze"]>;
}

export type Method = keyof Calls;
export type Answer<M extends Method> = Awaited<ReturnType<Calls[M]>>;

export type Message = { module: WebAssembly.Module } | { method: Method; argument: unknown; changes: FileChanges };
