// Turns the bytes of an opened file into workspace content.
//
// Invariant: the content is the same bytes, or a note says how it differs.
import type { WorkspaceFile } from "../store/workspace.js";
import { isJson } from "./paths.js";

/** Files that are parsed as text. Any other may be meant for `filebase64` or `filemd5`, so it is never converted. */
const PARSED = /\.(tf|tofu|tfvars|tfstate|hcl|json|tftpl|tpl|ya?ml|csv)$/i;
const BOM = "\uFEFF";

export function decodeFile(path: string, bytes: Uint8Array): WorkspaceFile {
  const text = decode("utf-8", bytes);
  if (text !== undefined) {
    if (!isJson(path) || !text.startsWith(BOM)) return { content: text };
    const detail = "OpenTofu refuses JSON that starts with one. Save the original as UTF-8 without a BOM.";
    return { content: text.slice(1), note: { summary: "Byte order mark removed", detail } };
  }
  if (!PARSED.test(path)) return { content: bytes };

  const order = bytes[0] === 0xff && bytes[1] === 0xfe ? "le" : bytes[0] === 0xfe && bytes[1] === 0xff && "be";
  const wide = order ? decode(`utf-16${order}`, bytes.subarray(2)) : undefined;
  if (wide !== undefined) {
    const detail = "OpenTofu refuses UTF-16, which Windows PowerShell's `>` writes. Save the original as UTF-8.";
    return { content: wide, note: { summary: "Converted from UTF-16", detail } };
  }

  const western = order || bytes.includes(0) ? undefined : decode("windows-1252", bytes);
  if (western === undefined) return { content: bytes };
  const fate = isJson(path)
    ? "In configuration and state, OpenTofu reads each of its non-ASCII characters as `\uFFFD`; `file` refuses them."
    : "OpenTofu refuses its non-ASCII characters anywhere but in a configuration's comments.";
  const detail = `This file was not UTF-8, so its encoding is a guess. ${fate} Save the original as UTF-8.`;
  return { content: western, note: { summary: "Converted from Windows-1252", detail } };
}

function decode(encoding: string, bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
