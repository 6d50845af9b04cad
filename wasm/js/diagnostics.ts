// Makes the diagnostics that do not come from the engine, and picks among those that do.
import type { Diagnostic, Range, Result } from "./types.js";

/** A code and its summary. `generated/codes.ts` has them, from the engine's one table. */
export type Headline = Pick<Diagnostic, "code" | "summary">;

/** Code stands between backticks in the detail. */
export function diagnosticOf(
  severity: Diagnostic["severity"],
  { code, summary }: Headline,
  detail: string,
): Diagnostic {
  return { severity, code, summary, detail, labels: [], hints: [] };
}

/** The result of a command that got no answer from the engine. */
export function refusal(headline: Headline, detail: string): Result {
  return { ok: false, diagnostics: [diagnosticOf("error", headline, detail)], text: "", advice: [], wrote: {} };
}

/** Whether it is of one of these kinds. Diagnostics are told apart so, and never by their wording. */
export function isKind(diagnostic: Diagnostic | undefined, ...kinds: Pick<Headline, "code">[]): boolean {
  return kinds.some(({ code }) => code === diagnostic?.code);
}

/** Skips warnings and advice. */
export function firstError(diagnostics: readonly Diagnostic[]): Diagnostic | undefined {
  return diagnostics.find(({ severity }) => severity === "error");
}

/** For what is about a whole file. */
export function startOf(filename: string): Range {
  const start = { line: 1, column: 1, byte: 0, utf16: 0 };
  return { filename, start, end: start };
}

/** The text of anything that was thrown, without the name of its class. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
