// Puts the schemas that a provider sends into the form of `tofu providers schema -json`.

/** @typedef {import("../schema.mjs").Block} Block */
/** @typedef {import("../schema.mjs").Type} Type */
/** @typedef {{ parameters: Type[], variadic?: Type, result: Type }} Signature */
/** @typedef {import("../schema.mjs").Schemas & { functions: Record<string, Signature> }} Schemas */

const NESTINGS = ["", "single", "list", "set", "map", "group"];

/**
 * @param {any} response
 * @returns {Schemas}
 */
export function readSchemas(response) {
  /** @type {<T>(map: object, read: (message: any) => T) => Record<string, T>} */
  const each = (map, read) =>
    Object.fromEntries(
      Object.entries(map)
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([name, message]) => [name, read(message)]),
    );
  return {
    provider: schema(response.provider),
    resource: each(response.resource, schema),
    data: each(response.data, schema),
    ephemeral: each(response.ephemeral, schema),
    functions: each(response.functions, ({ parameters, variadic, result }) => ({
      parameters: parameters.map(typeOf),
      variadic: variadic ? typeOf(variadic) : undefined,
      result: typeOf(result),
    })),
  };
}

/** @param {any} message */
function schema(message) {
  return { version: message.version, block: block(message.block ?? {}) };
}

/** @param {{ type: Uint8Array }} message */
function typeOf({ type }) {
  return JSON.parse(Buffer.from(type).toString());
}

/**
 * @param {{ attributes?: any[], blocks?: any[], deprecated?: boolean }} message
 * @returns {Block}
 */
function block({ attributes = [], blocks = [], deprecated }) {
  const nested = (/** @type {any} */ message) => ({
    nesting_mode: NESTINGS[message.nesting],
    block: block(message.block),
    min_items: message.min || undefined,
    max_items: message.max || undefined,
  });
  return {
    attributes: Object.fromEntries(attributes.map((message) => [message.name, attribute(message)])),
    block_types: Object.fromEntries(blocks.map((message) => [message.name, nested(message)])),
    deprecated: deprecated || undefined,
  };
}

/** @param {any} message */
function attribute(message) {
  const { nested, required, optional, computed, sensitive, writeOnly, deprecated } = message;
  const flags = Object.entries({ required, optional, computed, sensitive, write_only: writeOnly, deprecated });
  return {
    ...(nested
      ? { nested_type: { ...block(nested), nesting_mode: NESTINGS[nested.nesting] } }
      : { type: typeOf(message) }),
    ...Object.fromEntries(flags.filter(([, isSet]) => isSet)),
  };
}
