// A provider's schemas, without their description texts, and ways to walk them.

/**
 * @typedef {string | [string, any]} Type In OpenTofu's JSON notation.
 *
 * @typedef {object} Attribute
 * @property {Type} [type]
 * @property {Block & { nesting_mode: string }} [nested_type]
 * @property {boolean} [required]
 * @property {boolean} [optional]
 * @property {boolean} [computed]
 * @property {boolean} [sensitive]
 * @property {boolean} [write_only]
 * @property {boolean} [deprecated]
 *
 * @typedef {{ nesting_mode: string, block: Block, min_items?: number, max_items?: number }} Nested
 * @typedef {{ attributes?: Record<string, Attribute>, block_types?: Record<string, Nested>, deprecated?: boolean }} Block
 * @typedef {{ version: number, block: Block }} Schema
 * @typedef {"resource" | "data" | "ephemeral"} Mode
 * @typedef {{ provider: Schema } & Record<Mode, Record<string, Schema>>} Schemas
 */

/** @param {Block} block */
export const attributesOf = (block) => Object.entries(block.attributes ?? {});

/** @param {Block} block */
export const blocksOf = (block) => Object.entries(block.block_types ?? {});

/**
 * A path is names joined by dots, with no indexes. The root's is empty.
 * @param {string} path
 * @param {string} name
 */
export const child = (path, name) => (path ? `${path}.${name}` : name);

/** @param {string} path */
export const parent = (path) => path.slice(0, Math.max(0, path.lastIndexOf(".")));

/** @param {string} path */
export const lastName = (path) => path.slice(path.lastIndexOf(".") + 1);

/**
 * @param {string} path
 * @param {string} outer
 */
export const isWithin = (path, outer) => outer === "" || path === outer || path.startsWith(`${outer}.`);

/**
 * @param {Block} root
 * @param {string} path
 * @returns {Nested | undefined}
 */
export function nestedAt(root, path) {
  return blockAt(root, parent(path))?.block_types?.[lastName(path)];
}

/**
 * @param {Block} root
 * @param {string} path
 */
export function blockAt(root, path) {
  return path ? nestedAt(root, path)?.block : root;
}

/**
 * @param {Block} root
 * @param {string} path
 */
export function attributeAt(root, path) {
  return blockAt(root, parent(path))?.attributes?.[lastName(path)];
}
