// Finds and renumbers the functions that a function's body names.
//
// Invariant: an instruction that is not listed here fails the build, so a body is never misread.
import { joined, number, Reader } from "./binary.mjs";

/** The instructions that the build reads or writes. */
export const Op = {
  If: 0x04,
  End: 0x0b,
  BranchTable: 0x0e,
  Call: 0x10,
  CallIndirect: 0x11,
  ReturnCall: 0x12,
  TypedSelect: 0x1c,
  LocalGet: 0x20,
  TableGet: 0x25,
  I32Const: 0x41,
  F32Const: 0x43,
  F64Const: 0x44,
  RefIsNull: 0xd1,
  RefFunc: 0xd2,
  Extended: 0xfc,
};

/** For runs of opcodes: the first, the last, and how many numbers follow each. */
const RUNS = [
  [0x00, 0x01, 0],
  [0x02, 0x04, 1],
  [0x05, 0x05, 0],
  [0x0b, 0x0b, 0],
  [0x0c, 0x0d, 1],
  [0x0f, 0x0f, 0],
  [0x11, 0x11, 2],
  [0x13, 0x13, 2],
  [0x1a, 0x1b, 0],
  [0x20, 0x26, 1],
  [0x28, 0x3e, 2],
  [0x3f, 0x42, 1],
  [0x45, 0xc4, 0],
  [0xd0, 0xd0, 1],
  [0xd1, 0xd1, 0],
];
const OPERANDS = Array.from(
  { length: 256 },
  (_, op) => RUNS.find(([first = 0, last = 0]) => first <= op && op <= last)?.[2],
);
/** The same after `Op.Extended`. Those that name a segment are left out, because each part has its own segments. */
const EXTENDED_OPERANDS = [0, 0, 0, 0, 0, 0, 0, 0, undefined, undefined, 2, 1, undefined, undefined, 2, 1, 1, 1];

/** @typedef {{ start: number, end: number, callee: number }} Call Where in the body the callee's number lies. */

/**
 * @param {Buffer} body
 * @returns {Call[]}
 */
export function callsIn(body) {
  const reader = new Reader(body);
  const calls = [];
  // Each group of locals is a count and a type.
  reader.list(() => [reader.number(), reader.byte()]);
  while (!reader.isDone) {
    const op = reader.byte();
    if (op === Op.Call || op === Op.ReturnCall)
      calls.push({ start: reader.at, callee: reader.number(), end: reader.at });
    else skipOperands(op, reader);
  }
  return calls;
}

/**
 * @param {Buffer} body
 * @param {Call[]} calls
 * @param {(callee: number) => number} renumber
 */
export function renumbered(body, calls, renumber) {
  const pieces = [];
  let done = 0;
  for (const { start, end, callee } of calls) {
    pieces.push(body.subarray(done, start), number(renumber(callee)));
    done = end;
  }
  return joined([...pieces, body.subarray(done)]);
}

/**
 * @param {number} op
 * @param {Reader} reader
 */
function skipOperands(op, reader) {
  let count = OPERANDS[op];
  if (op === Op.F32Const || op === Op.F64Const) {
    reader.at += op === Op.F32Const ? 4 : 8;
    return;
  }
  if (op === Op.BranchTable) count = reader.number() + 1;
  if (op === Op.TypedSelect) count = reader.number();
  if (op === Op.Extended) count = EXTENDED_OPERANDS[reader.number()];
  if (count === undefined) throw new Error(`the instruction 0x${op.toString(16)} is not supported`);
  for (; count > 0; count--) reader.number();
}
