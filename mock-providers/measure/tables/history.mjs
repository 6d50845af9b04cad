// Lists, for each type, what some major versions of its provider accept and others refuse.
import { attributesOf, blocksOf, child } from "../schema.mjs";

/**
 * @typedef {import("../schema.mjs").Block} Block
 * @typedef {{ major: string, block: Block, findings?: import("../findings.mjs").Findings }} Version One type in one.
 */

/** A list that differs by more values than this is a catalogue, such as of machine sizes. */
const MOST_VALUES = 12;
/** Below this depth only the recursive types go on, with thousands of members. */
const MOST_LEVELS = 5;

/**
 * By trait, the major versions that have it, oldest first and joined by spaces. Traits that all have are left out, and
 * so are those that only follow from the lack of the block around them.
 * @param {Version[]} versions Those that have the type, oldest first.
 * @param {number} count Of all the provider's versions.
 * @returns {Record<string, string>}
 */
export function history(versions, count) {
  /** @type {Record<string, string>} */
  const traits = {};
  /** @type {(trait: string, having: Version[], among: number) => void} */
  const note = (trait, having, among) => {
    if (having.length > 0 && having.length < among) traits[trait] = having.map(({ major }) => major).join(" ");
  };

  /** @type {(blocks: Version[], outer: string, level: number) => void} */
  const visit = (blocks, outer, level) => {
    if (blocks.length < 2 || level > MOST_LEVELS) return;
    const names = blocks.flatMap(({ block }) => [...attributesOf(block), ...blocksOf(block)].map(([name]) => name));
    for (const name of [...new Set(names)].sort()) {
      const path = child(outer, name);
      const attribute = (/** @type {Version} */ { block }) => block.attributes?.[name];
      const nested = (/** @type {Version} */ { block }) => block.block_types?.[name];
      const having = blocks.filter((version) => attribute(version) ?? nested(version));
      note(path, having, blocks.length);

      const settable = having.filter((it) => nested(it) ?? attribute(it)?.optional ?? attribute(it)?.required);
      const asBlock = having.filter((it) => nested(it) ?? mayBeBlock(attribute(it)));
      const optional = having.filter((it) => !attribute(it)?.required && !nested(it)?.min_items);
      note(`${path} argument`, settable.filter(attribute), having.length);
      note(`${path} block`, asBlock, having.length);
      note(`${path} absent`, optional, having.length);

      const allowed = (/** @type {Version} */ { findings }) => findings?.facts.get(path)?.among;
      const values = [...new Set(having.flatMap((version) => allowed(version) ?? []))];
      const allowing = (/** @type {string | number} */ value) =>
        having.filter((it) => allowed(it)?.includes(value) ?? true);
      const disputed = values.filter((value) => allowing(value).length < having.length);
      for (const value of disputed.length > MOST_VALUES ? [] : disputed) {
        // A version with no list may check the value in another way.
        note(`${path} = ${value}`, allowing(value).filter(allowed), having.length);
      }

      const inner = having.flatMap((it) => [nested(it)?.block ?? []].flat().map((block) => ({ ...it, block })));
      visit(inner, path, level + 1);
    }
  };
  note("", versions, count);
  visit(versions, "", 1);
  return traits;
}

/**
 * The legacy SDK lets a list or set of objects be written as blocks.
 * @param {import("../schema.mjs").Attribute | undefined} attribute
 */
function mayBeBlock(attribute) {
  const type = attribute?.optional || attribute?.required ? attribute.type : undefined;
  return Array.isArray(type) && type[0] !== "map" && type[1]?.[0] === "object";
}
