// Writes schemas and findings in the format that `docs/internals/cloud-tables.md` describes.
//
// Invariant: equal findings give equal bytes, and a change to one type leaves the lines of the others alone, unless it
// takes a block into or out of the pool.
import { createHash } from "node:crypto";
import { Findings } from "../findings.mjs";
import { attributesOf, blocksOf, child } from "../schema.mjs";

/**
 * @typedef {import("../schema.mjs").Block} Block
 * @typedef {import("../findings.mjs").Facts} Facts
 * @typedef {[unknown, string] | [unknown, string, Record<string, unknown>]} Member
 */

const FORMAT = 1;
/** A shorter block is cheaper written out, once compressed, than named by a hash. */
const SHORTEST_POOLED = 200;
const PLACEHOLDER = /"<pooled (\w{8})>"/g;

/**
 * @param {import("../clouds.mjs").Cloud} cloud
 * @param {Map<string, import("../schema.mjs").Schema>} schemas By key, such as `resource aws_vpc`.
 * @param {Map<string, Findings>} found By key.
 * @returns {import("./files.mjs").Table}
 */
export function tableOf(cloud, schemas, found) {
  const pool = new Pool();
  const entries = [...schemas].map(([key, schema]) => [key, entry(schema, found.get(key) ?? new Findings(), pool)]);
  const lines = [...entries, ...pool.shared()].map(([key, text = ""]) => [key, JSON.parse(pool.expand(text))]);
  return { about: { format: FORMAT, name: cloud.name, version: cloud.version }, ...Object.fromEntries(lines) };
}

/** Blocks by the hash of their text. One that is used once, or is short, is put back in its place at the end. */
class Pool {
  /** @type {Map<string, { text: string, uses: number }>} */
  #blocks = new Map();

  /**
   * Gives a placeholder, which {@link expand} turns into a name or the block itself.
   * @param {Record<string, unknown>} members Of a block or of an object type.
   */
  add(members) {
    const text = JSON.stringify(members);
    const name = createHash("sha256").update(text).digest("hex").slice(0, 8);
    const known = this.#blocks.get(name);
    if (known && known.text !== text) throw new Error(`two blocks have the hash ${name}`);
    if (!known) {
      this.#blocks.set(name, { text, uses: 0 });
      this.use(text);
    }
    return `<pooled ${name}>`;
  }

  /** @param {string} text */
  use(text) {
    for (const [, name] of text.matchAll(PLACEHOLDER)) this.#get(name).uses++;
    return text;
  }

  shared() {
    const names = [...this.#blocks.keys()].filter((name) => this.#isShared(name));
    return names.map((name) => [`pooled ${name}`, this.#get(name).text]);
  }

  /**
   * @param {string} text
   * @returns {string}
   */
  expand(text) {
    return text.replace(PLACEHOLDER, (_, name) =>
      this.#isShared(name) ? `"${name}"` : this.expand(this.#get(name).text),
    );
  }

  /** @param {string} name */
  #isShared(name) {
    const { text, uses } = this.#get(name);
    return uses > 1 && (text.length >= SHORTEST_POOLED || text.includes('"<pooled '));
  }

  #get(name = "") {
    const block = this.#blocks.get(name);
    if (!block) throw new Error(`no block has the hash ${name}`);
    return block;
  }
}

/**
 * @param {import("../schema.mjs").Schema} schema
 * @param {Findings} findings
 * @param {Pool} pool
 */
function entry({ version, block }, findings, pool) {
  const relations = Object.entries(findings.relations).map(([kind, groups]) => [kind, [...groups].sort()]);
  const fields = {
    version: version || undefined,
    deprecated: block.deprecated || undefined,
    sdk: findings.sdk,
    measured: [...findings.measured].sort().join(" ") || undefined,
    inherited: findings.inherited || undefined,
    upgrades: findings.upgrades,
    ...Object.fromEntries(relations.sort()),
    of: members(block, "", findings, pool),
  };
  return pool.use(JSON.stringify(fields));
}

/**
 * @param {Block} block
 * @param {string} path
 * @param {Findings} findings
 * @param {Pool} pool
 * @returns {Record<string, Member>}
 */
function members(block, path, findings, pool) {
  const inner = (/** @type {Block} */ innerBlock, /** @type {string} */ name) =>
    pool.add(members(innerBlock, child(path, name), findings, pool));
  const attributes = attributesOf(block).map(([name, attribute]) => {
    const {
      required: r,
      optional: o,
      computed: c,
      sensitive: s,
      write_only: w,
      deprecated: d,
      nested_type,
    } = attribute;
    const kind = nested_type?.nesting_mode ?? pooledType(attribute.type, pool);
    const more = { of: nested_type && inner(nested_type, name) };
    return [name, member(kind, { r, o, c, s, w, d }, more, findings, child(path, name))];
  });
  const blocks = blocksOf(block).map(([name, nested]) => {
    const more = { min: nested.min_items, max: nested.max_items, of: inner(nested.block, name) };
    return [
      name,
      member(nested.nesting_mode, { b: true, d: nested.block.deprecated }, more, findings, child(path, name)),
    ];
  });
  const byName = (/** @type {any[]} */ a, /** @type {any[]} */ b) => (a[0] < b[0] ? -1 : 1);
  return Object.fromEntries([...attributes.sort(byName), ...blocks.sort(byName)]);
}

/**
 * @param {import("../schema.mjs").Type | undefined} type
 * @param {Pool} pool
 * @returns {unknown}
 */
function pooledType(type, pool) {
  if (!Array.isArray(type) || type.length > 2 || type[0] === "tuple") return type;
  const [kind, inner] = type;
  if (kind !== "object") return [kind, pooledType(inner, pool)];
  return [kind, pool.add(Object.fromEntries(Object.keys(inner).map((name) => [name, pooledType(inner[name], pool)])))];
}

/**
 * @param {unknown} kind
 * @param {Record<string, boolean | undefined>} declared The flags that the schema gives.
 * @param {Record<string, unknown>} more
 * @param {Findings} findings
 * @param {string} path
 * @returns {Member}
 */
function member(kind, declared, more, findings, path) {
  const facts = findings.facts.get(path) ?? {};
  const isSettable = declared.r || declared.o || declared.b;
  const isRequired = declared.r || Boolean(more.min);
  const isNull = facts.default === undefined && facts.from === undefined && !facts.unknownOnCreate;
  const replaceSeen = facts.replaceOnChange !== undefined || facts.replaceOnAdd !== undefined;
  const flags = {
    ...declared,
    K: facts.unknownOnCreate && !declared.c,
    N: facts.createSeen && declared.c && isNull,
    R: facts.replaceOnChange ?? facts.replaceOnAdd,
    A: facts.replaceOnAdd ?? facts.replaceOnChange,
    U: facts.unknownOnUpdate,
    I: facts.anyCase,
    B: facts.isBare,
    "?": findings.measured.has("create") && !isRequired && !facts.createSeen,
    "!": findings.measured.has("replace") && isSettable && !replaceSeen,
  };
  const letters = Object.entries(flags).flatMap(([letter, isSet]) => (isSet ? [letter] : []));
  const { from, among, says, range, later, unknownWhen } = facts;
  const all = { default: facts.default, from, among, says, range, later, unknownWhen, ...more };
  return Object.values(all).some((value) => value !== undefined)
    ? [kind, letters.join(""), all]
    : [kind, letters.join("")];
}
