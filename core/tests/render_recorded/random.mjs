// Seeded random schemas, values for them, edits of those values, and their text as configuration.
// A value is { content, sensitive, unknown }, whose content is null, a primitive, or an array or object of values.

const STRINGS = [
  ...["", "a", "b", "c", "d", "é \"q\" <\t>", "one\ntwo\nthree\n", "one\n2\nthree\n\nfour", " one\ntwo\nthree", "x\ny"],
  ...['{"a":1,"b":[1,2]}', '{ "b": [1, 2], "a": 1 }', '{"a":1.0,"b":[2,{"id":"{\\"z\\":1E3}"}],"c":null}', "{}", "[]", "[ ]", '[1,"a\\nb"] rest', "{oops"],
];
const KEYS = ["a", "bb", "id", "name", "tags", "x y", "ü"];
const NAMES = ["a", "bb", "ccc", "id", "name", "tags"];

export function generator(seed) {
  let state = seed * 7919 + 1;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const chance = (p) => random() < p;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const several = (most, make) => Array.from({ length: Math.floor(random() * (most + 1)) }, make);
  const named = (names, most, make) => Object.fromEntries(several(most, () => [pick(names), make()]));
  const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, item]) => [key, change(item, key)]));

  function type(depth) {
    if (depth === 0 || chance(0.35)) return pick(["string", "string", "number", "bool"]);
    const kind = pick(["list", "list", "set", "map", "map", "object", "object", "tuple"]);
    const inner = () => type(depth - 1);
    return [kind, kind === "object" ? named(KEYS, 4, inner) : kind === "tuple" ? several(3, inner) : inner()];
  }

  /** `free` is false inside collections, which cannot hold `any` or, for sets, write-only attributes. */
  function schema(depth, free = true, inAttribute = false) {
    const nesting = (modes, isAttribute) => {
      const mode = pick(modes);
      return { nesting: mode, nested: schema(depth - 1, free && mode === "single", isAttribute) };
    };
    const attribute = () => {
      if (free && !inAttribute && chance(0.06)) return { type: "string", write_only: true };
      if (depth > 0 && chance(0.25)) return { ...nesting(["single", "list", "set", "map"], true), sensitive: chance(0.05) };
      return { type: free && chance(0.25) ? "dynamic" : type(depth + 1), sensitive: chance(0.04) };
    };
    const blocks = depth > 0 && !inAttribute ? named(["rule", "step"], 2, () => nesting(["single", "group", "list", "list", "set", "set", "map"], false)) : {};
    return { attributes: { [pick(NAMES)]: { type: "string" }, ...named(NAMES, 4, attribute) }, blocks };
  }

  /** Types, attributes and blocks in one form. */
  function shapeOf(schema, isBlock = false) {
    if (schema.write_only) return { kind: "null" };
    if (schema.nested) {
      const { attributes, blocks } = schema.nested;
      const object = { kind: "object", isBlock, members: { ...mapValues(attributes, (a) => shapeOf(a)), ...mapValues(blocks, (b) => shapeOf(b, true)) } };
      return ["single", "group"].includes(schema.nesting) ? object : { kind: schema.nesting, isBlock, element: { ...object, isNeverNull: true } };
    }
    if (typeof schema.type === "string") return { kind: schema.type };
    const [kind, inner] = schema.type;
    if (kind === "object") return { kind, members: mapValues(inner, (member) => shapeOf({ type: member })) };
    if (kind === "tuple") return { kind, members: inner.map((member) => shapeOf({ type: member })) };
    return { kind, element: shapeOf({ type: inner }) };
  }

  const ANY = { kind: "dynamic" };
  const over = (members, change) => (Array.isArray(members) ? members.map(change) : mapValues(members, change));

  function value(shape, depth = 3) {
    const content = () => {
      const kind = shape.kind === "dynamic" ? pick(["string", "number", "bool", ...(depth > 0 ? ["list", "list", "map", "map"] : [])]) : shape.kind;
      if (kind === "null" || (!shape.isBlock && !shape.isNeverNull && chance(0.08))) return null;
      if (shape.members) return over(shape.members, (member) => value(member));
      const element = () => value(shape.element ?? ANY, depth - 1);
      if (kind === "list" || kind === "set") return several(shape.isBlock ? 2 : 4, element);
      if (kind === "map") return named(KEYS, shape.isBlock ? 2 : 4, element);
      return kind === "string" ? pick(chance(0.5) ? STRINGS : STRINGS.slice(0, 5)) : kind === "number" ? pick([0, 1, 2, -1.5, 0.1, 1e21]) : chance(0.5);
    };
    return { content: content(), sensitive: shape.kind !== "null" && chance(0.03) };
  }

  function edited(old, shape, unknowns) {
    if (shape.kind === "null" || chance(0.2)) return old;
    if (chance(0.05)) return { ...old, sensitive: !old.sensitive };
    if (unknowns && chance(0.06)) return { ...old, unknown: true };
    if (old.content === null || typeof old.content !== "object") return chance(0.5) ? old : value(shape);
    if (chance(0.1)) return value(shape);
    const element = shape.element ?? ANY;
    const content = over(old.content, (item, key) => (shape.members || chance(0.4) ? edited(item, shape.members?.[key] ?? element, unknowns) : item));
    if (!shape.members && Array.isArray(content)) content.splice(random() * (content.length + 1), chance(0.3), ...several(1, () => value(element, 1)));
    else if (!shape.members && chance(0.3)) delete content[pick(KEYS)];
    else if (!shape.members && chance(0.4)) content[pick(KEYS)] = value(element, 1);
    return { ...old, content };
  }

  /** A path that both values have, and that enters no set. */
  function path(before, after, shape, isFirst = true) {
    if (!before.content || !after.content || after.unknown || typeof before.content !== "object" || ["set", "dynamic"].includes(shape.kind)) return [];
    const key = pick(Object.keys(before.content).filter((name) => name in after.content));
    if (key === undefined || (!isFirst && chance(0.5))) return [];
    const first = Array.isArray(before.content) ? Number(key) : shape.kind === "object" ? { attribute: key } : key;
    return [first, ...path(before.content[key], after.content[key], shape.members?.[key] ?? shape.element, false)];
  }

  function resource() {
    const nested = schema(2);
    const shape = shapeOf({ nested, nesting: "single" }, true);
    const first = { content: over(shape.members, (member) => value(member)) };
    const next = (unknowns) => ({ content: mapValues(first.content, (item, key) => edited(item, shape.members[key], unknowns)) });
    const [drifted, second] = [next(false), next(chance(0.5))];
    const paths = (other) => several(2, () => path(first, other, shape)).filter((found) => found.length);
    return { schema: nested, shape, first, drifted, second, forces: paths(second), relevant: paths(drifted) };
  }

  return { chance, pick, resource };
}

function expression({ content, sensitive, unknown }) {
  if (sensitive) return `sensitive(${expression({ content, unknown })})`;
  if (unknown) return "terraform_data.later.output";
  if (Array.isArray(content)) return `[${content.map(expression).join(", ")}]`;
  if (content === null || typeof content !== "object") return JSON.stringify(content);
  return `{ ${Object.entries(content).map(([key, item]) => `${JSON.stringify(key)} = ${expression(item)}`).join(", ")} }`;
}

export function body(object, shape) {
  const lines = Object.entries(object.content).map(([name, item]) => {
    const member = shape.members[name];
    if (!member.isBlock) return `${name} = ${expression(item)}\n`;
    if (member.members) return `${name} {\n${body(item, member)}}\n`;
    if (item.unknown && member.kind !== "map") return `dynamic "${name}" {\nfor_each = terraform_data.later.output\ncontent {}\n}\n`;
    const block = ([key, inner]) => `${name} ${member.kind === "map" ? JSON.stringify(key) : ""} {\n${body(inner, member.element)}}\n`;
    return Object.entries(item.content).map(block).join("");
  });
  return lines.join("");
}
