// The numbers, strings, lists and sections of the WebAssembly binary format.

/** The ids of sections. */
export const Section = {
  Custom: 0,
  Type: 1,
  Import: 2,
  Function: 3,
  Table: 4,
  Memory: 5,
  Global: 6,
  Export: 7,
  Start: 8,
  Element: 9,
  Code: 10,
  Data: 11,
};

/** What an import or an export can be. */
export const Kind = { Function: 0, Table: 1, Memory: 2, Global: 3 };

const HEADER = Buffer.from("\0asm\x01\0\0\0", "latin1");

/** A position in some bytes. Each method moves past what it reads. */
export class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  byte() {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw new Error("the module is cut short");
    return byte;
  }

  /** LEB128. A negative number is skipped correctly, but its value is wrong. */
  number() {
    let [value, scale] = [0, 1];
    for (; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  /** A length, and that many bytes. */
  sized() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  string() {
    return this.sized().toString();
  }

  /**
   * @template T
   * @param {(index: number) => T} readItem
   */
  list(readItem) {
    return Array.from({ length: this.number() }, (_, index) => readItem(index));
  }

  /**
   * The bytes that `read` moves past.
   * @param {() => unknown} read
   */
  span(read) {
    const start = this.at;
    read();
    return this.bytes.subarray(start, this.at);
  }
}

/**
 * In order. Only a custom section has a name, which is not part of its content.
 * @param {Buffer} wasm
 */
export function sectionsOf(wasm) {
  const reader = new Reader(wasm.subarray(HEADER.length));
  const sections = [];
  while (!reader.isDone) {
    const [id, inner] = [reader.byte(), new Reader(reader.sized())];
    const name = id === Section.Custom ? inner.string() : undefined;
    sections.push({ id, name, content: inner.bytes.subarray(inner.at) });
  }
  return sections;
}

/** @typedef {number | Uint8Array} Piece One byte, or several. */

/** @param {Piece[]} pieces */
export function joined(pieces) {
  return Buffer.concat(pieces.map((piece) => (typeof piece === "number" ? Uint8Array.of(piece) : piece)));
}

/**
 * LEB128, of a number that is not negative.
 * @param {number} value
 * @param {boolean} [isSigned] The last byte then has no room for a seventh bit.
 */
export function number(value, isSigned = false) {
  const bytes = [];
  let rest = value;
  for (; rest >= (isSigned ? 0x40 : 0x80); rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
  return Uint8Array.of(...bytes, rest);
}

/** @param {Uint8Array} bytes */
export const sized = (bytes) => joined([number(bytes.length), bytes]);

/** @param {string} text */
export const string = (text) => sized(Buffer.from(text));

/** @param {Uint8Array[]} items */
export const list = (items) => joined([number(items.length), ...items]);

/**
 * @param {string} name
 * @param {Uint8Array} content
 * @returns {[number, Uint8Array]}
 */
export const customSection = (name, content) => [Section.Custom, joined([string(name), content])];

/** @param {[id: number, content: Uint8Array | undefined][]} sections Those with no content are left out. */
export function moduleOf(sections) {
  return joined([HEADER, ...sections.flatMap(([id, content]) => (content ? [id, sized(content)] : []))]);
}
