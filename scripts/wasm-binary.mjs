// The little of the WebAssembly binary format that it takes to swap the bodies of functions.

const HEADER_BYTES = 8;
const [CUSTOM, CODE] = [0, 10];

/** @typedef {{ start: number, content: number, end: number }} Sized A run that opens with its length. */

/**
 * Where the code section, each body in it, and the functions' names lie.
 * @param {Uint8Array} wasm
 */
export function layoutOf(wasm) {
  /** @type {(Sized & { id: number | undefined })[]} */
  const sections = [];
  for (let at = HEADER_BYTES; at < wasm.length; at = sections.at(-1)?.end ?? wasm.length)
    sections.push({ ...sized(wasm, at + 1), start: at, id: wasm[at] });
  const code = sections.find(({ id }) => id === CODE);
  if (!code) throw new Error("the module has no code");
  /** @type {Sized[]} */
  const bodies = [];
  for (let at = read(wasm, code.content).end; at < code.end; at = bodies.at(-1)?.end ?? code.end)
    bodies.push(sized(wasm, at));
  const isNames = (/** @type {number} */ at) => Buffer.from(wasm.subarray(at, at + 5)).toString() === "\x04name";
  const names = sections.find(({ id, content }) => id === CUSTOM && isNames(content));
  return { code, bodies, names: names ?? { start: wasm.length, end: wasm.length } };
}

/**
 * The module without names, with what `change` makes of each body, and where each of those then starts.
 * @param {Uint8Array} wasm
 * @param {(body: Uint8Array, index: number) => Uint8Array} change
 */
export function withBodies(wasm, change) {
  const { code, bodies, names } = layoutOf(wasm);
  const changed = bodies.map(({ content, end }, index) => change(wasm.subarray(content, end), index));
  const content = Buffer.concat([number(bodies.length), ...changed.flatMap((body) => [number(body.length), body])]);
  const section = [Uint8Array.of(CODE), number(content.length), content];
  const after = [wasm.subarray(code.end, names.start), wasm.subarray(names.end)];
  return Buffer.concat([wasm.subarray(0, code.start), ...section, ...after]);
}

/**
 * `body`, made to set the byte at `address` of the memory when it is entered.
 * @param {Uint8Array} body
 * @param {number} address
 */
export function marking(body, address) {
  let { value: groups, end } = read(body, 0);
  // Each group of locals is a count and a type of one byte.
  for (; groups > 0; groups--) end = read(body, end).end + 1;
  const [constant, store8] = [0x41, 0x3a];
  const mark = Uint8Array.of(constant, 0, constant, 1, store8, 0, ...number(address));
  return Buffer.concat([body.subarray(0, end), mark, body.subarray(end)]);
}

/** No locals, `unreachable`, `end`. */
export const CRASHING_BODY = Uint8Array.of(0, 0, 0x0b);

/**
 * @param {Uint8Array} bytes
 * @param {number} start
 * @returns {Sized}
 */
function sized(bytes, start) {
  const { value, end } = read(bytes, start);
  return { start, content: end, end: end + value };
}

/**
 * An unsigned LEB128 number.
 * @param {Uint8Array} bytes
 * @param {number} at
 */
function read(bytes, at) {
  let [value, end] = [0, at];
  do value += ((bytes[end] ?? 0) & 0x7f) * 128 ** (end - at);
  while ((bytes[end++] ?? 0) & 0x80);
  return { value, end };
}

/**
 * @param {number} value
 * @returns {Uint8Array}
 */
function number(value) {
  return value < 128 ? Uint8Array.of(value) : Uint8Array.of((value & 0x7f) | 0x80, ...number(value >>> 7));
}
