// A shape is what one probe writes: which blocks and arguments, and with what values.
import { UNKNOWN } from "./msgpack.mjs";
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
 * The body of a resource, and for each line of its file the path that it writes.
 * @param {Block} root
 * @param {Shape} shape
 */
export function written(root, shape) {
  /** @type {[path: string, text: string][]} */
  const lines = [];
  /** @type {(block: Block, path: string) => void} */
  const write = (block, path) => {
    for (const [name] of attributesOf(block)) {
      const memberPath = child(path, name);
      if (shape.has(memberPath)) lines.push([memberPath, `${name} = ${expression(shape.get(memberPath))}`]);
    }
    for (const [name, nested] of blocksOf(block)) {
      const memberPath = child(path, name);
      for (let left = shape.has(memberPath) ? nested.min_items || 1 : 0; left > 0; left--) {
        lines.push([memberPath, `${name} {`]);
        write(nested.block, memberPath);
        lines.push([memberPath, "}"]);
      }
    }
  };
  write(root, "");
  return { body: lines.map(([, text]) => text).join("\n"), pathOfLine: ["", "", ...lines.map(([path]) => path)] };
}

/** @param {unknown} value */
function expression(value) {
  return JSON.stringify(value).replaceAll(`"${UNKNOWN}"`, "local.u");
}
