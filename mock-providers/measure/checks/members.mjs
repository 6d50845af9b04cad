// The members of a type that a configuration can set, and configurations that set some of them.
import { child } from "../schema.mjs";

/**
 * @typedef {object} Member An attribute or a nested block, at any depth.
 * @property {string} name
 * @property {string} path
 * @property {Member | undefined} parent
 * @property {Member[] | undefined} inner Its members, if it holds objects.
 * @property {"one" | "list" | "set" | "map"} holds
 * @property {string} leaf The type of its value, or of each element: `string`, `number`, `bool`, `object` or `other`.
 * @property {boolean} required
 * @property {boolean} isBlock
 * @property {number} least How many blocks the schema asks for.
 * @property {number} most How many it allows, or 0.
 * @property {number} depth
 * @property {Member | undefined} set The outermost set around it. A provider's error has no path beyond that.
 */

/** A type with more members than this is recursive, and is probed only down to the level that keeps within it. */
const MOST_MEMBERS = 600;

/**
 * Level by level, so a member comes after its parent.
 * @param {import("../schema.mjs").Block} root
 * @param {import("../schema.mjs").Mode} mode
 * @returns {Member[]}
 */
export function membersOf(root, mode) {
  /** @type {Member[]} */
  const all = [];
  /** @type {{ parent: Member | undefined, block: import("../schema.mjs").Block }[]} */
  let level = [{ parent: undefined, block: root }];
  while (level.length > 0) {
    // The SDK gives every resource type an `id` that only looks as if it could be set.
    const isReal = (/** @type {Member} */ { path }) =>
      path !== "id" || mode !== "resource" || !root.attributes?.id?.computed;
    const found = level.flatMap(({ parent, block }) => inside(parent, block)).filter(({ member }) => isReal(member));
    if (all.length > 0 && all.length + found.length > MOST_MEMBERS) break;
    for (const { member } of found) member.parent?.inner?.push(member);
    all.push(...found.map(({ member }) => member));
    level = found.flatMap(({ member, block }) => (block ? [{ parent: member, block }] : []));
  }
  return all;
}

/**
 * @param {Member | undefined} parent
 * @param {import("../schema.mjs").Block} block
 */
function inside(parent, { attributes = {}, block_types: blocks = {} }) {
  /** @type {(name: string, nesting: string, block: import("../schema.mjs").Block | undefined, more: Partial<Member>) => { member: Member, block: typeof block }} */
  const entry = (name, nesting, block, more) => ({
    block,
    member: {
      name,
      path: child(parent?.path ?? "", name),
      parent,
      inner: block && [],
      holds: nesting === "list" || nesting === "set" || nesting === "map" ? nesting : "one",
      leaf: "object",
      required: false,
      isBlock: false,
      least: 0,
      most: 0,
      depth: parent ? parent.depth + 1 : 0,
      set: parent?.set ?? (parent?.holds === "set" ? parent : undefined),
      ...more,
    },
  });
  const settable = Object.entries(attributes).filter(([, { optional, required }]) => optional || required);
  return [
    ...settable.map(([name, { type, nested_type: nested, required = false }]) => {
      if (nested) return entry(name, nested.nesting_mode, nested, { required });
      const [nesting, element] = Array.isArray(type) && type[0] !== "object" ? type : ["one", type];
      if (element[0] === "object") return entry(name, nesting, blockOf(element[1]), { required });
      const leaf = ["string", "number", "bool"].includes(element) ? element : "other";
      return entry(name, nesting, undefined, { required, leaf });
    }),
    ...Object.entries(blocks).map(
      ([name, { nesting_mode: nesting, block, min_items: least = 0, max_items: most = 0 }]) =>
        entry(name, nesting, block, { isBlock: true, least, most, required: least > 0 }),
    ),
  ];
}

/** @param {Record<string, import("../schema.mjs").Type>} types Those of an object's attributes. */
function blockOf(types) {
  return {
    attributes: Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type, optional: true }])),
  };
}

/**
 * The member and the blocks around it, from the inside out.
 * @param {Member | undefined} member
 * @returns {Member[]}
 */
export const lineage = (member) => (member ? [member, ...lineage(member.parent)] : []);

/**
 * A value of the member's type. Those for different positions differ, so that a set keeps them apart.
 * @param {Member} member
 */
export function filler(member, position = 0) {
  if (member.leaf === "number") return position + 1;
  return member.leaf === "bool" ? position === 0 : `qz${position}`;
}

/**
 * A configuration that sets these members, whose parents must be among them.
 * @param {Iterable<Member>} chosen
 * @param {Map<Member, unknown>} [values] Whole values of attributes. The others get a filler.
 * @param {Map<Member, number>} [counts] How many elements a collection gets, if not one.
 */
export function configOf(chosen, values = new Map(), counts = new Map()) {
  /** @type {Map<Member | undefined, Member[]>} */
  const byParent = new Map();
  for (const member of chosen) {
    if (!byParent.get(member.parent)?.push(member)) byParent.set(member.parent, [member]);
  }
  /** @type {(parent: Member | undefined, position: number) => Record<string, unknown>} */
  const object = (parent, position) => {
    /** @type {Record<string, unknown>} */
    const result = {};
    for (const member of byParent.get(parent) ?? []) {
      result[member.name] = values.has(member) ? values.get(member) : whole(member, position);
    }
    return result;
  };
  /** @type {(member: Member, position: number) => unknown} */
  const whole = (member, position) => {
    if (member.leaf === "other") return { one: "qz", map: {}, list: [], set: [] }[member.holds];
    const element = (/** @type {number} */ at) => (member.inner ? object(member, at) : filler(member, at));
    if (member.holds === "one") return element(position);
    const elements = Array.from({ length: counts.get(member) ?? Math.max(1, member.least) }, (_, at) =>
      element(position + at),
    );
    return member.holds === "map" ? Object.fromEntries(elements.map((value, at) => [`key${at}`, value])) : elements;
  };
  return object(undefined, 0);
}
