// Decodes the MessagePack in which a plan file holds values.

/** Stands for a value that is known only after apply, in planned values and in probes. */
export const UNKNOWN = "<unknown>";

/**
 * @param {Buffer} bytes
 * @returns {any} Every extension value is OpenTofu's mark for an unknown.
 */
export function decodeValue(bytes) {
  let at = 0;
  const take = (/** @type {number} */ length) => {
    at += length;
    return bytes.subarray(at - length, at);
  };
  const unsigned = (/** @type {number} */ length) =>
    length === 8 ? Number(take(8).readBigUInt64BE()) : take(length).readUIntBE(0, length);
  const array = (/** @type {number} */ length) => Array.from({ length }, next);
  const map = (/** @type {number} */ length) => Object.fromEntries(Array.from({ length }, () => [next(), next()]));
  const extension = (/** @type {number} */ length) => {
    take(1 + length);
    return UNKNOWN;
  };

  /** @returns {any} */
  function next() {
    const tag = unsigned(1);
    if (tag < 0x80) return tag;
    if (tag < 0x90) return map(tag - 0x80);
    if (tag < 0xa0) return array(tag - 0x90);
    if (tag < 0xc0) return take(tag - 0xa0).toString();
    if (tag < 0xc4) return tag === 0xc0 ? null : tag === 0xc3;
    if (tag < 0xc7) return take(unsigned(2 ** (tag - 0xc4))).toString();
    if (tag < 0xca) return extension(unsigned(2 ** (tag - 0xc7)));
    if (tag < 0xcc) return tag === 0xca ? take(4).readFloatBE() : take(8).readDoubleBE();
    if (tag < 0xd0) return unsigned(2 ** (tag - 0xcc));
    if (tag < 0xd3) return take(2 ** (tag - 0xd0)).readIntBE(0, 2 ** (tag - 0xd0));
    if (tag < 0xd4) return Number(take(8).readBigInt64BE());
    if (tag < 0xd9) return extension(2 ** (tag - 0xd4));
    if (tag < 0xdc) return take(unsigned(2 ** (tag - 0xd9))).toString();
    if (tag < 0xde) return array(unsigned(2 ** (tag - 0xdb)));
    if (tag < 0xe0) return map(unsigned(2 ** (tag - 0xdd)));
    return tag - 0x100;
  }
  return next();
}
