// One engine inside a wasm instance, with objects in place of the JSON that crosses the boundary.
//
// Invariant: `held` is what the instance has for files, so a file that stays the same is not sent again.
import type { Workspace } from "#glue";
import type { Analysis, ApplyStep, DiffLine, Graph, World } from "./generated/types.js";
import type { Command, Packed } from "./request.js";
import type { Content, Result } from "./types.js";

/** `wasm/src/lib.rs` documents each method. */
export interface Binding extends Pick<Workspace, "takePlan" | "loadTable" | "ask" | "planText" | "planJson"> {
  run(request: Packed): { response: Result & { steps?: ApplyStep[] }; hasPlan: boolean };
  analyze(request: Packed): Analysis;
  analyzeWithin(request: Packed, fuel: number): Analysis | null;
  missingTables(): string[];
  diffs(entries: number[]): DiffLine[][];
  world(): World | null;
  graph(): Graph;
}

const encoder = new TextEncoder();

/** Nothing else may call `workspace` after this. */
export function bind(workspace: Workspace): Binding {
  const held = new Map<string, Content>();

  /** Gives the instance the request's files, and returns the command to go with them. */
  function send({ files, command }: Packed): Command {
    for (const [path, content] of files) {
      if (held.get(path) === content) continue;
      // wasm-bindgen would copy a string in a loop of JavaScript, which takes several times as long.
      workspace.putFile(path, typeof content === "string" ? encoder.encode(content) : content);
      held.set(path, content);
    }
    if (held.size === files.size) return command;
    for (const path of held.keys()) {
      if (files.has(path)) continue;
      workspace.removeFile(path);
      held.delete(path);
    }
    return command;
  }

  function written(path: string): [string, Content | null] {
    const content = workspace.file(path);
    if (content === null) held.delete(path);
    else held.set(path, content);
    return [path, content];
  }

  return {
    run(request) {
      const answer = JSON.parse(workspace.run(send(request)));
      answer.response.text = workspace.takeText();
      answer.response.wrote = answer.wrote.length ? Object.fromEntries(answer.wrote.map(written)) : {};
      return answer;
    },
    analyze: (request) => JSON.parse(workspace.analyze(send(request))),
    analyzeWithin: (request, fuel) => JSON.parse(workspace.analyzeWithin(send(request), fuel)),
    missingTables: () => workspace.missingTables() ?? [],
    diffs: (entries) => JSON.parse(workspace.diffs(Uint32Array.from(entries))),
    world: () => JSON.parse(workspace.world()),
    graph: () => JSON.parse(workspace.graph()),
    takePlan: () => workspace.takePlan(),
    loadTable: (name, text) => workspace.loadTable(name, text),
    ask: (query) => workspace.ask(query),
    planText: () => workspace.planText(),
    planJson: () => workspace.planJson(),
  };
}
