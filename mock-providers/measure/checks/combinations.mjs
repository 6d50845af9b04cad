// Measures which members of a type need or exclude each other, and how many elements a collection may have.
import { configOf, lineage } from "./members.mjs";
import { isOfSchema, relationsIn, withoutSetElements } from "./relations.mjs";

/**
 * @typedef {import("./members.mjs").Member} Member
 * @typedef {import("./relations.mjs").Relation} Relation
 * @typedef {(config: object) => Promise<import("../plugin.mjs").Diagnostic[]>} Validate
 */

/** More than most limits on a list of strings. Blocks cost the provider far more, and their usual limit is one. */
const MANY = { elements: 64, blocks: 2 };
const MOST_ROUNDS = 6;

/**
 * @param {Member[]} members
 * @param {Validate} validate
 * @returns {Promise<{ relations: Relation[], unread: string[] }>} `unread` has what was said of combinations in other words.
 */
export async function measureCombinations(members, validate) {
  const paths = new Set(members.map(({ path }) => path));
  /** @type {Map<string, Relation>} */
  const found = new Map();
  const [unread, tried] = [new Set(), new Set()];
  /** @type {(chosen: Member[], counts?: Map<Member, number>) => Promise<void>} */
  const probe = async (chosen, counts) => {
    const config = configOf(chosen, undefined, counts);
    if (tried.size === tried.add(JSON.stringify(config)).size) return;
    for (const diagnostic of await validate(config)) {
      if (isOfSchema(diagnostic)) continue;
      const relations = relationsIn(diagnostic).filter((relation) => paths.has(relation.paths[0] ?? ""));
      for (const relation of relations) found.set(JSON.stringify(relation), relation);
      if (
        relations.length === 0 &&
        (/^(Invalid Attribute Comb|Missing|Invalid Block)/.test(diagnostic.summary) || diagnostic.path.length === 0)
      ) {
        unread.add(
          `${diagnostic.summary}|${withoutSetElements(diagnostic.detail).slice(0, 300)}|${diagnostic.path.join(".")}`,
        );
      }
    }
  };

  // The SDK names only a member's first conflict, and says nothing of what is inside it. So each round keeps apart
  // what is known to conflict, and may show more.
  for (let round = 0, known = -1; round < MOST_ROUNDS && known < found.size; round++) {
    known = found.size;
    for (const layout of layouts(members, [...found.values()])) await probe(layout);
  }
  const seen = new Set();
  for (const layout of layouts(members, [...found.values()])) {
    const fresh = layout.filter((member) => !seen.has(member));
    for (const depth of new Set(fresh.map((member) => member.depth))) {
      const level = fresh.filter((member) => member.depth === depth);
      await probeLevel(layout, level, probe);
    }
    for (const member of fresh) seen.add(member);
  }
  return { relations: [...found.values()], unread: [...unread] };
}

/**
 * Varies the members of one level, inside the blocks that lead to them.
 * @param {Member[]} layout
 * @param {Member[]} level
 * @param {(chosen: Member[], counts?: Map<Member, number>) => Promise<void>} probe
 */
async function probeLevel(layout, level, probe) {
  const around = new Set(level.flatMap((member) => lineage(member.parent)));
  const withOnly = (/** @type {Member[]} */ some) => {
    const chosen = new Set([...around, ...some]);
    for (const member of layout) {
      if (member.required && (!member.parent || chosen.has(member.parent))) chosen.add(member);
    }
    return [...chosen];
  };
  for (const subset of separating(level.filter(({ required }) => !required))) await probe(withOnly(subset));

  // OpenTofu itself counts the blocks whose schema has a limit, which is every limit of the SDK.
  const lists = level.filter(({ holds, leaf }) => holds !== "one" && leaf !== "other");
  const attributes = lists.filter(({ isBlock }) => !isBlock);
  if (attributes.length > 0) await probe(withOnly(attributes), new Map(attributes.map((member) => [member, 0])));
  const counted = lists.filter(({ isBlock, most }) => !isBlock || !most);
  if (counted.length === 0) return;
  // An element of a set needs an attribute that tells it from the others.
  const marks = counted.flatMap(
    ({ holds, inner }) => (holds === "set" && inner?.find(({ leaf }) => leaf === "string")) || [],
  );
  await probe(
    withOnly([...counted, ...marks]),
    new Map(counted.map((member) => [member, member.inner ? MANY.blocks : MANY.elements])),
  );
}

