// Makes expressions that are well typed or nearly so, with nulls, unknowns and sensitive values among the leaves.
import { CALLS } from "./call-grammar.mjs";

export const PRELUDE = `resource "terraform_data" "u" { input = { s = "a", n = 1, b = true, l = tolist(["a"]), m = tomap({ a = 1 }), t = toset(["a"]), o = { a = "x", b = 2 } } }
locals {
  u    = terraform_data.u.output
  any  = jsondecode(terraform_data.u.id)
  rows = tolist([{ a = "x", b = 1 }, { a = "y", b = 2 }])
}
`;

const LEAVES = {
  string: [
    '"a"',
    '"b-c"',
    '""',
    '"1"',
    '"true"',
    '"é"',
    "local.u.s",
    '"id-${local.u.s}"',
    "tostring(null)",
    '"Ab c\\n"',
    '" x,y "',
    '"-1.50"',
    'sensitive("s")',
  ],
  number: [
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "10",
    "local.u.n",
    "length(local.u.l)",
    "tonumber(null)",
    "3",
    "-2.5",
    "0.1",
    "1e20",
  ],
  bool: ["true", "false", "true", "false", "local.u.b", "tobool(null)"],
  sequence: [
    "[]",
    '["a", "b"]',
    "[1, 2]",
    'tolist(["a", "b"])',
    'toset(["b", "a"])',
    "tolist([])",
    "local.u.l",
    "local.u.t",
    "local.rows",
    'toset([local.u.s, "a"])',
    '[local.u.s, "a"]',
    '["a", null]',
    '[sensitive("s"), "a"]',
    "tolist([3, 1, 3])",
    "[true, false]",
    '[["a"], ["b", "c"]]',
    "toset([{ a = 1 }])",
    '[1, "a"]',
    'split(",", local.u.s)',
  ],
  mapping: [
    "{}",
    '{ a = 1, b = "x" }',
    "tomap({ a = 1 })",
    'tomap({ b = "x" })',
    "local.u.m",
    "local.u.o",
    "{ a = null }",
    "{ a = [1] }",
    '{ a = local.u.s, b = "x" }',
    '{ a = sensitive("s"), b = "x" }',
    'tomap({ a = ["x"], b = ["x", "y"] })',
    "{ a = { b = 1 } }",
    "tomap({})",
  ],
};
const KINDS = Object.keys(LEAVES);

/** Each gives the text of one form, from `e(kind)` for operands and `loop(kind, make)` for a `for`. */
const FORMS = {
  string: [
    ({ e }) => `"x\${${e("string")}}"`,
    ({ e }) => `"\${${e("string")}}-\${${e("number")}}"`,
    ({ e }) => `"%{ if ${e("bool")} }y%{ else }\${${e("string")}}%{ endif }"`,
    ({ e, loop }) => loop((head) => `"%{ ${head} }\${${e("string")}}%{ endfor }"`),
    ({ e, pick }) => `${pick(["upper", "tostring", "trimspace"])}(${e("string")})`,
    ({ e }) => `join(",", ${e("sequence")})`,
    ({ e }) => `format("%v/%s", ${e("any")}, ${e("string")})`,
    ({ e }) => `jsonencode(${e("any")})`,
  ],
  number: [
    ({ e, pick }) => `(${e("number")} ${pick(["+", "-", "*", "%"])} ${e("number")})`,
    ({ e }) => `(${e("number")} / 4)`,
    ({ e }) => `(-${e("number")})`,
    ({ e, pick }) => `length(${e(pick(["sequence", "mapping", "string"]))})`,
    ({ e }) => `max(1, ${e("sequence")}...)`,
  ],
  bool: [
    ({ e, pick }) => `(${e("bool")} ${pick(["&&", "||"])} ${e("bool")})`,
    ({ e, pick }) => `(${e("number")} ${pick(["<", "<=", ">", ">="])} ${e("number")})`,
    ({ e, pick }, kind = pick(KINDS)) => `(${e(kind)} ${pick(["==", "!="])} ${e(kind)})`,
    ({ e }) => `(${e("any")} == null)`,
    ({ e }) => `(!${e("bool")})`,
    ({ e, pick }) => `${pick(["can", "issensitive"])}(${e("any")})`,
    ({ e }) => `contains(${e("sequence")}, ${e("string")})`,
    ({ e }) => `startswith(${e("string")}, "id")`,
  ],
  sequence: [
    ({ e, several, pick }, kind = pick(KINDS)) => `[${several(3, () => e(kind)).join(", ")}]`,
    ({ e, loop }) => loop((head) => `[${head} : ${e("any")}]`),
    ({ e, loop }) => loop((head) => `[${head} : ${e("any")} if ${e("bool")}]`),
    ({ e, pick }) => `${pick(["tolist", "toset", "flatten", "distinct", "compact", "reverse"])}(${e("sequence")})`,
    ({ e, pick }) => `${pick(["concat", "setunion", "coalescelist"])}(${e("sequence")}, ${e("sequence")})`,
    ({ e, pick }) => `${pick(["keys", "values"])}(${e("mapping")})`,
    ({ e, pick }) => `(${e("any")}${pick(["[*]", "[*].a", ".*.b", "[*][0]"])})`,
  ],
  mapping: [
    ({ e }) => `{ a = ${e("any")}, b = ${e("any")} }`,
    ({ e }) => `{ (${e("string")}) = ${e("any")} }`,
    ({ e, loop, pick }) =>
      loop((head) => `{ ${head} : ${pick(["k", e("string")])} => ${e("any")}${pick(["", " ..."])} }`),
    ({ e, loop }) => loop((head) => `{ ${head} : k => ${e("any")} if ${e("bool")} }`),
    ({ e }) => `tomap(${e("mapping")})`,
    ({ e }) => `merge(${e("mapping")}, ${e("mapping")})`,
  ],
};

