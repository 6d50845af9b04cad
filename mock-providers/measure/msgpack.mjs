// Decodes the MessagePack in which a plan file holds values.
import { decode } from "@msgpack/msgpack";

/** Stands for a value that is known only after apply, in planned values and in probes. */
export const UNKNOWN = "<unknown>";

/** OpenTofu uses extensions only for unknown values: one kind is bare, and another carries refinements. */
const extensionCodec = { tryToEncode: () => null, decode: () => UNKNOWN };

/**
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function decodeValue(bytes) {
  return withBytesAsText(decode(bytes, { extensionCodec }));
}

/**
 * A value of no fixed type is a pair of its type and itself. The type is JSON, stored as bytes.
 * @param {unknown} value
 * @returns {unknown}
 */
function withBytesAsText(value) {
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  if (Array.isArray(value)) return value.map(withBytesAsText);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, withBytesAsText(member)]));
}
