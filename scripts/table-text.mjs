// The text of a provider's table, and the patches in which older major versions are stored.
// `docs/internals/cloud-tables.md` describes both.

/** @typedef {Record<string, any>} Table Each line's value, by its key. */

/** @param {unknown} value */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * Applies a JSON merge patch (RFC 7396): objects are merged, null removes, and anything else replaces.
 * @param {any} base It is not changed.
 * @param {any} patch
 * @returns {any}
 */
export function patched(base, patch) {
  if (!isObject(patch) || !isObject(base)) return patch;
  const result = { ...base };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = patched(base[key], value);
  }
  return result;
}

/**
 * One key on each line, sorted.
 * @param {Table} [table]
 */
export function tableText(table = {}) {
  const keys = Object.keys(table).sort();
  return `{\n${keys.map((key) => `"${key}":${JSON.stringify(table[key])}`).join(",\n")}\n}\n`;
}
