// Packs the provider folders for the package and the site. `mock-providers/src/folders.rs` does so for native programs.
//
// Invariant: it names no provider. Whatever folder is there is shipped.
import fs from "node:fs";
import { join } from "node:path";
import { Failure, ROOT } from "./shell.mjs";
import { patched, tableText } from "./table-text.mjs";

/**
 * @typedef {{ table: string, isPatch?: boolean, rules?: string[] }} Release
 * @typedef {{ objects?: string, rules?: string[], versions?: Release[] }} Manifest
 */

const FOLDERS = join(ROOT, "mock-providers", "providers");

/**
 * `catalog` is what the engine starts with: every manifest, and the utility providers' tables. `files` are the other tables, which
 * it fetches when it needs them.
 * @param {string} [directory] Holds a folder for each provider.
 */
export function packProviders(directory = FOLDERS) {
  /** @type {{ manifests: Record<string, Manifest>, tables: Record<string, string> }} */
  const catalog = { manifests: {}, tables: {} };
  /** @type {import("./bundle.mjs").Built} */
  const files = [];
  const folders = fs.readdirSync(directory, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  for (const folder of folders.map(({ name }) => name).sort()) {
    const read = (/** @type {string} */ file) => fs.readFileSync(join(directory, folder, file), "utf8");
    try {
      /** @type {Manifest} */
      const manifest = JSON.parse(read("manifest.json"));
      catalog.manifests[folder] = manifest;
      /** @type {import("./table-text.mjs").Table} */
      let lines = {};
      for (const { table, isPatch, rules = [] } of manifest.versions ?? []) {
        lines = patched(isPatch ? lines : {}, JSON.parse(read(table)));
        // The rules become one more line, so that one request fetches both.
        const packed = tableText({ ...lines, rules: [...(manifest.rules ?? []), ...rules].map(read).join("\n") });
        // A utility provider's table is small, and costs less in the script than a request for it would.
        if (manifest.objects === "local") catalog.tables[table.replace(/\.json$/, "")] = packed;
        else files.push([`tables/${table}`, packed]);
      }
    } catch (error) {
      throw new Failure(`The provider in ${join(directory, folder)} cannot be read: ${error}`);
    }
  }
  return { catalog: JSON.stringify(catalog), files };
}
