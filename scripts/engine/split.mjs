// Writes the engine as a first part and parts that are linked to it later. `wasm/js/parts.ts` links them.
//
// All share the first part's memory, tables and globals, and every address stays as it was. In place of an entry into
// another part, the first has a stub: it asks the host to load that part if its slot of the table is still empty, and then
// calls what the part has put there.
import { customSection, joined, Kind, list, moduleOf, number, Section, sized, string } from "./binary.mjs";
import { Op, renumbered } from "./code.mjs";
import { at, graphOf } from "./graph.mjs";
import { readModule } from "./module.mjs";
import { shareOut } from "./share.mjs";

/**
 * @typedef {import("./graph.mjs").Node} Node
 * @typedef {import("./module.mjs").Module} Module
 * @typedef {{ part: number, slot: number }} Stub
 */

/** What the parts import from, and the first part imports `load` from. */
const HOST = "planpad";
const TYPE_OF_LOAD = Buffer.of(0x60, 1, 0x7f, 0);
const NO_RESULT = 0x40;
/** Bytes between two runs of data that cost less to repeat than a new segment would. */
const SMALL_GAP = 8;

/**
 * A stub names a part by its position in `parts`.
 * @param {Buffer} whole As wasm-bindgen wrote it.
 * @param {Buffer} linked As the linker wrote it.
 * @param {(functionName: string) => string | undefined} partEntered
 */
export function splitEngine(whole, linked, partEntered) {
  const engine = readModule(whole);
  const graph = graphOf(engine, readModule(linked));
  const entered = engine.functions.map(({ name, body }) => (body.length ? partEntered(name) : undefined));
  const { first, parts } = shareOut(graph.root, ({ func }) => (func === undefined ? undefined : entered[func]));

  /** @type {Map<number, Stub>} */
  const stubs = new Map();
  for (const [part, { entries }] of parts.entries()) {
    for (const func of functionsIn(entries)) stubs.set(func, { part, slot: at(engine.tables, 0).size + stubs.size });
  }
  /** The functions that the parts import from the first, each with the name that it is exported by. */
  const exported = new Map();
  const written = parts.map(({ name, nodes }, part) => ({
    name,
    wasm: writePart(engine, nodes, new Map([...stubs].filter(([, stub]) => stub.part === part)), exported),
  }));
  const elsewhere = graph.data.filter((node) => !first.has(node));
  const names = customSection("parts", Buffer.from(parts.map(({ name }) => name).join(" ")));
  return { first: moduleOf([...firstSections(engine, first, elsewhere, stubs, exported), names]), parts: written };
}

/**
 * @param {Module} engine
 * @param {Set<Node>} nodes
 * @param {Node[]} elsewhere The data that it leaves out.
 * @param {Map<number, Stub>} stubs
 * @param {Map<number, string>} exported
 * @returns {[number, Uint8Array | undefined][]}
 */
