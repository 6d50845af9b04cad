// Go's regular expressions: matches them without the risk of endless backtracking, and writes text that matches.

/**
 * @typedef {{ kind: "set", source: string, has: RegExp }
 *   | { kind: "all" | "either", parts: Node[] }
 *   | { kind: "repeat", part: Node, least: number, most: number }
 *   | { kind: "start" | "end" }} Node
 * @typedef {() => number} Random From 0 up to 1.
 */

/** @type {Record<string, string>} */
const CLASSES = {
  d: "0-9",
  w: "0-9A-Za-z_",
  s: "\\t\\n\\f\\r ",
  alnum: "0-9A-Za-z",
  alpha: "A-Za-z",
  ascii: "\\0-\\x7f",
  blank: "\\t ",
  cntrl: "\\0-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-\\/:-@\\[-`\\{-~",
  space: "\\t-\\r ",
  upper: "A-Z",
  word: "0-9A-Za-z_",
  xdigit: "0-9A-Fa-f",
};
/** @type {Record<string, string>} */
const CONTROLS = { a: "\x07", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const ALPHABET = [...Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at)), "é"];
/** JavaScript's matcher is quicker, but may take very long on longer text. */
const SHORT = 150;

const spelt = (/** @type {string} */ character) => `\\u{${character.codePointAt(0)?.toString(16)}}`;

class Parser {
  anyCase = false;
  dotAll = false;

  /** @param {string} rest */
  constructor(rest) {
    this.rest = rest;
  }

  /** @param {RegExp} pattern */
  take(pattern) {
    const found = pattern.exec(this.rest);
    if (found) this.rest = this.rest.slice(found[0].length);
    return found;
  }

  /** @returns {Node} */
  either() {
    const parts = [];
    do parts.push(this.all());
    while (this.take(/^\|/));
    return parts.length === 1 ? /** @type {Node} */ (parts[0]) : { kind: "either", parts };
  }

  /** @returns {Node} */
  all() {
    /** @type {Node[]} */
    const parts = [];
    while (this.rest && !/^[|)]/.test(this.rest)) {
      const part = this.atom();
      const [, sign, least, comma, most] = this.take(/^(?:([*+?])|\{(\d+)(,(\d+)?)?\})\??/) ?? [];
      if (sign) parts.push({ kind: "repeat", part, least: Number(sign === "+"), most: sign === "?" ? 1 : Infinity });
      else if (least)
        parts.push({ kind: "repeat", part, least: Number(least), most: Number(comma ? (most ?? Infinity) : least) });
      else parts.push(part);
      if (Number(most ?? least) > 1000) throw new SyntaxError("Go allows no more copies");
    }
    return { kind: "all", parts };
  }

  /** @returns {Node} */
  atom() {
    if (this.take(/^(\^|\\A)/)) return { kind: "start" };
    if (this.take(/^(\$|\\z)/)) return { kind: "end" };
    const group = this.take(/^\((?:\?(?:P?<\w+>|([is]*)([:)])))?/);
    if (group) return this.group(group[1] ?? "", group[2] === ")");
    if (/^[*+?]/.test(this.rest)) throw new SyntaxError("nothing to repeat");
    if (this.take(/^\./)) return this.set(this.dotAll ? "[^]" : "[^\\n]");
    const [open] = this.take(/^\[\^?/) ?? [];
    if (!open) return this.set(`[${this.item()}]`);
    let items = "";
    do {
      const item = this.item();
      items += item.startsWith("\\u") && this.take(/^-(?!\])/) ? `${item}-${this.item()}` : item;
    } while (!this.take(/^\]/));
    return this.set(`${open}${items}]`);
  }

  /**
   * @param {string} flags
   * @param {boolean} isBare The flags hold for the rest of the group around it.
   * @returns {Node}
   */
  group(flags, isBare) {
    const { anyCase, dotAll } = this;
    this.anyCase ||= flags.includes("i");
    this.dotAll ||= flags.includes("s");
    if (isBare) return { kind: "all", parts: [] };
    const inner = this.either();
    if (!this.take(/^\)/)) throw new SyntaxError("a group is not closed");
    Object.assign(this, { anyCase, dotAll });
    return inner;
  }

  /** One character or named class, as JavaScript spells it between brackets. */
  item() {
    const [, posix, perl] = this.take(/^(?:\[:(\w+):\]|\\([dws]))/) ?? [];
    if (posix || perl) return CLASSES[posix ?? perl ?? ""] ?? "";
    const [, sign, short, long] = this.take(/^\\([pP])(?:(\w)|\{(\w+)\})/) ?? [];
    if (sign) return `\\${sign}{${(long?.length ?? 0) > 2 ? "Script=" : ""}${short ?? long}}`;
    const [, negated] = this.take(/^\\([DWS])/) ?? [];
    if (negated) return `\\${negated}`;
    const [, two, many] = this.take(/^\\x(?:([\da-fA-F]{2})|\{([\da-fA-F]+)\})/) ?? [];
    if (two || many) return `\\u{${two ?? many}}`;
    const [, control, plain] = this.take(/^(?:\\([afnrtv])|(?:\\(?=\W|_)|(?!\\))(.))/su) ?? [];
    if (!control && !plain) throw new SyntaxError("an escape that is not read here");
    return spelt(plain ?? CONTROLS[control ?? ""] ?? "");
  }

  /**
   * @param {string} source
   * @returns {Node}
   */
  set(source) {
    const has = new RegExp(source, this.anyCase ? "iu" : "u");
    // The whole pattern has no flag for case, so a set that ignores it lists what it has.
    const listed = this.anyCase
      ? ALPHABET.filter((character) => has.test(character))
          .map(spelt)
          .join("")
      : "";
    return {
      kind: "set",
      has,
      source: this.anyCase && !source.startsWith("[^") ? `[${source.slice(1, -1)}${listed}]` : source,
    };
  }
}

