import { readFileSync } from "node:fs";

/** In a sample, `{ "bytes": [...] }` stands for a `Uint8Array`. */
export function frozen(name: string) {
  const text = readFileSync(new URL(name, import.meta.url), "utf8");
  return JSON.parse(text, (_key, value) => (value?.bytes ? Uint8Array.from(value.bytes) : value));
}