function firstSections(engine, nodes, elsewhere, stubs, exported) {
  const load = engine.imports.length;
  const own = inOrder(
    engine,
    functionsIn(nodes).filter((func) => func >= load),
  );
  const renumber = numbering([...engine.imports.keys(), -1, ...own, ...stubs.keys()]);
  const imports = [
    ...engine.imports.map(({ names, type }) => joined([names, Kind.Function, number(type)])),
    joined([string(HOST), string("load"), Kind.Function, number(engine.types.length)]),
  ];
  const tables = engine.tables.map(({ element, size, maximum }, index) => {
    const added = index === 0 ? stubs.size : 0;
    const limits =
      maximum === undefined ? [0, number(size + added)] : [1, number(size + added), number(maximum + added)];
    return joined([element, ...limits]);
  });
  const exports = [
    ...engine.exports.map((item) => (item.kind === Kind.Function ? { ...item, index: renumber(item.index) } : item)),
    ...sharedOf(engine),
    ...[...exported].map(([func, name]) => ({ name, kind: Kind.Function, index: renumber(func) })),
  ];
  const isKept = new Uint8Array(endOfData(engine)).fill(1);
  mark(isKept, elsewhere, 0);
  mark(isKept, nodes, 1);
  const stubBodies = [...stubs].map(([func, stub]) => stubBody(engine, func, stub, load));
  return [
    [Section.Type, list([...engine.types.map(({ bytes }) => bytes), TYPE_OF_LOAD])],
    [Section.Import, list(imports)],
    [Section.Function, list([...own, ...stubs.keys()].map((func) => number(at(engine.functions, func).type)))],
    [Section.Table, list(tables)],
    [Section.Memory, engine.content(Section.Memory)],
    [Section.Global, engine.content(Section.Global)],
    [Section.Export, list(exports.map(({ name, kind, index }) => joined([string(name), kind, number(index)])))],
    [Section.Start, engine.start === undefined ? undefined : number(renumber(engine.start))],
    [Section.Element, elements(slotsIn(engine, nodes), renumber)],
    [Section.Code, list([...bodies(engine, own, renumber), ...stubBodies].map(sized))],
    [Section.Data, data(engine, isKept)],
  ];
}

/**
 * @param {Module} engine
 * @param {Set<Node>} nodes
 * @param {Map<number, Stub>} stubs Those of its own entries.
 * @param {Map<number, string>} exported It adds what it imports.
 */
function writePart(engine, nodes, stubs, exported) {
  const own = new Set(
    inOrder(
      engine,
      functionsIn(nodes).filter((func) => func >= engine.imports.length),
    ),
  );
  const slots = slotsIn(engine, nodes);
  for (const [func, { slot }] of stubs) slots.set(slot, func);
  const called = [...own].flatMap((func) => at(engine.functions, func).calls.map(({ callee }) => callee));
  const borrowed = byFrequency([...called, ...slots.values()]).filter((func) => !own.has(func));
  const renumber = numbering([...borrowed, ...own]);
  const imports = borrowed.map((func) => {
    if (!exported.has(func)) exported.set(func, String(exported.size));
    return { name: exported.get(func) ?? "", kind: Kind.Function, type: number(at(engine.functions, func).type) };
  });
  const isKept = new Uint8Array(endOfData(engine));
  mark(isKept, nodes, 1);
  return moduleOf([
    [Section.Type, engine.content(Section.Type)],
    [
      Section.Import,
      list(
        [...sharedOf(engine), ...imports].map(({ name, kind, type }) =>
          joined([string(HOST), string(name), kind, type]),
        ),
      ),
    ],
    [Section.Function, list([...own].map((func) => number(at(engine.functions, func).type)))],
    [Section.Element, elements(slots, renumber)],
    [Section.Code, list(bodies(engine, [...own], renumber).map(sized))],
    [Section.Data, data(engine, isKept)],
  ]);
}

/**
 * What the first part exports and every other imports, in order, so that each keeps its index.
 * @param {Module} engine
 */
function sharedOf({ tables, globals }) {
  const anySize = Buffer.of(0, 0);
  return [
    { kind: Kind.Memory, index: 0, type: anySize },
    ...tables.map(({ element }, index) => ({ kind: Kind.Table, index, type: joined([element, anySize]) })),
    ...globals.map((type, index) => ({ kind: Kind.Global, index, type })),
  ].map((item) => ({ ...item, name: `${item.kind}.${item.index}` }));
}

/**
 * @param {Module} engine
 * @param {number} func
 * @param {Stub} stub
 * @param {number} load The index of the host's function.
 */
