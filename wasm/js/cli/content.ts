// A file's bytes, as the engine takes them.
import type { Content } from "../types.js";

/** Text if the bytes are UTF-8, and otherwise the bytes themselves. */
export function contentOf(bytes: Uint8Array): Content {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return bytes;
  }
}
