// Fetches a large provider's table with its rules, which the build puts beside this code.

import { fetchFound } from "./compile.js";

/** Gives the table's JSON text. It reads the file in Node, and fetches it elsewhere. `assets` ends in a slash. */
export async function fetchTable(name: string, assets?: URL): Promise<string> {
  const url = assets ? new URL(`tables/${name}.json`, assets) : new URL(`./tables/${name}.json`, import.meta.url);
  if (url.protocol === "file:") {
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ "node:fs/promises");
    return readFile(url, "utf8");
  }
  return (await fetchFound(url)).text();
}
