// A request in the form in which it crosses into the wasm.
import type { Content, Request } from "./types.js";

/** The caller's later changes to the request do not reach it. */
export interface Packed {
  /** All but the files, as JSON. */
  command: string;
  files: Map<string, Content>;
}

/** Throws a `TypeError` if its files are malformed. The engine checks the rest. */
export function pack(request: Request & { page?: boolean; disk?: object }): Packed {
  const { files, args, dialect, env, seed, now, page, disk } = request;
  if (typeof files !== "object" || !files) throw new TypeError("Malformed request: `files` must be an object");
  const copies = new Map<string, Content>();
  for (const path of Object.keys(files)) copies.set(path.toWellFormed(), copyOf(files[path]));
  const json = JSON.stringify({ args, dialect, env, seed, now, page, disk });
  return { command: json.includes("\\ud") ? wellFormed(json) : json, files: copies };
}

/** `JSON.stringify` escapes half of a surrogate pair, which no string in Rust can hold. */
function wellFormed(json: string): string {
  return json.replace(/\\(?:\\|ud[89a-f]..)/g, (found) => (found === "\\\\" ? found : "\ufffd"));
}

function copyOf(content: unknown): Content {
  if (typeof content === "string") return content;
  if (content instanceof Uint8Array) return new Uint8Array(content);
  throw new TypeError("Malformed request: a file must be a string or a Uint8Array");
}
