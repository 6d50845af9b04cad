// Lists the functions of a Go program for Linux on x86-64, and the functions and strings that each one mentions.
//
// It does not decode instructions. It looks for the byte patterns with which Go's compiler calls a function and
// takes an address, and keeps those that point at a function or at text.
import { closeSync, openSync, readSync } from "node:fs";

/**
 * @typedef {object} Func
 * @property {string} name With its package's path.
 * @property {number} start
 * @property {number} end
 * @property {number} argumentBytes The size of its arguments, which tells the SDK's kinds of callback apart.
 * @property {string[]} [files] Once they are asked for.
 * @property {number} record Where the runtime's table describes it.
 */

/**
 * One thing that a function mentions, at the address `at`. A `value` is a function that is stored and not called,
 * perhaps at the offset `field` of a structure.
 * `texts` are the strings that an address may stand for, the likeliest first: its length is a constant nearby.
 * @typedef {{at: number, call?: Func, value?: Func, field?: number | undefined, texts?: string[]}} Mention
 */

const LONGEST_TEXT = 400;
const [FILE_RUNS, LINE_RUNS] = [20, 24];
const [CALL, STORE, LOAD, TAKE_ADDRESS] = [0xe8, 0x89, 0x8b, 0x8d];
/** Where the SDK's description of an attribute holds its functions. */
export const FIELDS = { compare: 0x18, rewrite: 0x60, hash: 0x88 };

export class GoBinary {
  /** @type {Func[]} */
  functions = [];
  /** @type {Map<number, Func>} */
  #byStart = new Map();
  /** @type {Map<Func, Mention[]>} */
  #mentions = new Map();
  #code;
  #data;
  #table;

