// Reads a WebAssembly module of the shape that Rust's linker and wasm-bindgen write.
import { Kind, Reader, Section, sectionsOf } from "./binary.mjs";
import { callsIn, Op } from "./code.mjs";

/**
 * @typedef {object} Func
 * @property {string} name Empty if it has none.
 * @property {number} type
 * @property {Buffer} body Empty for an import.
 * @property {number} offset Of the body in the code section.
 * @property {import("./code.mjs").Call[]} calls
 *
 * @typedef {ReturnType<typeof readModule>} Module
 */

const FUNCTION_NAMES = 1;

/** @param {Buffer} wasm */
export function readModule(wasm) {
  const sections = sectionsOf(wasm);
  /** @param {number | string} key An id, or the name of a custom section. */
  const content = (key) => sections.find(({ id, name }) => (name ?? id) === key)?.content;
  /**
   * @template T
   * @param {number} id
   * @param {(reader: Reader) => T} readItem
   */
  const items = (id, readItem) => {
    const reader = new Reader(content(id) ?? Buffer.of(0));
    return reader.list(() => readItem(reader));
  };

  const imports = items(Section.Import, readImport);
  const bodies = items(Section.Code, (reader) => ({ body: reader.sized(), end: reader.at }));
  const names = readNames(content("name"));
  const types = [...imports.map(({ type }) => type), ...items(Section.Function, (reader) => reader.number())];
  /** @type {Func[]} */
  const functions = types.map((type, index) => {
    const { body = Buffer.of(), end = 0 } = bodies[index - imports.length] ?? {};
    const calls = body.length ? callsIn(body) : [];
    return { name: names.get(index) ?? "", type, body, offset: end - body.length, calls };
  });
  const start = content(Section.Start);
  return {
    content,
    imports,
    functions,
    types: items(Section.Type, readType),
    tables: items(Section.Table, (reader) => ({ element: reader.byte(), ...readLimits(reader) })),
    globals: items(Section.Global, (reader) => readGlobalType(reader)),
    exports: items(Section.Export, (reader) => ({
      name: reader.string(),
      kind: reader.byte(),
      index: reader.number(),
    })),
    start: start && new Reader(start).number(),
    /** The function in each slot of the table that indirect calls use. */
    slots: new Map(items(Section.Element, readElements).flat()),
    segments: items(Section.Data, readSegment),
  };
}

/** @param {Reader} reader */
function readImport(reader) {
  const names = reader.span(() => [reader.string(), reader.string()]);
  if (reader.byte() !== Kind.Function) throw new Error("the module imports something other than a function");
  return { names, type: reader.number() };
}

/** @param {Reader} reader */
function readType(reader) {
  let arity = 0;
  const bytes = reader.span(() => {
    reader.byte();
    arity = reader.sized().length;
    reader.sized();
  });
  return { bytes, arity };
}

/** @param {Reader} reader */
function readLimits(reader) {
  const [hasMaximum, size] = [reader.byte(), reader.number()];
  return { size, maximum: hasMaximum ? reader.number() : undefined };
}

/** @param {Reader} reader */
function readGlobalType(reader) {
  const type = Buffer.of(reader.byte(), reader.byte());
  readConstant(reader);
  return type;
}

/** @param {Reader} reader */
function readConstant(reader) {
  const [op, value, end] = [reader.byte(), reader.number(), reader.byte()];
  if (op !== Op.I32Const || end !== Op.End) throw new Error("the module computes what should be a constant");
  return value;
}

/**
 * @param {Reader} reader
 * @returns {[slot: number, func: number][]}
 */
function readElements(reader) {
  if (reader.byte() !== 0) throw new Error("the module fills a table other than its first");
  const first = readConstant(reader);
  return reader.list((index) => [first + index, reader.number()]);
}

/** @param {Reader} reader */
function readSegment(reader) {
  if (reader.byte() !== 0) throw new Error("the module has data with no address");
  const [address, bytes] = [readConstant(reader), reader.sized()];
  return { address, bytes, offset: reader.at - bytes.length };
}

/** @param {Buffer} [section] */
function readNames(section = Buffer.of()) {
  for (const outer = new Reader(section); !outer.isDone; ) {
    const [id, reader] = [outer.byte(), new Reader(outer.sized())];
    if (id === FUNCTION_NAMES) return new Map(reader.list(() => [reader.number(), reader.string()]));
  }
  return new Map();
}
