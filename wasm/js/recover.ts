// Keeps a session usable across traps.
//
// Invariant: an instance that trapped is never called again. Nothing in it was unwound, so its answers could be wrong.
import type { Workspace } from "#glue";
import type { Result } from "./types.js";
import type { Session } from "./view-types.js";

/** After a trap `run` answers with a diagnostic, and the queries throw. Either way the latest analysis is gone. */
export function recoveringSession(first: Workspace, restart: () => Workspace): Session {
  let workspace: Workspace | undefined = first;

  function call<T>(query: (workspace: Workspace) => T): T {
    workspace ??= restart();
    try {
      return query(workspace);
    } catch (error) {
      if (isTrap(error)) workspace = undefined;
      throw error;
    }
  }

  return {
    async run(request) {
      try {
        return call((workspace) => workspace.run(request));
      } catch (error) {
        if (isTrap(error)) return internalError(error);
        throw error;
      }
    },
    analyze: (request) => call((workspace) => workspace.analyze(request)),
    diffs: (entries) => call((workspace) => workspace.diffs(Uint32Array.from(entries))),
    world: () => call((workspace) => workspace.world()),
    planText: () => call((workspace) => workspace.planText()) ?? null,
    planJson: () => call((workspace) => workspace.planJson()) ?? null,
    evaluate(expression) {
      const { text, diagnostics } = call((workspace) => workspace.evaluate(expression));
      return { text: text ?? null, diagnostics };
    },
  };
}

function isTrap(error: unknown): error is Error {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) return true;
  // Firefox's name for a stack overflow.
  return error instanceof Error && error.name === "InternalError";
}

function internalError(error: Error): Result {
  const diagnostic = {
    severity: "error" as const,
    summary: "Planpad internal error",
    detail: `The engine stopped with \`${error}\`. This is a fault in Planpad, and says nothing about the configuration.`,
    labels: [],
    hints: [],
  };
  return { ok: false, diagnostics: [diagnostic], text: "", advice: [], wrote: {} };
}