function stubBody(engine, func, { part, slot }, load) {
  const { type } = at(engine.functions, func);
  const constant = (/** @type {number} */ value) => joined([Op.I32Const, number(value, true)]);
  const parameters = Array.from({ length: at(engine.types, type).arity }, (_, at) => joined([Op.LocalGet, number(at)]));
  return joined([
    list([]),
    ...[constant(slot), Op.TableGet, 0, Op.RefIsNull],
    ...[Op.If, NO_RESULT, constant(part), Op.Call, number(load), Op.End],
    ...[...parameters, constant(slot), Op.CallIndirect, number(type), 0],
    Op.End,
  ]);
}

/**
 * Copies of one generic function then lie together, where a compressor sees what they have in common.
 * @param {Module} engine
 * @param {number[]} functions
 */
function inOrder(engine, functions) {
  const named = functions.map((func) => ({ func, ...at(engine.functions, func) }));
  const stem = (/** @type {string} */ name) => name.replace(/::h[0-9a-f]{16}.*/, "");
  const compare = (/** @type {string} */ a, /** @type {string} */ b) => Number(a > b) - Number(a < b);
  named.sort((a, b) => compare(stem(a.name), stem(b.name)) || a.body.length - b.body.length || a.func - b.func);
  return named.map(({ func }) => func);
}

/**
 * Each item once, the commonest first, since a small index takes one byte.
 * @param {number[]} items
 */
function byFrequency(items) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([item]) => item);
}

/** @param {number[]} functions By their old numbers, in their new order. */
function numbering(functions) {
  const positions = new Map(functions.map((func, position) => [func, position]));
  return (/** @type {number} */ func) => {
    const position = positions.get(func);
    if (position === undefined) throw new Error(`function ${func} is called from a part that lacks it`);
    return position;
  };
}

/** @param {Iterable<Node>} nodes */
const functionsIn = (nodes) => [...nodes].flatMap(({ func }) => func ?? []);

/**
 * @param {Module} engine
 * @param {Set<Node>} nodes
 */
function slotsIn(engine, nodes) {
  const slots = new Set([...nodes].map(({ slot }) => slot));
  return new Map([...engine.slots].filter(([slot]) => slots.has(slot)));
}

/**
 * @param {Module} engine
 * @param {number[]} functions
 * @param {(func: number) => number} renumber
 */
function bodies(engine, functions, renumber) {
  return functions
    .map((func) => at(engine.functions, func))
    .map(({ body, calls }) => renumbered(body, calls, renumber));
}

/**
 * One segment for each run of slots.
 * @param {Map<number, number>} slots
 * @param {(func: number) => number} renumber
 */
function elements(slots, renumber) {
  const segments = [...slots.keys()]
    .filter((slot) => !slots.has(slot - 1))
    .map((start) => {
      const run = [];
      for (let func = slots.get(start); func !== undefined; func = slots.get(start + run.length)) {
        run.push(number(renumber(func)));
      }
      return joined([0, Op.I32Const, number(start, true), Op.End, list(run)]);
    });
  return list(segments);
}

/** @param {Module} engine */
const endOfData = ({ segments }) => Math.max(...segments.map(({ address, bytes }) => address + bytes.length));

/**
 * @param {Uint8Array} isKept By address.
 * @param {Iterable<Node>} nodes
 * @param {0 | 1} value
 */
function mark(isKept, nodes, value) {
  for (const { range } of nodes) if (range) isKept.fill(value, range.start, range.end);
}

/**
 * One segment for each run of kept bytes.
 * @param {Module} engine
 * @param {Uint8Array} isKept By address.
 */
function data(engine, isKept) {
  const segments = [];
  for (const { address, bytes } of engine.segments) {
    const kept = isKept.subarray(address, address + bytes.length);
    for (let start = kept.indexOf(1), end = start; start >= 0; start = end = kept.indexOf(1, end)) {
      for (let next = start; next < kept.length && next <= end + SMALL_GAP; next++) if (kept[next]) end = next + 1;
      segments.push(joined([0, Op.I32Const, number(address + start, true), Op.End, sized(bytes.subarray(start, end))]));
    }
  }
  return list(segments);
}
