// Measures what the provider makes of an object that was stored under an earlier version of its type's schema.
//
// Two invented objects are upgraded, one with every attribute set and one with hardly any. An upgrade is kept only if
// copying attributes and filling in constants explains both.
import { isDeepStrictEqual } from "node:util";
import { attributesOf, blocksOf } from "../schema.mjs";

/**
 * @typedef {import("../schema.mjs").Block} Block
 * @typedef {{ copy?: Record<string, string>, fill?: Record<string, unknown>, ifFitting?: true }} Upgrade
 */

/** Below this depth only the recursive types go on. */
const MOST_LEVELS = 5;

/**
 * @param {import("../subject.mjs").Subject} subject
 * @param {import("../schema.mjs").Schema[]} earlier The type's schemas in older releases, newest first.
 */
export async function measureUpgrades({ lab, type, version, root, findings }, earlier) {
  /** @type {Record<string, Upgrade>} */
  const upgrades = {};
  for (let from = 0; from < version; from++) {
    const exact = earlier.find((schema) => schema.version === from);
    const { block } = exact ?? earlier.at(-1) ?? { block: root };
    const stored = [sample(block, true), sample(block, false)];
    const [full, bare] = await Promise.all(stored.map((object) => lab.upgrade(type, from, object)));
    const upgrade = full && bare && explain(root, stored, [full, bare]);
    if (!upgrade) continue;
    // With no release of that very version, the probe lacks the attributes that only it had.
    if (!exact) upgrade.ifFitting = true;
    upgrades[from] = upgrade;
  }
  findings.upgrades = Object.keys(upgrades).length > 0 ? upgrades : undefined;
}

/**
 * @param {Block} root
 * @param {Record<string, any>[]} stored
 * @param {Record<string, any>[]} upgraded
 * @returns {Upgrade | undefined}
 */
function explain(root, stored, upgraded) {
  /** @type {Upgrade} */
  const upgrade = {};
  const holds = (/** @type {string} */ name, /** @type {(old: any) => unknown} */ predict) =>
    stored.every((old, at) => agrees(predict(old), upgraded[at]?.[name]));
  for (const [name] of [...attributesOf(root), ...blocksOf(root)]) {
    if (holds(name, (old) => old[name])) continue;
    // Only a string is unique in the sample, so only a string shows where it came from.
    const sources = Object.keys(stored[0] ?? {}).filter((other) => JSON.stringify(stored[0]?.[other]).includes('"old'));
    const source = sources.find((other) => holds(name, (old) => old[other]));
    const constant = upgraded[1]?.[name];
    if (source) upgrade.copy = { ...upgrade.copy, [name]: source };
    else if (!JSON.stringify(constant).includes("old") && holds(name, (old) => old[name] ?? constant)) {
      upgrade.fill = { ...upgrade.fill, [name]: constant };
    } else return undefined;
  }
  return upgrade;
}

/**
 * Whether reading `stored` as far as it fits gives `upgraded`. To the legacy SDK, null is the same as no elements.
 * @param {any} stored
 * @param {any} upgraded
 * @returns {boolean}
 */
function agrees(stored, upgraded) {
  const isNothing = (/** @type {any} */ value) => value == null || isDeepStrictEqual(value, []);
  if (isNothing(stored) || isNothing(upgraded)) return isNothing(stored) && isNothing(upgraded);
  if (typeof stored !== "object" || typeof upgraded !== "object") return `${stored}` === `${upgraded}`;
  // The reader of states turns a list of one block into an object.
  if (Array.isArray(stored) && !Array.isArray(upgraded)) return stored.length === 1 && agrees(stored[0], upgraded);
  return Object.keys(upgraded).every((key) => agrees(stored[key], upgraded[key]));
}

/**
 * @param {Block} root
 * @param {boolean} isFull Otherwise it has only an id and what is required.
 */
function sample(root, isFull) {
  let strings = 0;
  /** @type {(type: import("../schema.mjs").Type | undefined) => unknown} */
  const value = (type) => {
    if (!Array.isArray(type)) return { string: `old${strings++}x`, number: 7, bool: true }[type ?? ""] ?? null;
    const [kind, inner] = type;
    if (kind === "object") return Object.fromEntries(Object.keys(inner).map((name) => [name, value(inner[name])]));
    return kind === "map" ? { key: value(inner) } : [value(inner)];
  };
  /** @type {(block: Block, level: number) => Record<string, unknown>} */
  const object = (block, level) => {
    const attributes = attributesOf(block)
      .filter(([name, { required, write_only }]) => !write_only && (isFull || required || name === "id"))
      .map(([name, { type }]) => [name, value(type)]);
    const blocks = blocksOf(block)
      .filter(([, { nesting_mode, min_items }]) => nesting_mode !== "single" && (isFull || min_items))
      .map(([name, nested]) => [name, level < MOST_LEVELS ? [object(nested.block, level + 1)] : []]);
    return Object.fromEntries([...attributes, ...blocks]);
  };
  return object(root, 0);
}
