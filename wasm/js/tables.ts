// Fetches a large provider's table with its rules, which the build puts beside this code.
import { TABLES } from "#glue";
import { fetchFound, readLocal } from "./compile.js";

/**
 * Gives the JSON text of a table, or of the piece `TABLE/POSITION` of one. It reads the file in Node, and fetches it
 * elsewhere. `assets` ends in a slash.
 */
export async function fetchTable(name: string, assets?: URL): Promise<string> {
  const table = name.replace(/\/\d+$/, "");
  const whole = assets ? new URL(`tables/${table}.json`, assets) : TABLES[table]?.();
  if (!whole) throw new Error(`this build has no table named ${name}`);
  const url = name === table ? whole : new URL(`${name}.json`, whole);
  return url.protocol === "file:" ? new TextDecoder().decode(await readLocal(url)) : (await fetchFound(url)).text();
}
