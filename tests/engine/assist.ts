// Asks the editor's queries about a fixture, in which `‸` marks the cursor.
import assert from "node:assert/strict";
import type { QueryAnswer, QueryName } from "../../wasm/js/queries/index.js";
import { analyze, filesOf, session } from "./engine.js";

export type Files = Record<string, string>;
export type Fixture = string | Files;

export function read(fixture: Fixture): { files: Files; path: string; offset: number } {
  const marked = Object.entries<string>(filesOf(fixture));
  const [path, text] = marked.find(([, own]) => own.includes("‸")) ?? assert.fail("the fixture has no cursor");
  const files = Object.fromEntries(marked.map(([name, own]) => [name, own.replace("‸", "")]));
  return { files, path, offset: text.indexOf("‸") };
}

export async function ask<N extends QueryName>(name: N, fixture: Fixture, more = {}): Promise<QueryAnswer<N>> {
  const { files, path, offset } = read(fixture);
  await analyze(files);
  return session.ask([name, { path, offset, ...more }] as never) as Promise<QueryAnswer<N>>;
}
