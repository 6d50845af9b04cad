import type { FunctionDocs } from "../../../wasm/js/generated/types.js";
import type { Dialect } from "../../../wasm/js/types.js";
import { preferredDialect } from "../../dialect/preference.js";
import { EngineClient } from "../../engine/client.js";
import { grouped } from "../search.js";

/** Every function as the engine describes it, by group and then by name. `dialect` chooses only the links. */
export async function functionDocs(dialect: Dialect = preferredDialect.peek()): Promise<FunctionDocs[]> {
  const groups = grouped(await new EngineClient().ask("assist.functions", dialect));
  return groups.flatMap(([, members]) => members.sort((a, b) => a.name.localeCompare(b.name, "en")));
}
