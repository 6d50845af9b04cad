// Makes the diagnostics that do not come from the engine, and picks among those that do.
import type { Diagnostic, Range, Result } from "./types.js";

/** What `run` says of a trap. */
export const INTERNAL_ERROR = "Planpad internal error";
export const NO_TABLE = "Provider table could not be loaded";

/** Code stands between backticks in the detail. */
export function diagnosticOf(severity: Diagnostic["severity"], summary: string, detail: string): Diagnostic {
  return { severity, summary, detail, labels: [], hints: [] };
}

/** The result of a command that got no answer from the engine. */
export function refusal(summary: string, detail: string): Result {
  return { ok: false, diagnostics: [diagnosticOf("error", summary, detail)], text: "", advice: [], wrote: {} };
}

export function firstError(diagnostics: readonly Diagnostic[]): Diagnostic | undefined {
  return diagnostics.find(({ severity }) => severity === "error");
}

/** For what is about a whole file. */
export function startOf(filename: string): Range {
  const start = { line: 1, column: 1, byte: 0, utf16: 0 };
  return { filename, start, end: start };
}
