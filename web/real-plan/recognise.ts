// Tells what the real tools print from a configuration, by its start alone. The engine does the reading.
import type { Content } from "../../wasm/js/types.js";

/** `show -json`, a plan as a terminal shows it, the lines of `plan -json`, or the file of `plan -out`. */
export type PrintedKind = "json" | "text" | "stream" | "saved";

/** This runs on each keystroke, so it looks no further. */
export const HEAD_LENGTH = 16_000;

const COLOURS = /\p{Cc}\[[\d;]*m/gu;
/** A heading and the line that opens its diff. A log may put its own words before each line. */
const CHANGE = /# \S.* (?:will be|must be) .*\r?\n(?:.*# .*\r?\n)*[^#\n]*(?:[-+~]|<=) (?:resource|data) "/;
const OPENING = /^[^#"\n]*(?:Terraform|OpenTofu) (?:will perform the following actions|used the selected providers)/m;
/** Longer lines are not a plan's headings, and searching them would take too long. */
const LONG_LINE = /^(.{300}).+$/gm;

/** Undefined for anything else. */
export function printedKind(content: Content | undefined): PrintedKind | undefined {
  if (content === undefined) return undefined;
  const head = typeof content === "string" ? content.slice(0, HEAD_LENGTH) : textOf(content.subarray(0, HEAD_LENGTH));
  if (/^PK.{28}tfplan/s.test(head)) return "saved";
  if (/^\s*\{/.test(head)) {
    if (head.includes('"@module":')) return "stream";
    const isShown = /"format_version"/.test(head) && /"(terraform_version|planned_values|resource_changes)"/.test(head);
    return isShown ? "json" : undefined;
  }
  const plain = head.replace(COLOURS, "").replace(LONG_LINE, "$1");
  return OPENING.test(plain) || CHANGE.test(plain) ? "text" : undefined;
}

/** Windows PowerShell writes UTF-16 for `>`, with a byte order mark. In any other file, a byte is a character. */
export function textOf(bytes: Uint8Array, otherwise = "latin1"): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : otherwise).decode(bytes);
}