  /** @param {string} path */
  constructor(path) {
    const [code, table, ...data] = readSections(path, [".text", ".gopclntab", ".rodata", ".data.rel.ro", ".data"]);
    if (!code || !table) throw new Error(`${path} is not a Go program that can be read.`);
    this.#code = code;
    this.#data = data.filter((section) => section !== undefined);
    this.#table = table.bytes;
    const [count, names, list] = [this.#header(0), this.#header(3), this.#header(7)];
    const base = this.#header(2) || code.address;
    for (let at = 0; at < count; at++) {
      const field = (/** @type {number} */ offset) => this.#table.readUInt32LE(list + at * 8 + offset);
      const record = list + field(4);
      const name = this.#name(names + this.#table.readUInt32LE(record + 4));
      const argumentBytes = this.#table.readInt32LE(record + 8);
      const func = { name, start: base + field(0), end: base + field(8), argumentBytes, record };
      this.functions.push(func);
      this.#byStart.set(func.start, func);
    }
  }

  /**
   * The source files that its code comes from: its own first, then those of what was inlined.
   * @param {Func} func
   */
  files(func) {
    func.files ??= this.#readFiles(func);
    return func.files;
  }

  /** @param {Func} func */
  #readFiles(func) {
    const unit = this.#header(4) + this.#table.readUInt32LE(func.record + 32) * 4;
    const numbers = new Set(this.#runs(func, FILE_RUNS).map(({ value }) => value));
    const offsets = [...numbers].filter((file) => file >= 0).map((file) => this.#table.readUInt32LE(unit + file * 4));
    return offsets.filter((offset) => offset !== 0xffffffff).map((offset) => this.#name(this.#header(5) + offset));
  }

  /**
   * Gives, for the place of a mention in `func`, a number for its source file and its line there.
   * @param {Func} func
   */
  placer(func) {
    const [files, lines] = [this.#runs(func, FILE_RUNS), this.#runs(func, LINE_RUNS)];
    const start = func.start - this.#code.address;
    return (/** @type {number} */ at) => {
      const [file = 0, line = 0] = [files, lines].map((runs) => runs.find(({ end }) => start + end > at)?.value);
      return { file, line };
    };
  }

  /**
   * Decodes one of the runtime's tables that give a value for each stretch of a function's code.
   * @param {Func} func
   * @param {number} field
   */
  #runs(func, field) {
    let at = this.#header(6) + this.#table.readUInt32LE(func.record + field);
    const next = () => {
      let number = 0;
      for (let scale = 1; ; scale *= 128) {
        const byte = this.#table.readUInt8(at++);
        number += (byte & 127) * scale;
        if (byte < 128) return number;
      }
    };
    const runs = [];
    for (let value = -1, end = 0, step = next(); step !== 0; step = next()) {
      value += step % 2 ? -(step + 1) / 2 : step / 2;
      end += next();
      runs.push({ value, end });
    }
    return runs;
  }

  /**
   * In the order of its code.
   * @param {Func} func
   */
  mentions(func) {
    let found = this.#mentions.get(func);
    if (!found) {
      found = this.#search(func);
      this.#mentions.set(func, found);
    }
    return found;
  }

  /** @param {Func} func */
  #search(func) {
    const { bytes, address } = this.#code;
    /** @type {Mention[]} */
    const found = [];
    for (let at = func.start - address; at < func.end - address - 5; at++) {
      const byte = bytes[at];
      if (byte === CALL) {
        const call = this.#byStart.get(address + at + 5 + bytes.readInt32LE(at + 1));
        if (call) found.push({ at, call });
      } else if (byte === TAKE_ADDRESS || byte === LOAD) {
        if ((bytes.readUInt8(at - 1) & 0xfb) !== 0x48 || (bytes.readUInt8(at + 1) & 0xc7) !== 5) continue;
        const target = address + at + 6 + bytes.readInt32LE(at + 2);
        found.push(...(byte === LOAD ? this.#held(at, target, this.#fieldAfter(at + 6)) : this.#addressed(at, target)));
      }
    }
    return found;
  }

  /**
   * @param {number} at
   * @param {number} target
   * @returns {Mention[]}
   */
  #addressed(at, target) {
    const value = this.#byStart.get(target) ?? this.#byStart.get(this.#word(target));
    if (value) return [{ at, value, field: this.#fieldAfter(at + 6) }];
    if (target % 8 === 0) {
      // An interface's table of methods starts 24 bytes in. Whoever takes it lets others call those methods.
      const call = this.#byStart.get(this.#word(target + 24));
      if (call) return [{ at, call }];
      const callbacks = Object.values(FIELDS).flatMap((field) => this.#held(at, target + field, field));
      if (callbacks.length > 0) return callbacks;
    }
    // A string that is passed as `any` is a constant pair of an address and a length.
    const boxed = this.#text(this.#word(target), this.#word(target + 8));
    const texts = boxed ? [boxed] : this.#lengthsNear(at).flatMap((length) => this.#text(target, length) ?? []);
    return texts.length > 0 ? [{ at, texts }] : [];
  }

  /**
   * The function that a variable holds from the start, if it holds one.
   * @param {number} at
   * @param {number} variable
   * @param {number | undefined} field
   */
  #held(at, variable, field) {
    const value = this.#byStart.get(this.#word(this.#word(variable)));
    return value && !value.name.startsWith("type:") ? [{ at, value, field }] : [];
  }

  /**
   * The offset in a structure at which the instruction at `at` stores a register, if it does.
   * @param {number} at
   */
  #fieldAfter(at) {
    const { bytes } = this.#code;
    const width = bytes.readUInt8(at + 2) >> 6;
    if (bytes[at + 1] !== STORE || width === 0 || width === 3) return undefined;
    return width === 1 ? bytes.readUInt8(at + 3) : bytes.readUInt32LE(at + 3);
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  #bytes(start, length) {
    const section = this.#data.find(
      ({ address, bytes }) => start >= address && start + length <= address + bytes.length,
    );
    return section?.bytes.subarray(start - section.address, start - section.address + length);
  }

  /** @param {number} start */
  #word(start) {
    return Number(this.#bytes(start, 8)?.readBigUInt64LE() ?? 0);
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  #text(start, length) {
    const text = length <= LONGEST_TEXT ? this.#bytes(start, length)?.toString("latin1") : undefined;
    return text && /^[\n -~]+$/.test(text) ? text : undefined;
  }

  /** @param {number} at */
  #lengthsNear(at) {
    const { bytes } = this.#code;
    const lengths = [];
    for (let place = at - 48; place < at + 48; place++) {
      const length = bytes.readUInt32LE(place);
      const isLoaded = (bytes.readUInt8(place - 1) & 0xf8) === 0xb8;
      const isStored = [3, 4, 6, 7].some((back) => bytes[place - back] === 0xc7 && bytes[place - back - 1] === 0x48);
      if (length > 0 && length <= LONGEST_TEXT && (isLoaded || isStored)) {
        // A length is loaded right after the address, but stored right before it.
        const isUsual = isLoaded === place > at;
        lengths.push({ length, distance: Math.abs(place - at) + (isUsual ? 0 : 24) });
      }
    }
    return lengths.sort((a, b) => a.distance - b.distance).map(({ length }) => length);
  }

  /** @param {number} position */
  #header(position) {
    return Number(this.#table.readBigUInt64LE(8 + position * 8));
  }

  /** @param {number} offset */
  #name(offset) {
    return this.#table.toString("latin1", offset, this.#table.indexOf(0, offset));
  }
}

/**
 * @param {string} path An ELF file.
 * @param {string[]} wanted
 */
function readSections(path, wanted) {
  const file = openSync(path, "r");
  const read = (/** @type {bigint} */ position, /** @type {number | bigint} */ length) => {
    const bytes = Buffer.allocUnsafe(Number(length));
    readSync(file, bytes, 0, bytes.length, position);
    return bytes;
  };
  const header = read(0n, 64);
  const list = read(header.readBigUInt64LE(40), 64 * header.readUInt16LE(60));
  const section = (/** @type {number} */ at) => ({
    address: Number(list.readBigUInt64LE(at * 64 + 16)),
    bytes: read(list.readBigUInt64LE(at * 64 + 24), list.readBigUInt64LE(at * 64 + 32)),
  });
  const names = section(header.readUInt16LE(62)).bytes;
  const order = Array.from({ length: list.length / 64 }, (_, at) => {
    const start = list.readUInt32LE(at * 64);
    return names.toString("latin1", start, names.indexOf(0, start));
  });
  const sections = wanted.map((name) => (order.includes(name) ? section(order.indexOf(name)) : undefined));
  closeSync(file);
  return sections;
}
