// Packs the provider folders for the package and the site. `mock-providers/src/folders.rs` does so for native programs.
//
// Invariant: it names no provider. Whatever folder is there is shipped.
import fs from "node:fs";
import { join } from "node:path";
import { Failure, ROOT } from "./shell.mjs";

/** @typedef {{ versions?: { table: string, rules?: string[] }[] }} Manifest */

const FOLDERS = join(ROOT, "mock-providers", "providers");

/** A table's file up to this size goes into the script, where it costs less than a request for it would. */
const SHIPPED_BYTES = 16_000;

/**
 * `catalog` is what the engine starts with: every manifest, and the small tables. `files` are the other tables, which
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
      for (const { table, rules = [] } of manifest.versions ?? []) {
        const text = read(table);
        const packed = withRules(text, rules.map(read).join("\n"));
        if (Buffer.byteLength(text) <= SHIPPED_BYTES) catalog.tables[table.replace(/\.json$/, "")] = packed;
        else files.push([`tables/${table}`, packed]);
      }
    } catch (error) {
      throw new Failure(`The provider in ${join(directory, folder)} cannot be read: ${error}`);
    }
  }
  return { catalog: JSON.stringify(catalog), files };
}

/**
 * The rules become the last line of the table, so that one request fetches both.
 * @param {string} table
 * @param {string} rules
 */
function withRules(table, rules) {
  const lines = table.trimEnd();
  if (!lines.endsWith("}")) throw new Error("a table is cut short");
  return `${lines.slice(0, -1).trimEnd()},\n"rules":${JSON.stringify(rules)}\n}\n`;
}