/** @type {Map<string, Pattern | undefined>} */
const COMPILED = new Map();

export class Pattern {
  /** @type {Map<string, boolean>} */
  #longAnswers = new Map();

  /** @param {Node} tree */
  constructor(tree) {
    this.tree = tree;
    this.quick = isNested(tree, false) ? undefined : new RegExp(sourceOf(tree), "u");
    const open = sourceOf(tree).split(",}").length - 1;
    this.isLinear = open === 0 || (open === 1 && /^(\(\?:)*\^/.test(sourceOf(tree)));
  }

  /**
   * Undefined if it is faulty, or uses syntax that is not read here.
   * @param {string} source
   */
  static of(source) {
    if (!COMPILED.has(source)) {
      try {
        const parser = new Parser(source);
        const tree = parser.either();
        COMPILED.set(source, parser.rest ? undefined : new Pattern(tree));
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        COMPILED.set(source, undefined);
      }
    }
    return COMPILED.get(source);
  }

  /**
   * Whether it matches anywhere in `text`.
   * @param {string} text
   */
  matches(text) {
    if (this.quick && (text.length <= SHORT || this.isLinear)) return this.quick.test(text);
    if (!this.#longAnswers.has(text)) {
      const characters = [...text];
      this.#longAnswers.set(
        text,
        ends(this.tree, characters, new Set([...characters.keys(), characters.length])).size > 0,
      );
    }
    return this.#longAnswers.get(text) === true;
  }

  /**
   * @param {Random} random
   * @param {boolean} isPlain Prefers letters and digits.
   */
  sample(random, isPlain) {
    return sample(this.tree, random, isPlain);
  }
}

/**
 * Whether it repeats something that can itself match in several ways.
 * @param {Node} node
 * @param {boolean} isRepeated
 * @returns {boolean}
 */
function isNested(node, isRepeated) {
  if (node.kind === "repeat")
    return (isRepeated && node.least < node.most) || isNested(node.part, isRepeated || node.most > 1);
  return (
    "parts" in node && ((isRepeated && node.kind === "either") || node.parts.some((part) => isNested(part, isRepeated)))
  );
}

/**
 * @param {Node} node
 * @returns {string}
 */
function sourceOf(node) {
  if (node.kind === "set") return node.source;
  if (node.kind === "repeat")
    return `(?:${sourceOf(node.part)}){${node.least},${node.most === Infinity ? "" : node.most}}`;
  if ("parts" in node) return `(?:${node.parts.map(sourceOf).join(node.kind === "either" ? "|" : "")})`;
  return node.kind === "start" ? "^" : "$";
}

/**
 * Where a match can end that starts at one of `starts`.
 * @param {Node} node
 * @param {string[]} text
 * @param {Set<number>} starts
 * @returns {Set<number>}
 */
function ends(node, text, starts) {
  if (starts.size === 0) return starts;
  if (node.kind === "all") return node.parts.reduce((reached, part) => ends(part, text, reached), starts);
  if (node.kind === "either") return new Set(node.parts.flatMap((part) => [...ends(part, text, starts)]));
  const reached = new Set();
  if (node.kind === "set") {
    for (const at of starts) if (at < text.length && node.has.test(text[at] ?? "")) reached.add(at + 1);
  } else if (node.kind === "repeat") {
    let open = starts;
    for (let count = 0; count < node.least; count++) open = ends(node.part, text, open);
    for (let count = node.least; open.size > 0; count++) {
      const fresh = new Set([...open].filter((at) => !reached.has(at) && reached.add(at)));
      open = count < node.most ? ends(node.part, text, fresh) : new Set();
    }
  } else {
    const edge = node.kind === "start" ? 0 : text.length;
    if (starts.has(edge)) reached.add(edge);
  }
  return reached;
}

/**
 * @param {Node} node
 * @param {Random} random
 * @param {boolean} isPlain
 * @returns {string}
 */
function sample(node, random, isPlain) {
  const pick = (/** @type {any[]} */ list) => list[Math.floor(random() * list.length)];
  if (node.kind === "set") {
    const choices = ALPHABET.filter((character) => node.has.test(character));
    const plain = [/[a-z]/, /[A-Z\d]/]
      .map((kind) => choices.filter((character) => kind.test(character)))
      .find((list) => list.length);
    return pick(isPlain && plain ? plain : choices) ?? "";
  }
  if (node.kind === "repeat") {
    const extra = node.part.kind === "set" ? Math.floor(random() * 5) + (isPlain ? 3 : 0) : Math.floor(random() * 3);
    return Array.from({ length: Math.min(node.most, node.least + extra) }, () =>
      sample(node.part, random, isPlain),
    ).join("");
  }
  if (node.kind === "either") return sample(pick(node.parts), random, isPlain);
  return "parts" in node ? node.parts.map((part) => sample(part, random, isPlain)).join("") : "";
}

/**
 * The same numbers for the same seed.
 * @param {number} seed
 * @returns {Random}
 */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) / 2 ** 24;
  };
}

/**
 * A pattern that matches `text` itself, also between brackets.
 * @param {string} text
 */
export const literal = (text) =>
  text.replace(/[$()*+.?[\\\]^{|}-]/g, "\\$&").replace(/[\n\t]/g, (blank) => (blank === "\n" ? "\\n" : "\\t"));
