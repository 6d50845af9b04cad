// `.planpad/origin.json`: the root modules of a project that was opened only in part, and where the rest of it is.
import type { Content } from "../../wasm/js/types.js";

export const ORIGIN_FILE = ".planpad/origin.json";

/** The file's content, without its version. */
export interface Origin {
  /** `OWNER/NAME` on GitHub. For a folder or a zip, a name that only the page which opened it knows. */
  name: string;
  /** The tag or commit. Absent for a folder or a zip. */
  ref?: string;
  /** The likeliest first. */
  roots: string[];
}

/** The text of the file. */
export function printOrigin(origin: Origin): string {
  return `${JSON.stringify({ version: 1, ...origin }, null, 2)}\n`;
}

/** Undefined if there is none, or it is not as `printOrigin` wrote it. */
export function readOrigin(content: Content | undefined): Origin | undefined {
  try {
    const { version, name, ref, roots } = JSON.parse(String(content));
    const isSound = version === 1 && [name, ref ?? "", ...roots].every((text) => typeof text === "string");
    return isSound && Array.isArray(roots) ? { name, ref, roots } : undefined;
  } catch {
    return undefined;
  }
}