/**
 * Few subsets, the empty one among them, such that for any two members of one block some subset has only the first.
 * @param {Member[]} members
 */
function separating(members) {
  /** @type {Map<Member | undefined, number>} */
  const counts = new Map();
  const positions = members.map(
    ({ parent }) => /** @type {number} */ (counts.set(parent, (counts.get(parent) ?? 0) + 1).get(parent)) - 1,
  );
  const ones = (/** @type {number} */ code) => code.toString(2).replaceAll("0", "").length;
  // Of the codes with the same number of ones, none has all the ones of another.
  for (let width = 1; ; width++) {
    const codes = Array.from({ length: 2 ** width }, (_, code) => code).filter(
      (code) => ones(code) === Math.ceil(width / 2),
    );
    if (codes.length < Math.max(0, ...counts.values())) continue;
    const having = (/** @type {number} */ bit) =>
      members.filter((_, at) => ((codes[positions[at] ?? 0] ?? 0) >> bit) & 1);
    return [[], ...Array.from({ length: width }, (_, bit) => having(bit))];
  }
}

/**
 * Sets of members that can be set together, each as large as it can be, which between them have every member.
 * @param {Member[]} members
 * @param {Relation[]} relations
 */
export function layouts(members, relations) {
  const { needs, fits } = constraints(members, relations);
  const all = [];
  for (let left = members; left.length > 0; ) {
    /** @type {Set<Member>} */
    const chosen = new Set();
    for (const member of [...left, ...members]) {
      const needed = chosen.has(member) ? [] : needs(member);
      if (fits(needed, chosen)) for (const other of needed) chosen.add(other);
    }
    all.push(members.filter((member) => chosen.has(member)));
    left = left.filter((member) => !chosen.has(member));
  }
  return all;
}

/**
 * @param {Member[]} members
 * @param {Relation[]} relations
 */
export function constraints(members, relations) {
  const byPath = new Map(members.map((member) => [member.path, member]));
  /** @type {Map<Member, Set<Member>>[]} */
  const [rivals, required] = [new Map(), new Map()];
  /** @type {(map: typeof rivals, from: Member, to: Member) => unknown} */
  const link = (map, from, to) => map?.set(from, (map.get(from) ?? new Set()).add(to));
  for (const { kind, paths } of relations) {
    const [own, ...others] = paths.flatMap((path) => byPath.get(path) ?? []);
    if (!own) continue;
    for (const other of others) {
      if (kind === "requires") link(required, own, other);
      if (kind !== "conflicts" && kind !== "exactly-one") continue;
      link(rivals, own, other);
      link(rivals, other, own);
      if (kind === "exactly-one") for (const third of others) if (third !== other) link(rivals, other, third);
    }
  }
  return {
    /** The member, and all that must be set with it. */
    needs(/** @type {Member} */ member) {
      const needed = new Set([member]);
      for (const one of needed) {
        if (one.parent) needed.add(one.parent);
        for (const other of required?.get(one) ?? []) needed.add(other);
      }
      return [...needed];
    },
    /** Whether `added` conflicts with nothing in `chosen`. */
    fits(/** @type {Member[]} */ added, /** @type {Set<Member>} */ chosen) {
      return added.every(
        (member) => chosen.has(member) || ![...(rivals?.get(member) ?? [])].some((rival) => chosen.has(rival)),
      );
    },
  };
}
