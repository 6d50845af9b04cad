// What each function and each piece of static data in the engine refers to.
//
// Calls are read from the engine itself. Addresses of data and of functions are plain numbers there, so those come from
// the relocations that the linker kept in the file that wasm-bindgen was given.
//
// Invariant: whatever a node can reach at run time, other than through its arguments or the heap, is in `uses`.
import { Kind, Reader, Section } from "./binary.mjs";

/**
 * @typedef {object} Node One of a function, a slot of the table, or a range of memory.
 * @property {Set<Node>} uses
 * @property {number} [func]
 * @property {number} [slot]
 * @property {{ start: number, end: number } | undefined} [range]
 * @property {string} [name] Of the data.
 *
 * @typedef {import("./module.mjs").Module} Module
 */

// The linker's formats: https://github.com/WebAssembly/tool-conventions/blob/main/Linking.md
const SYMBOL_TABLE = 8;
const Symbols = { Data: 1, Section: 3 };
const [UNDEFINED, EXPLICIT_NAME] = [0x10, 0x40];
/** The types of relocation. */
const [SLOT_IN_CODE, SLOT_IN_DATA] = [1, 2];
const ADDRESSES = [3, 4, 5];
/** Those of functions, types, globals and tables, which say nothing that the code does not. */
const INDEXES = [0, 6, 7, 20];

/**
 * `root` uses all that the host can reach, and whatever cannot be traced.
 * @param {Module} engine
 * @param {Module} linked The same before wasm-bindgen, which renumbers functions but moves no data and no slot.
 */
export function graphOf(engine, linked) {
  /** @type {Node} */
  const root = { uses: new Set() };
  /** @type {Node[]} */
  const functions = engine.functions.map((_, func) => ({ func, uses: new Set() }));
  /** @type {Map<number, Node>} */
  const slots = new Map();
  for (const [slot, func] of engine.slots) slots.set(slot, { slot, uses: new Set([at(functions, func)]) });
  for (const [func, { calls }] of engine.functions.entries()) {
    for (const { callee } of calls) at(functions, func).uses.add(at(functions, callee));
  }
  for (const { kind, index } of engine.exports) if (kind === Kind.Function) root.uses.add(at(functions, index));
  if (engine.start !== undefined) root.uses.add(at(functions, engine.start));

  const symbols = dataSymbols(linked);
  const data = [...symbols.values()];
  /** @param {Relocation} relocation */
  const targetOf = ({ slot, symbol }) => (slot === undefined ? symbols.get(symbol) : slots.get(slot));

  const namesakes = byIdentity(engine.functions, functions);
  const bodies = linked.functions.filter(({ body }) => body.length);
  let position = 0;
  for (const relocation of relocations(linked, "CODE", Section.Code)) {
    while ((bodies[position + 1]?.offset ?? Infinity) <= relocation.offset) position++;
    const target = targetOf(relocation);
    const users = namesakes.get(identityOf(at(bodies, position).name)) ?? [root];
    if (target) for (const user of users) user.uses.add(target);
  }

  const holders = holdersOfAddresses(data);
  for (const relocation of relocations(linked, "DATA", Section.Data)) {
    const segment = linked.segments.findLast(({ offset }) => offset <= relocation.offset);
    const address = segment ? segment.address + relocation.offset - segment.offset : -1;
    const target = targetOf(relocation);
    if (target) for (const holder of holders.get(address) ?? [root]) holder.uses.add(target);
  }

  // Only the first segment is constant. A variable stays in the first part, since loading another must not reset it.
  const constants = at(linked.segments, 0);
  for (const node of data) {
    if (node.range && node.range.end > constants.address + constants.bytes.length) node.range = undefined;
  }
  return { root, functions, slots: [...slots.values()], data };
}

/**
 * As `items[index]`, for an index that must exist.
 * @template T
 * @param {T[]} items
 * @param {number} index
 */
