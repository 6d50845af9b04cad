// A request in the form in which it crosses into the wasm.
import type { Content, Request } from "./types.js";

/** All of a request but its files. `wasm/src/command.rs` reads it. */
export interface Command {
  args: string[];
  /** Names and values in turn. */
  env: string[];
  dialect: string | undefined;
  seed: number | undefined;
  now: string | undefined;
  page: boolean;
  /** As JSON. */
  disk: string | undefined;
}

/** The caller's later changes to the request do not reach it. */
export interface Packed {
  command: Command;
  files: Map<string, Content>;
}

/** Throws a `TypeError` if the request is malformed. */
export function pack(request: Request & { page?: boolean; disk?: object }): Packed {
  const { files, args, dialect, env, seed, now, page = false, disk } = request;
  expect(typeof files === "object" && files !== null, "`files` must be an object");
  expect(Array.isArray(args) && args.every(isText), "`args` must be an array of strings");
  expect(isText(dialect ?? "") && isText(now ?? ""), "`dialect` and `now` must be strings");
  expect(typeof (seed ?? 0) === "number", "`seed` must be a number");
  const variables = env ? Object.entries(env).flat() : [];
  expect(typeof (env ?? {}) === "object" && variables.every(isText), "`env` must be an object of strings");

  const copies = new Map<string, Content>();
  for (const path of Object.keys(files)) copies.set(path.toWellFormed(), copyOf(files[path]));
  const command = { args: [...args], env: variables, dialect, seed, now, page, disk: disk && wellFormedJson(disk) };
  return { command, files: copies };
}

function copyOf(content: unknown): Content {
  if (isText(content)) return content;
  expect(content instanceof Uint8Array, "a file must be a string or a Uint8Array");
  return new Uint8Array(content);
}

/** `JSON.stringify` escapes half of a surrogate pair, which no string in Rust can hold. */
function wellFormedJson(value: object): string {
  return JSON.stringify(value).replace(/\\(?:\\|ud[89a-f]..)/g, (found) => (found === "\\\\" ? found : "\ufffd"));
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function expect(holds: boolean, rule: string): asserts holds {
  if (!holds) throw new TypeError(`Malformed request: ${rule}`);
}
