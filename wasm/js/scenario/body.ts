// The lines under a file's header, and the forms that let any content be written there.
//
// Invariant: `readBody` gives back exactly the content that `printBody` was given.
import type { Content } from "../types.js";
import { FRAGILE, unicodeEscape } from "./words.js";

/** The words that can stand in parentheses in a file's header. */
export const FORMS = ["crlf", "bom", "no-eol", "escaped", "base64"];

const BOM = "\uFEFF";
/** The start of a line that would end the file. */
const STRUCTURE = /^(?=\$ |-- )/gm;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\\": "\\", $: "$", "-": "-" };

/** Throws a plain `Error` that says what is wrong. */
export function readBody(body: string, forms: readonly string[]): Content {
  const trimmed = body.trimEnd();
  if (forms.length > 1 && (forms.includes("escaped") || forms.includes("base64"))) {
    throw new Error("`escaped` and `base64` each stand alone.");
  }
  if (forms.includes("base64")) return fromBase64(trimmed);
  if (forms.includes("escaped")) return unescaped(trimmed);
  const text = forms.includes("no-eol") ? trimmed : `${trimmed}\n`;
  return (forms.includes("bom") ? BOM : "") + (forms.includes("crlf") ? text.replaceAll("\n", "\r\n") : text);
}

/** Uses the plainest form that keeps the content. */
export function printBody(content: Content): { body: string; forms: string[] } {
  if (typeof content !== "string") return { body: toBase64(content), forms: ["base64"] };
  const used = { crlf: content.includes("\r\n"), bom: content.startsWith(BOM), "no-eol": !content.endsWith("\n") };
  const forms = Object.entries(used).flatMap(([form, on]) => (on ? [form] : []));
  const body = content.slice(Number(used.bom)).replaceAll("\r\n", "\n").trimEnd();
  const plain = !FRAGILE.test(body) && body.search(STRUCTURE) < 0 && readBody(body, forms) === content;
  return plain ? { body, forms } : { body: escaped(content), forms: ["escaped"] };
}

function escaped(text: string): string {
  const spelled = (character: string) =>
    "\n\r\t".includes(character) ? JSON.stringify(character).slice(1, -1) : unicodeEscape(character);
  const kept = text.trimEnd();
  const start = kept.replaceAll("\\", "\\\\").replace(new RegExp(FRAGILE, "gu"), spelled).replace(STRUCTURE, "\\");
  return start + text.slice(kept.length).replace(/\s/g, spelled);
}

function unescaped(body: string): string {
  return body.replace(/\\(u[\da-fA-F]{4}|.?)/gs, (_whole, code: string) => {
    const character = code.length === 5 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : ESCAPES[code];
    if (character === undefined)
      throw new Error("A `\\` must start `\\\\`, `\\n`, `\\r`, `\\t`, `\\$`, `\\-` or `\\uXXXX`.");
    return character;
  });
}

/** In lines of 76 characters. */
function toBase64(bytes: Uint8Array): string {
  const lines: string[] = [];
  for (let at = 0; at < bytes.length; at += 57) lines.push(btoa(String.fromCharCode(...bytes.subarray(at, at + 57))));
  return lines.join("\n");
}

function fromBase64(body: string): Uint8Array {
  let binary: string;
  try {
    binary = atob(body);
  } catch {
    throw new Error("This file is not base64.");
  }
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}
