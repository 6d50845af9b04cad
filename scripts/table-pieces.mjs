// Cuts a large provider's table into an index and pieces, so that the site sends only the types in use.
// `mock-providers/src/table/pieces.rs` reads them.
//
// Invariant: a piece has every line, rule and measured check that the engine reads for its types, in the same order.
import { tableText } from "./table-text.mjs";

/** @typedef {import("./table-text.mjs").Table} Table */

/** Of text, before compression. Names that sort together belong to one service, and are often used together. */
const PIECE_BYTES = 40_000;
/** A table of a few pieces costs less than the second request would. */
const FEWEST_PIECES = 10;
const CHECKS = "measured-checks";

/**
 * The files of one table: `NAME.json`, and for a large one `NAME/0.json` and so on.
 * @param {string} path
 * @param {string} text The whole table, with its rules.
 * @returns {[path: string, text: string][]}
 */
export function tablePieces(path, text) {
  if (text.length < FEWEST_PIECES * PIECE_BYTES) return [[path, text]];
  /** @type {Table} */
  const table = JSON.parse(text);
  const rules = readRules(table.rules);
  const keys = Object.keys(table).filter((key) => !key.startsWith("pooled "));
  const owners = keys.map(typeNameOf);
  const firsts = firstNames(table, keys, rules.checks);

  /**
   * @param {(typeName: string | undefined) => boolean} isOwn
   * @param {Table} more
   */
  const textOf = (isOwn, more) => {
    const own = keys.filter((_, at) => isOwn(owners[at]));
    const lines = withPooled(Object.fromEntries(own.map((key) => [key, table[key]])), table);
    return tableText({ ...lines, about: table.about, rules: rulesText(rules, isOwn), ...more });
  };
  const named = keys.filter((key) => /^(resource|data|ephemeral|action|list) /.test(key));
  const index = textOf((name) => !name, { ...Object.fromEntries(named.map((key) => [key, 0])), pieces: firsts });
  /** @type {[string, string][]} */
  const pieces = firsts.map((first, position) => {
    const next = firsts[position + 1];
    const piece = textOf((name) => name !== undefined && first <= name && (next === undefined || name < next), {});
    return [path.replace(/\.json$/, `/${position}.json`), piece];
  });
  return [[path, index], ...pieces];
}

/**
 * Undefined for a line that is about no one type.
 * @param {string} key
 */
function typeNameOf(key) {
  const name = / (\S+)$/.exec(key)?.[1];
  return name === "provider" ? undefined : name;
}

/**
 * The name at which each piece starts.
 * @param {Table} table
 * @param {string[]} keys
 * @param {Map<string, string>} checks
 */
function firstNames(table, keys, checks) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const key of keys) {
    const name = typeNameOf(key);
    const size = JSON.stringify(table[key]).length + (checks.get(key.replace(" ", "."))?.length ?? 0);
    if (name) sizes.set(name, (sizes.get(name) ?? 0) + size);
  }
  const firsts = [""];
  let filled = 0;
  for (const name of [...sizes.keys()].sort()) {
    if (filled >= PIECE_BYTES) {
      firsts.push(name);
      filled = 0;
    }
    filled += sizes.get(name) ?? 0;
  }
  return firsts;
}

/**
 * `lines` and the pooled blocks that they name, at any depth.
 * @param {Table} lines
 * @param {Table} table
 */
function withPooled(lines, table) {
  const all = new Map(Object.entries(lines));
  // A map's iterator also visits what is added meanwhile.
  for (const value of all.values()) {
    for (const [, name] of JSON.stringify(value).matchAll(/"([0-9a-f]+)"/g)) {
      if (`pooled ${name}` in table) all.set(`pooled ${name}`, table[`pooled ${name}`]);
    }
  }
  return Object.fromEntries(all);
}

/**
 * The sections in order, and the text of each entry of measured checks by its key. The last of a key wins.
 * @param {string} text
 */
function readRules(text) {
  /** @type {{ patterns: string[], lines: string[] }[]} */
  const all = [];
  for (const line of text.split(/\r?\n/).filter((line) => line && !line.startsWith("#"))) {
    if (line.startsWith("  ")) all.at(-1)?.lines.push(line);
    else all.push({ patterns: line.split(" "), lines: [] });
  }
  /** @type {Map<string, string>} */
  const checks = new Map();
  for (const line of all.flatMap(({ patterns, lines }) => (patterns[0] === CHECKS ? lines : []))) {
    checks.set(/^ {2}entry: (\S+)/.exec(line)?.[1] ?? line, line);
  }
  return { sections: all.filter(({ patterns }) => patterns[0] !== CHECKS), checks };
}

/**
 * @param {ReturnType<typeof readRules>} rules
 * @param {(typeName: string | undefined) => boolean} isOwn
 */
function rulesText({ sections, checks }, isOwn) {
  // A pattern or a key may start with a mode and a dot.
  const nameIn = (/** @type {string} */ text) => text.slice(text.indexOf(".") + 1);
  const kept = sections.flatMap(({ patterns, lines }) => {
    const own = patterns.filter((pattern) => pattern.includes("*") || isOwn(nameIn(pattern)));
    return own.length ? [own.join(" "), ...lines] : [];
  });
  const entries = new Set();
  for (const [key, line] of checks) {
    if (key.startsWith("check.") || !isOwn(key.includes(".") ? nameIn(key) : undefined)) continue;
    entries.add(line);
    for (const [, id] of line.matchAll(/:"(\w+)"/g)) entries.add(checks.get(`check.${id}`) ?? line);
  }
  return [...kept, CHECKS, ...entries].join("\n");
}
