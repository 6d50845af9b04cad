// Keeps a session usable across crashes, and loads the cloud tables that its calls turn out to need.
//
// Invariants: an answer that was worked out without a table that it needed is never given.
// An instance that crashed, or that could not load one of its parts, is never called again. Nothing in it was unwound, so its answers could be wrong.

import type { Workspace } from "#glue";
import { diagnosticOf, refusal } from "./diagnostics.js";
import * as Code from "./generated/codes.js";
import { parseJson } from "./json.js";
import { PartNotLoaded } from "./parts.js";
import type { Session } from "./session-types.js";
import type { Result } from "./types.js";

/** After a crash `run` answers with a diagnostic, and the queries throw. Either way the latest analysis is gone. */
export function recoveringSession(
  first: Workspace,
  restart: () => Workspace,
  fetchTable: (name: string) => Promise<string>,
): Session {
  let workspace: Workspace | undefined = first;

  function call<T>(query: (workspace: Workspace) => T): T {
    workspace ??= restart();
    try {
      return query(workspace);
    } catch (error) {
      if (isBrokenOff(error)) workspace = undefined;
      throw error;
    }
  }

  /** Asks again for as long as a table is missing. `failed` gives the answer if one cannot be had. */
  async function withTables<T>(query: (workspace: Workspace) => T, failed: (detail: string) => T): Promise<T> {
    for (;;) {
      const answer = call(query);
      const missing = call((workspace) => workspace.missingTables());
      if (missing.length === 0) return answer;
      // All at once. A failure is handled in its turn below.
      const downloads = missing.map((name) => ({ name, download: fetchTable(name) }));
      for (const { download } of downloads) download.catch(() => undefined);
      for (const { name, download } of downloads) {
        try {
          const text = await download;
          call((workspace) => workspace.loadTable(name, text));
        } catch (error) {
          if (isBrokenOff(error)) throw error;
          const [table] = name.split("/");
          const detail = `Planpad could not load what it knows about the provider \`${table}\`: ${error}. The next run tries again.`;
          return failed(detail);
        }
      }
    }
  }

  /** The analysis that lacked a table may be wrong. Analysing no files replaces it, so that no query can read it. */
  function noAnalysis(detail: string) {
    const empty = call((workspace) => workspace.analyze({ files: {}, args: ["plan"] }));
    return { ...empty, ok: false, diagnostics: [diagnosticOf("error", Code.ProviderTableNotLoaded, detail)] };
  }

  return {
    async run(request) {
      try {
        return await withTables(
          (workspace) => withParsedPlan(workspace.run(request)),
          (detail) => refusal(Code.ProviderTableNotLoaded, detail),
        );
      } catch (error) {
        if (isCrash(error)) return internalError(error);
        throw error;
      }
    },
    analyze: (request) => withTables((workspace) => workspace.analyze(request), noAnalysis),
    ask: ([name, argument]) =>
      withTables((workspace) => JSON.parse(workspace.ask(JSON.stringify({ [name]: argument ?? null }))), fail),
    analyzeAtOnce(request, fuel) {
      const analysis = call((workspace) => workspace.analyzeWithin(request, fuel)) ?? undefined;
      const lacking = call((workspace) => workspace.missingTables());
      // What was cut short may be in any of its caches, with errors that the files do not have.
      if (!analysis) workspace = undefined;
      return { analysis: lacking.length ? undefined : analysis, lacking };
    },
    async loadTable(name) {
      const text = await fetchTable(name);
      call((workspace) => workspace.loadTable(name, text));
    },
    diffs: (entries) => call((workspace) => workspace.diffs(Uint32Array.from(entries))),
    world: () => withTables((workspace) => workspace.world(), fail),
    graph: () => call((workspace) => workspace.graph()),
    planText: () => call((workspace) => workspace.planText()) ?? null,
    planJson: () => call((workspace) => workspace.planJson()) ?? null,
  };
}

/** The plan is parsed when it is first read. That can take as long as making it, and many callers want only the text. */
function withParsedPlan({ plan: text, ...result }: ReturnType<Workspace["run"]>): Result {
  if (text === undefined) return result;
  let parsed: object | undefined;
  return {
    ...result,
    get plan() {
      parsed ??= parseJson(text) as object;
      return parsed;
    },
    set plan(value: object) {
      parsed = value;
    },
  };
}

function fail(detail: string): never {
  throw new Error(detail);
}

function isBrokenOff(error: unknown): boolean {
  return isCrash(error) || error instanceof PartNotLoaded;
}

function isCrash(error: unknown): error is Error {
  // Most browsers, and Node, report a stack overflow as a RangeError.
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) return true;
  // Firefox's name for a stack overflow.
  return error instanceof Error && error.name === "InternalError";
}

function internalError(error: Error): Result {
  const detail = `The engine stopped with \`${error}\`. This is a fault in Planpad, and says nothing about the configuration.`;
  return refusal(Code.InternalError, detail);
}
