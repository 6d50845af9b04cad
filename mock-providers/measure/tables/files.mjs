// Reads and writes the files of tables. An older major version's file is a JSON merge patch on the next one's table.
import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { isObject, patched, tableText } from "../../../scripts/table-text.mjs";

/** @typedef {import("../../../scripts/table-text.mjs").Table} Table */

/**
 * The whole table of each release. One with no file yet is empty.
 * @param {import("../clouds.mjs").Cloud[]} releases Newest first.
 */
export function readTables(releases) {
  /** @type {Table[]} */
  const tables = [];
  for (const { table } of releases) {
    tables.push(fs.existsSync(table) ? patched(tables.at(-1), JSON.parse(fs.readFileSync(table, "utf8"))) : {});
  }
  return tables;
}

/**
 * @param {import("../clouds.mjs").Cloud[]} releases Newest first.
 * @param {Table[]} tables
 */
export function writeTables(releases, tables) {
  for (const [at, { table }] of releases.entries()) {
    fs.writeFileSync(table, tableText(at === 0 ? tables[at] : difference(tables[at - 1], tables[at])));
  }
}

/**
 * The patch that turns `base` into `wanted`.
 * @param {any} base
 * @param {any} wanted
 * @returns {any}
 */
function difference(base, wanted) {
  if (!isObject(base) || !isObject(wanted)) return wanted ?? null;
  const changed = Object.keys({ ...wanted, ...base }).filter((key) => !isDeepStrictEqual(base[key], wanted[key]));
  return Object.fromEntries(changed.map((key) => [key, difference(base[key], wanted[key])]));
}
