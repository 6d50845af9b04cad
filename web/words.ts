/** `count(2, "file")` is "2 files". */
export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

export { messageOf } from "../wasm/js/diagnostics.js";
