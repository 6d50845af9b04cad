// Keeps a session usable across crashes, and loads the cloud tables that its calls turn out to need.
//
// Invariants: an answer that was worked out without a table that it needed is never given.
// An instance that crashed, or that could not load one of its parts, is never called again. Nothing in it was unwound, so its answers could be wrong.

import type { Binding } from "./binding.js";
import { diagnosticOf, refusal } from "./diagnostics.js";
import * as Code from "./generated/codes.js";
import { withLazyPlan } from "./lazy-plan.js";
import { PartNotLoaded } from "./parts.js";
import { type Packed, pack } from "./request.js";
import type { Session } from "./session-types.js";
import type { Result } from "./types.js";

/** After a crash `run` answers with a diagnostic, and the queries throw. Either way the latest analysis is gone. */
export function recoveringSession(
  first: Binding,
  restart: () => Binding,
  fetchTable: (name: string) => Promise<string>,
): Session {
  let workspace: Binding | undefined = first;
  /** The request whose plan that instance holds. */
  let planned: Packed | undefined;
  /** A plan may be read after a restart, and that cannot wait for a download. */
  const tables = new Map<string, string>();

  function call<T>(query: (workspace: Binding) => T): T {
    if (!workspace) [workspace, planned] = [restart(), undefined];
    try {
      return query(workspace);
    } catch (error) {
      if (isBrokenOff(error)) workspace = undefined;
      throw error;
    }
  }

  function load(name: string, text: string): void {
    call((workspace) => workspace.loadTable(name, text));
    tables.set(name, text);
  }

  function run(workspace: Binding, request: Packed): Result {
    planned = undefined;
    const { response, hasPlan } = workspace.run(request);
    if (!hasPlan) return response;
    planned = request;
    return withLazyPlan(response, () => call((workspace) => planOf(workspace, request)));
  }

  /** Plans again if another command has run since. A result depends on its request alone, so the plan is the same. */
  function planOf(workspace: Binding, request: Packed): string {
    for (let isHeld = planned === request; ; isHeld = false) {
      planned = undefined;
      if (!isHeld) workspace.run(request);
      const [text, missing] = [workspace.takePlan(), workspace.missingTables()];
      if (missing.length === 0) return text ?? fail("the plan could not be made again");
      for (const name of missing) workspace.loadTable(name, tables.get(name) ?? fail(`the table ${name} is missing`));
    }
  }

  /** Asks again for as long as a table is missing. `failed` gives the answer if one cannot be had. */
  async function withTables<T>(query: (workspace: Binding) => T, failed: (detail: string) => T): Promise<T> {
    for (;;) {
      const answer = call(query);
      const missing = call((workspace) => workspace.missingTables());
      if (missing.length === 0) return answer;
      // All at once. A failure is handled in its turn below.
      const downloads = missing.map((name) => ({ name, download: fetchTable(name) }));
      for (const { download } of downloads) download.catch(() => undefined);
      for (const { name, download } of downloads) {
        try {
          load(name, await download);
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
    const empty = call((workspace) => workspace.analyze(pack({ files: {}, args: ["plan"] })));
    return { ...empty, ok: false, diagnostics: [diagnosticOf("error", Code.ProviderTableNotLoaded, detail)] };
  }

  return {
    async run(request) {
      const packed = pack(request);
      try {
        return await withTables(
          (workspace) => run(workspace, packed),
          (detail) => refusal(Code.ProviderTableNotLoaded, detail),
        );
      } catch (error) {
        if (isCrash(error)) return internalError(error);
        throw error;
      }
    },
    async analyze(request) {
      const packed = pack(request);
      return withTables((workspace) => workspace.analyze(packed), noAnalysis);
    },
    ask: ([name, argument]) =>
      withTables((workspace) => JSON.parse(workspace.ask(JSON.stringify({ [name]: argument ?? null }))), fail),
    analyzeAtOnce(request, fuel) {
      const analysis = call((workspace) => workspace.analyzeWithin(pack(request), fuel)) ?? undefined;
      const lacking = call((workspace) => workspace.missingTables());
      // What was cut short may be in any of its caches, with errors that the files do not have.
      if (!analysis) workspace = undefined;
      return { analysis: lacking.length ? undefined : analysis, lacking };
    },
    loadTable: async (name) => load(name, await fetchTable(name)),
    diffs: (entries) => call((workspace) => workspace.diffs(entries)),
    world: () => withTables((workspace) => workspace.world(), fail),
    graph: () => call((workspace) => workspace.graph()),
    planText: () => call((workspace) => workspace.planText()) ?? null,
    planJson: () => call((workspace) => workspace.planJson()) ?? null,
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
