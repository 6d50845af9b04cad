// Finds the regular expressions in a provider's binary, each with the texts that the code around it uses.
//
// Most refusals describe their pattern only in words. The code that compiles a pattern is nearly always beside the code
// that words the refusal, so the nearby texts suggest which patterns to try. Probes then decide.
import fs from "node:fs";
import { join } from "node:path";
import { Pattern } from "./pattern.mjs";

/** @typedef {[pattern: string, nearby: string[]]} Site */

/** On x86-64, Go passes a literal string as a first argument with `lea rax, [rip + TEXT]` and `mov ebx, LENGTH`. */
const LOAD_TEXT = Buffer.from([0x48, 0x8d, 0x05]);
const LOAD_LENGTH = 0xbb;
const NEARBY = { before: 120, after: 420 };
/** A text has no end mark, so this much is read of each. */
const TEXT_BYTES = 140;
/** How many letters of a text must be in a refusal. */
const LEAST_SHARED = 12;
const MOST_SUGGESTIONS = 8;

export class Suggestions {
  /** @type {Map<string, string[]>} */
  #answers = new Map();

  /**
   * @param {string} binary
   * @param {string} folder Where what was found is kept.
   */
  constructor(binary, folder) {
    const file = join(folder, "patterns.json");
    if (!fs.existsSync(file)) fs.writeFileSync(file, JSON.stringify(sitesIn(binary)));
    /** @type {Site[]} */
    const sites = JSON.parse(fs.readFileSync(file, "utf8"));
    this.texts = sites.flatMap(([pattern, nearby]) =>
      nearby.map((text) => ({ pattern, text, start: text.slice(0, LEAST_SHARED) })),
    );
  }

  /**
   * The likeliest first.
   * @param {string} template
   */
  for(template) {
    const said = letters(template.slice(0, 400).replace(/\{\w+\}/g, ""));
    if (!this.#answers.has(said)) {
      const scored = this.texts
        .filter(({ start }) => said.includes(start))
        .map(({ pattern, text }) => {
          let shared = LEAST_SHARED;
          while (shared < text.length && said.includes(text.slice(0, shared + 1))) shared++;
          return { pattern, shared };
        })
        .sort((a, b) => b.shared - a.shared);
      const best = scored.filter(
        ({ shared }) => shared >= 0.9 * (scored[0]?.shared ?? 0) && shared >= Math.min(40, 0.4 * said.length),
      );
      this.#answers.set(said, [...new Set(best.map(({ pattern }) => pattern))].slice(0, MOST_SUGGESTIONS));
    }
    return this.#answers.get(said) ?? [];
  }
}

const letters = (/** @type {string} */ text) => text.replace(/%[+#]?[a-z]|[^A-Za-z\d]/g, "");

/**
 * The literal strings that the code passes as a first argument, and that `isWanted`.
 * @param {string} binary
 * @param {(text: string) => boolean} isWanted
 */
export function textsIn(binary, isWanted) {
  return [...literalsIn(programOf(binary))].map(({ text }) => text).filter(isWanted);
}

/** @param {string} binary */
function programOf(binary) {
  const [code, data] = [section(binary, ".text"), section(binary, ".rodata")];
  /** Where in the data the `lea` at this place in the code points, if it does. */
  const target = (/** @type {number} */ at) => {
    const offset = code.address + at + 7 + code.bytes.readInt32LE(at + 3) - data.address;
    return offset >= 0 && offset < data.bytes.length ? offset : undefined;
  };
  return { code: code.bytes, data: data.bytes, target };
}

/** @param {ReturnType<typeof programOf>} program */
function* literalsIn({ code, data, target }) {
  for (let at = code.indexOf(LOAD_TEXT); at >= 0; at = code.indexOf(LOAD_TEXT, at + 7)) {
    if (code[at + 7] !== LOAD_LENGTH) continue;
    const [start, length] = [target(at), code.readUInt32LE(at + 8)];
    if (start !== undefined && length >= 2 && length <= 4000)
      yield { at, text: data.toString("utf8", start, start + length) };
  }
}

/**
 * @param {string} binary
 * @returns {Site[]}
 */
function sitesIn(binary) {
  const program = programOf(binary);
  const { code, data, target } = program;
  /** @type {Site[]} */
  const sites = [];
  for (const { at, text: pattern } of literalsIn(program)) {
    if (!/^[(^[\\]|[$+*}\]]$/.test(pattern) || /%[+#]?[sqvd]|^\[[A-Z]+\] /.test(pattern) || !Pattern.of(pattern))
      continue;
    const nearby = new Set();
    for (let near = at - NEARBY.before; near < at + NEARBY.after; near++) {
      // `lea REGISTER, [rip + TEXT]`
      const isLoad = code[near + 1] === 0x8d && ((code[near + 2] ?? 0) & 0xc7) === 5;
      const start = isLoad && near !== at ? target(near) : undefined;
      if (start === undefined) continue;
      const [text = ""] = /^[ -~]{16,}/.exec(data.toString("latin1", start, start + TEXT_BYTES)) ?? [];
      if (text.slice(0, 24).includes(" ") && letters(text).length >= LEAST_SHARED) nearby.add(letters(text));
    }
    if (nearby.size > 0) sites.push([pattern, [...nearby]]);
  }
  return sites;
}

/**
 * One section of a 64-bit ELF file.
 * @param {string} binary
 * @param {string} name
 */
function section(binary, name) {
  const file = fs.openSync(binary, "r");
  const read = (/** @type {number} */ offset, /** @type {number} */ length) => {
    const bytes = Buffer.allocUnsafe(length);
    fs.readSync(file, bytes, 0, length, offset);
    return bytes;
  };
  const wide = (/** @type {Buffer} */ bytes, /** @type {number} */ at) => Number(bytes.readBigUInt64LE(at));
  const header = read(0, 64);
  const entries = Array.from({ length: header.readUInt16LE(60) }, (_, at) => read(wide(header, 40) + 64 * at, 64));
  const content = (/** @type {Buffer} */ entry) => read(wide(entry, 24), wide(entry, 32));
  const names = content(/** @type {Buffer} */ (entries[header.readUInt16LE(62)])).toString("latin1");
  const entry = entries.find((candidate) => names.startsWith(`${name}\0`, candidate.readUInt32LE(0)));
  if (!entry) throw new Error(`${binary} has no section ${name}`);
  const found = { address: wide(entry, 16), bytes: content(entry) };
  fs.closeSync(file);
  return found;
}
