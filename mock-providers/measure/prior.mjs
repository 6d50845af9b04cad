// Invents the object in the state from which a probe plans an update or a replacement.
import { attributesOf, blocksOf, child, lastName } from "./schema.mjs";

/**
 * @typedef {import("./schema.mjs").Block} Block
 * @typedef {import("./subject.mjs").Subject} Subject
 * @typedef {import("./shape.mjs").Shape} Shape
 */

/** Framework types check the strings in a state. These are what their complaints ask for. */
const FORMATS = /** @type {const} */ ([
  [/\bARN\b/, "arn:aws:iam::123456789012:role/x"],
  [/RFC ?3339|timestamp/i, "2020-01-01T00:00:00Z"],
  [/JSON|Smithy/, "{}"],
  [/CIDR/, "10.0.0.0/16"],
  [/IPv4/, "10.0.0.1"],
  [/IPv6/, "2001:db8::1"],
  [/Once A Week Window/i, "sun:01:00-sun:02:00"],
  [/Once A Day Window/i, "01:00-02:00"],
  [/RFC.*Duration/i, "P1D"],
  [/Duration/i, "1h"],
  [/S3 URI/i, "s3://x/x"],
]);
const MOST_CORRECTIONS = 5;

/** Values for the attributes of one state. Each string is unique, so a complaint that quotes one names its path. */
export class Inventor {
  #subject;
  /** @type {Map<string, string>} */
  #strings = new Map();

  /** @param {Subject} subject */
  constructor(subject) {
    this.#subject = subject;
  }

  /**
   * @param {string} path
   * @param {import("./schema.mjs").Type | undefined} type
   * @param {unknown} [unlike] A value that it must differ from.
   * @returns {unknown}
   */
  value(path, type, unlike) {
    const seeded = this.#subject.seed.state?.[path];
    if (seeded !== undefined) return seeded;
    if (Array.isArray(type)) return this.#collection(path, type, Array.isArray(unlike) ? unlike[0] : undefined);
    const { among, range } = this.#subject.findings.facts.get(path) ?? {};
    const allowed = among?.find((value) => value !== unlike && value);
    if (allowed !== undefined) return allowed;
    if (type === "bool") return unlike !== true;
    if (type === "number") return typeof unlike === "number" ? unlike + 1 : Math.max(1, range?.[0] ?? 1);
    if (type !== "string") return null;
    const guess = /(^|_)arns?$/.test(lastName(path)) ? FORMATS[0][1] : `old${this.#strings.size}x`;
    if (!this.#strings.has(path)) this.#strings.set(path, guess);
    return this.#strings.get(path);
  }

  /**
   * Plans against the state that `build` makes, and corrects the strings in it that the provider refuses.
   * @param {Shape} shape
   * @param {() => object} build
   * @param {string[]} [ignored]
   */
  async plan(shape, build, ignored) {
    for (let round = 0; ; round++) {
      const outcome = await this.#subject.plan(shape, build(), ignored);
      const corrected = outcome.errors.filter(({ summary, detail }) => this.#correct(`${summary} ${detail}`));
      if (corrected.length === 0 || round === MOST_CORRECTIONS) return outcome;
    }
  }

  /** @param {string} said */
  #correct(said) {
    const [quoted] = /\bold\d+x\b/.exec(said) ?? [];
    const [path] = [...this.#strings].find(([, text]) => text === quoted) ?? [];
    const better =
      /Valid (?:Values|values are): \[([^ \]]+)/.exec(said)?.[1] ??
      FORMATS.find(([pattern]) => pattern.test(said))?.[1];
    if (path && better) this.#strings.set(path, better);
    return Boolean(path && better);
  }

  /**
   * @param {string} path
   * @param {[string, any]} type
   * @param {unknown} unlike For its element.
   */
  #collection(path, [kind, inner], unlike) {
    if (kind === "object") {
      return Object.fromEntries(Object.keys(inner).map((name) => [name, this.value(child(path, name), inner[name])]));
    }
    return kind === "map" ? { key: this.value(path, inner) } : [this.value(path, inner, unlike)];
  }
}

/**
 * An object with a block wherever `shape` has one.
 * @param {Block} block
 * @param {Shape} shape
 * @param {(path: string, attribute: import("./schema.mjs").Attribute) => unknown} attributeValue
 * @returns {Record<string, unknown>}
 */
export function objectFor(block, shape, attributeValue, path = "") {
  const attributes = attributesOf(block).map(([name, attribute]) => [
    name,
    attributeValue(child(path, name), attribute),
  ]);
  const blocks = blocksOf(block).map(([name, nested]) => {
    const inner = child(path, name);
    const object = shape.has(inner) ? objectFor(nested.block, shape, attributeValue, inner) : null;
    return [name, nested.nesting_mode === "single" ? object : Array(object ? nested.min_items || 1 : 0).fill(object)];
  });
  return Object.fromEntries([...attributes, ...blocks].filter(([, value]) => value !== null));
}

/**
 * What the state holds for an attribute that the configuration leaves out, if nothing is invented for it.
 * @param {Subject} subject
 * @param {string} path
 * @param {import("./schema.mjs").Attribute} attribute
 */
export function restingValue({ findings, cloud, seed }, path, { type, computed }) {
  const facts = findings.facts.get(path) ?? {};
  // The SDK takes a null in a computed collection for a change.
  const empty = computed && Array.isArray(type) ? { list: [], set: [], map: {} }[type[0]] : undefined;
  const id = path === "id" && type === "string" ? "old" : undefined;
  return seed.state?.[path] ?? cloud.markers[facts.from ?? ""] ?? facts.default ?? empty ?? id ?? null;
}
