// A shape is what one probe writes: which blocks and arguments, and with what values.
import { attributesOf, blocksOf, child, parent } from "./schema.mjs";

/**
 * @typedef {import("./schema.mjs").Block} Block
 * @typedef {Map<string, unknown>} Shape By path. An argument's value is JSON or `UNKNOWN`, and a block's is ignored.
 * @typedef {(path: string) => unknown} Fill Gives a value for an argument.
 */

/**
 * `start` with `paths`, the blocks around them, and whatever the schema then requires.
 * @param {Block} root
 * @param {Shape} start
 * @param {string[]} paths
 * @param {Fill} fill
 */
export function extended(root, start, paths, fill) {
  const shape = new Map(start);
  const add = (/** @type {string} */ path) => shape.has(path) || shape.set(path, fill(path));
  for (const path of [...start.keys(), ...paths]) {
    for (let outer = path; outer; outer = parent(outer)) add(outer);
  }
  /** @type {(block: Block, path: string) => void} */
  const complete = (block, path) => {
    for (const [name, attribute] of attributesOf(block)) if (attribute.required) add(child(path, name));
    for (const [name, nested] of blocksOf(block)) {
      if (nested.min_items) add(child(path, name));
      if (shape.has(child(path, name))) complete(nested.block, child(path, name));
    }
  };
  complete(root, "");
  return shape;
}

/**
 * The configuration that a shape stands for.
 * @param {Block} block
 * @param {Shape} shape
 * @returns {Record<string, unknown>}
 */
export function configOf(block, shape, path = "") {
  /** @type {Record<string, unknown>} */
  const config = {};
  for (const [name] of attributesOf(block))
    if (shape.has(child(path, name))) config[name] = shape.get(child(path, name));
  for (const [name, nested] of blocksOf(block)) {
    if (!shape.has(child(path, name))) continue;
    const inner = configOf(nested.block, shape, child(path, name));
    config[name] = nested.nesting_mode === "single" ? inner : Array(nested.min_items || 1).fill(inner);
  }
  return config;
}
