// Turns the bytes of a real file into workspace content.
//
// Invariant: the engine gets the very same bytes, so hashes and errors are those of the real file.
import type { Content } from "./types.js";

/** Text if the bytes are UTF-8, with any byte order mark kept. Otherwise the bytes themselves. */
export function contentOf(bytes: Uint8Array): Content {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return bytes;
  }
}