export function at(items, index) {
  const item = items[index];
  if (item === undefined) throw new Error(`the module has nothing at index ${index}`);
  return item;
}

/**
 * @param {import("./module.mjs").Func[]} named
 * @param {Node[]} nodes
 */
function byIdentity(named, nodes) {
  /** @type {Map<string, Node[]>} */
  const groups = new Map();
  for (const [index, { name }] of named.entries()) {
    groups.set(identityOf(name), [...(groups.get(identityOf(name)) ?? []), at(nodes, index)]);
  }
  return groups;
}

/**
 * wasm-bindgen demangles names, which keeps the hash at the end of each.
 * @param {string} name
 */
function identityOf(name) {
  return /(?:17|::)h([0-9a-f]{16})/.exec(name)?.[1] ?? name;
}

/**
 * Symbols can overlap, so an address can have several.
 * @param {Node[]} data
 */
function holdersOfAddresses(data) {
  /** @type {Map<number, Node[]>} */
  const holders = new Map();
  for (const node of data) {
    const { start = 0, end = 0 } = node.range ?? {};
    // A pointer is aligned to four bytes.
    for (let address = Math.ceil(start / 4) * 4; address < end; address += 4) {
      holders.set(address, [...(holders.get(address) ?? []), node]);
    }
  }
  return holders;
}

/**
 * By their index in the symbol table. Data that starts as zeros has no bytes in the file, and is left out.
 * @param {Module} linked
 */
function dataSymbols(linked) {
  /** @type {Map<number, Node>} */
  const symbols = new Map();
  const reader = symbolTable(linked);
  reader.list((index) => {
    const [kind, flags] = [reader.byte(), reader.number()];
    const isDefined = !(flags & UNDEFINED);
    if (kind !== Symbols.Data) {
      reader.number();
      if (kind !== Symbols.Section && (isDefined || flags & EXPLICIT_NAME)) reader.string();
      return;
    }
    const name = reader.string();
    if (!isDefined) return;
    const [segment, offset, size] = [linked.segments[reader.number()], reader.number(), reader.number()];
    if (!segment) return;
    const start = segment.address + offset;
    symbols.set(index, { name, range: { start, end: start + size }, uses: new Set() });
  });
  return symbols;
}

/** @param {Module} linked */
function symbolTable(linked) {
  const outer = new Reader(linked.content("linking") ?? Buffer.of(0));
  for (outer.number(); !outer.isDone; ) {
    const [id, content] = [outer.byte(), outer.sized()];
    if (id === SYMBOL_TABLE) return new Reader(content);
  }
  throw new Error("the engine was linked without --emit-relocs");
}

/** @typedef {{ offset: number, symbol: number, slot: number | undefined }} Relocation */

/**
 * Those that give the address of data or of a function, by their offset in the section.
 * @param {Module} linked
 * @param {string} name
 * @param {number} id Of the section that they are for.
 * @returns {Relocation[]}
 */
function relocations(linked, name, id) {
  const [reader, section] = [linked.content(`reloc.${name}`), linked.content(id)].map(
    (bytes) => new Reader(bytes ?? Buffer.of()),
  );
  if (!reader || !section) return [];
  reader.number();
  const all = reader.list(() => {
    const [type, offset, symbol] = [reader.byte(), reader.number(), reader.number()];
    if (INDEXES.includes(type)) return [];
    section.at = offset;
    if (type === SLOT_IN_CODE) return [{ offset, symbol, slot: section.number() }];
    if (type === SLOT_IN_DATA) return [{ offset, symbol, slot: section.bytes.readUInt32LE(offset) }];
    if (!ADDRESSES.includes(type)) throw new Error(`relocations of type ${type} are not supported`);
    // The position within the symbol.
    reader.number();
    return [{ offset, symbol, slot: undefined }];
  });
  return all.flat().sort((a, b) => a.offset - b.offset);
}
