// How the tools for scenarios put questions about the language to the engine.
import type { FileVersion } from "../generated/types.js";
import type { Session } from "../session-types.js";
import type { Content } from "../types.js";

/** The one method of a session that these tools need, so that the page can supply it through its worker. */
export type Asker = Pick<Session, "ask">;

/** A file as the `scenario.*` queries take it. Whatever is not Unicode becomes U+FFFD. */
export function fileVersion(path: string, content: Content): FileVersion {
  const text = typeof content === "string" ? content : new TextDecoder("utf-8", { ignoreBOM: true }).decode(content);
  return { path: wellFormed(path), text: wellFormed(text) };
}

/** JSON would spell a lone surrogate in a way that the engine refuses. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Cs}/gu, "\uFFFD");
}
