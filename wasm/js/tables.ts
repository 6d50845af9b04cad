// Fetches a large provider's table with its rules, which the build puts beside this code.
import { TABLES } from "#glue";
import { fetchFound, readLocal } from "./compile.js";

/** Gives the table's JSON text. It reads the file in Node, and fetches it elsewhere. `assets` ends in a slash. */
export async function fetchTable(name: string, assets?: URL): Promise<string> {
  const url = assets ? new URL(`tables/${name}.json`, assets) : TABLES[name]?.();
  if (!url) throw new Error(`this build has no table named ${name}`);
  return url.protocol === "file:" ? new TextDecoder().decode(await readLocal(url)) : (await fetchFound(url)).text();
}