/** These give a value of whichever kind is asked for. */
const GENERAL = [
  ({ e }, kind) => `(${e("bool")} ? ${e(kind)} : ${e(kind)})`,
  ({ e }, kind) => `(${e("bool")} ? ${e(kind)} : ${e(kind)})`,
  ({ e }, kind) => `sensitive(${e(kind)})`,
  ({ e }, kind) => `sensitive(${e(kind)})`,
  ({ e, pick }, kind) => `${pick(["try", "coalesce"])}(${e(kind)}, ${e(kind)})`,
  ({ e }, kind) => `[${e(kind)}, ${e(kind)}][${e("number")}]`,
  ({ e }, kind) => `{ a = ${e(kind)} }[${e("string")}]`,
  ({ e, pick }) => `${e("mapping")}${pick([".a", '["a"]'])}`,
  ({ e }) => `${e("sequence")}[${e("number")}]`,
  ({ e }, kind) => `lookup(${e("mapping")}, "a", ${e(kind)})`,
];

/** Brackets around each sub-expression, with its kind, so that shrinking knows the tree. */
const [OPEN, KIND, CLOSE] = ["\u0001", "\u0002", "\u0003"];

export const textOf = (marked) => marked.replace(new RegExp(`${OPEN}\\w+${KIND}|${CLOSE}`, "g"), "");

/** Gives marked text. */
export function expression(random, depth, wanted = "any", inLoop = false) {
  const kind = wanted === "any" || random.chance(0.03) ? random.pick(KINDS) : wanted;
  return `${OPEN}${kind}${KIND}${form(random, depth, kind, inLoop)}${CLOSE}`;
}

/** Every expression that is one cut smaller: a part replaced by a part of it, or by the simplest leaf of its kind. */
export function smaller(marked) {
  const nodes = [];
  const open = [];
  for (let at = 0; at < marked.length; at++) {
    if (marked[at] === OPEN) open.push(at);
    if (marked[at] === CLOSE) nodes.push({ start: open.pop(), end: at + 1 });
  }
  const cuts = nodes.flatMap(({ start, end }) => {
    const kind = marked.slice(start + 1, marked.indexOf(KIND, start));
    const parts = nodes.filter((node) => node.start > start && node.end < end);
    const others = [
      `${OPEN}${kind}${KIND}${LEAVES[kind][0]}${CLOSE}`,
      ...parts.map((part) => marked.slice(part.start, part.end)),
    ];
    return others.map((other) => marked.slice(0, start) + other + marked.slice(end));
  });
  const size = (candidate) => textOf(candidate).length;
  return [...new Set(cuts)].filter((cut) => size(cut) < size(marked)).sort((a, b) => size(a) - size(b));
}

function form(random, depth, kind, inLoop) {
  if (depth === 0 || random.chance(0.2)) {
    if (inLoop && random.chance(0.4)) return random.pick(["k", "v", "v"]);
    return random.chance(0.08) ? random.pick(["null", "local.any", "sensitive(local.any)"]) : random.pick(LEAVES[kind]);
  }
  let isBound = inLoop;
  const e = (inner) => expression(random, depth - 1, inner, isBound);
  const loop = (make) => {
    const head = `for k, v in ${e(random.pick(["sequence", "mapping"]))}`;
    isBound = true;
    return make(head);
  };
  const tools = { ...random, e, loop };
  if (random.chance(0.3)) return random.pick(GENERAL)(tools, kind);
  return random.pick(random.chance(0.45) ? CALLS[kind] : FORMS[kind])(tools);
}
