// Turns plain JavaScript values into the MessagePack that a provider reads, and works out a proposed state.
//
// A value may leave members out: an attribute is then null, and there are no such blocks. One object stands for a list
// of one block. `UNKNOWN` can stand anywhere.
import { Encoder, ExtData } from "@msgpack/msgpack";
import { UNKNOWN } from "../msgpack.mjs";

/** @typedef {import("../schema.mjs").Block} Block */
/** @typedef {import("../schema.mjs").Type} Type */

const ENCODER = new Encoder({ maxDepth: 500 });
const UNKNOWN_ON_WIRE = new ExtData(0, new Uint8Array(1));

/**
 * @param {Block} block
 * @param {any} value
 */
export const packObject = (block, value) => ({ msgpack: ENCODER.encode(object(block, value)) });

/**
 * @param {Type} type
 * @param {any} value
 */
export const packTyped = (type, value) => ({ msgpack: ENCODER.encode(typed(type, value)) });

/**
 * What OpenTofu proposes to the provider: the configuration, with the prior value of each computed attribute that it
 * leaves out. Blocks of a list pair by position. One of a set pairs with a prior block that it does not change.
 * @param {Block} block
 * @param {any} prior
 * @param {any} config
 * @returns {any}
 */
export function proposed(block, prior, config) {
  if (config == null || config === UNKNOWN || prior == null) return config;
  const result = { ...config };
  for (const [name, { computed, nested_type: inner }] of Object.entries(block.attributes ?? {})) {
    if (computed && config[name] == null) result[name] = prior[name];
    else if (inner) result[name] = proposedNested(inner.nesting_mode, inner, prior[name], config[name]);
  }
  for (const [name, nested] of Object.entries(block.block_types ?? {})) {
    result[name] = proposedNested(nested.nesting_mode, nested.block, prior[name], config[name]);
  }
  return result;
}

/**
 * @param {string} nesting
 * @param {Block} block
 * @param {any} prior
 * @param {any} config
 */
function proposedNested(nesting, block, prior, config) {
  if (config == null || config === UNKNOWN || prior == null) return config;
  if (nesting === "map") return mapValues(config, (inner, key) => proposed(block, prior[key], inner));
  if (nesting !== "list" && nesting !== "set") return proposed(block, prior, config);
  const before = [prior].flat();
  const text = (/** @type {any} */ value) => JSON.stringify(object(block, value));
  return [config].flat().map((inner, at) => {
    const isUnchanged = (/** @type {any} */ old) => text(proposed(block, old, inner)) === text(old);
    return proposed(block, nesting === "list" ? before[at] : before.find(isUnchanged), inner);
  });
}

/**
 * @param {object} map
 * @param {(value: any, key: string) => unknown} change
 */
function mapValues(map, change) {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}

/**
 * @param {Block} block
 * @param {any} value
 * @returns {unknown}
 */
function object(block, value) {
  if (value == null) return null;
  if (value === UNKNOWN) return UNKNOWN_ON_WIRE;
  const { attributes = {}, block_types: blocks = {} } = block;
  /** @type {Record<string, unknown>} */
  const members = {};
  for (const name in attributes) {
    const { type, nested_type: inner } = attributes[name] ?? {};
    members[name] = inner ? nested(inner.nesting_mode, inner, value[name]) : typed(type ?? "dynamic", value[name]);
  }
  for (const [name, { nesting_mode: nesting, block: inner }] of Object.entries(blocks)) {
    members[name] = nested(nesting, inner, value[name] ?? { list: [], set: [], map: {}, group: {} }[nesting]);
  }
  for (const name in value) if (!(name in members)) throw new TypeError(`the schema has no \`${name}\` here`);
  return members;
}

/**
 * @param {string} nesting
 * @param {Block} block
 * @param {any} value
 */
function nested(nesting, block, value) {
  if (value == null || value === UNKNOWN) return object(block, value);
  if (nesting === "list" || nesting === "set") return [value].flat().map((inner) => object(block, inner));
  return nesting === "map" ? mapValues(value, (inner) => object(block, inner)) : object(block, value);
}

/**
 * @param {Type} type
 * @param {any} value
 * @returns {unknown}
 */
function typed(type, value) {
  if (value == null) return null;
  if (value === UNKNOWN) return UNKNOWN_ON_WIRE;
  if (type === "dynamic") return [Buffer.from(JSON.stringify(impliedType(value))), typed(impliedType(value), value)];
  if (!Array.isArray(type)) return type === "string" ? String(value) : value;
  const [kind, inner] = type;
  if (kind === "object") return mapValues(inner, (member, name) => typed(member, value[name]));
  if (kind === "map") return mapValues(value, (element) => typed(inner, element));
  const elements = Array.isArray(value) ? value : [value];
  return elements.map((element, at) => typed(kind === "tuple" ? inner[at] : inner, element));
}

/**
 * The type of the literal that spells `value`.
 * @param {any} value
 * @returns {Type}
 */
function impliedType(value) {
  if (value == null || value === UNKNOWN) return "dynamic";
  if (Array.isArray(value)) return ["tuple", value.map(impliedType)];
  if (typeof value === "object") return ["object", mapValues(value, impliedType)];
  return typeof value === "boolean" ? "bool" : typeof value;
}
