import { once } from "../../../wasm/js/compile.js";
import type { FunctionDocs } from "../../../wasm/js/generated/types.js";
import { EngineClient } from "../../engine/client.js";
import { grouped } from "../search.js";

/** Every function as the engine describes it, by group and then by name. */
export const functionDocs = once(async (): Promise<FunctionDocs[]> => {
  const groups = grouped(await new EngineClient().ask("assist.functions", null));
  return groups.flatMap(([, members]) => members.sort((a, b) => a.name.localeCompare(b.name, "en")));
});
