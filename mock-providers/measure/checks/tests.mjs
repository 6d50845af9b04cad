// The tests that a measured check is made of. `mock-providers/src/validate/measured/test.rs` runs the same ones in a plan.
import { isIPv4, isIPv6 } from "node:net";
import { Pattern } from "./pattern.mjs";

/** @typedef {[kind: string, ...operands: any[]]} Test `docs/internals/measured-checks.md` lists the kinds. */

/** @type {(count: number, least: number | null, most: number | null) => boolean} */
const within = (count, least, most) => count >= (least ?? -Infinity) && count <= (most ?? Infinity);

/** A test of numbers also reads a string that spells one, and lets any other through. */
const numberIn = (/** @type {string} */ text) => (/^[-+]?\d+(\.\d+)?$/.test(text) ? Number(text) : undefined);

/** @type {Record<string, (text: string, ...operands: any[]) => boolean>} */
const KINDS = {
  bytes: (text, least, most) => within(Buffer.byteLength(text), least, most),
  characters: (text, least, most) => within(text.length, least, most),
  match: (text, pattern) => Pattern.of(pattern)?.matches(text) ?? true,
  "no-match": (text, pattern) => !Pattern.of(pattern)?.matches(text),
  among: (text, values) => values.some((/** @type {unknown} */ value) => String(value) === text),
  "among-any-case": (text, values) =>
    values.some((/** @type {string} */ value) => value.toLowerCase() === text.toLowerCase()),
  "not-among": (text, values) => values.every((/** @type {unknown} */ value) => String(value) !== text),
  range: (text, least, most) => numberIn(text) === undefined || within(Number(text), least, most),
  multiple: (text, factor) => (numberIn(text) ?? 0) % factor === 0,
  any: (text, ...tests) => tests.some((test) => passes(test, text)),
  address: (text, width) => [width ?? 32, width ?? 128].includes(addressIn(text)?.width),
  network: (text, width) => [width ?? 32, width ?? 128].includes(networkIn(text)?.width),
  "first-address": (text) => networkIn(text)?.isFirst ?? true,
  "prefix-length": (text, least, most) => within(networkIn(text)?.length ?? least, least, most),
  json(text) {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  },
  timestamp(text) {
    const [, year, month, day] =
      /^(\d{4})-(\d\d)-(\d\d)T(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d(?:[.,]\d+)?(?:Z|[-+](?:[01]\d|2[0-4]):(?:[0-5]\d|60))$/.exec(
        text,
      ) ?? [];
    return (
      new Date(Date.UTC(2000 + (Number(year) % 400), Number(month) - 1, Number(day))).getUTCMonth() ===
      Number(month) - 1
    );
  },
};

/**
 * @param {Test} test
 * @param {string | number} value
 * @returns {boolean}
 */
export function passes([kind, ...operands], value) {
  const run = KINDS[kind];
  if (!run) throw new Error(`there is no test \`${kind}\``);
  return run(String(value), ...operands);
}

/** @param {string} text */
function addressIn(text) {
  if (isIPv4(text))
    return { width: 32, bits: text.split(".").reduce((bits, octet) => bits * 256n + BigInt(octet), 0n) };
  if (!isIPv6(text) || text.includes("%")) return undefined;
  const [before = [], after = []] = new URL(`http://[${text}]`).hostname
    .slice(1, -1)
    .split("::")
    .map((half) => half.split(":"));
  const groups = [...before, ...Array(8 - before.length - after.length).fill(""), ...after];
  return { width: 128, bits: BigInt(`0x${groups.map((group) => group.padStart(4, "0")).join("")}`) };
}

/** @param {string} text */
function networkIn(text) {
  const [, start = "", length] = /^([^/]*)\/(\d+)$/.exec(text) ?? [];
  const address = addressIn(start);
  if (!address || Number(length) > address.width) return undefined;
  return {
    ...address,
    length: Number(length),
    isFirst: address.bits % 2n ** BigInt(address.width - Number(length)) === 0n,
  };
}
