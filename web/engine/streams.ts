// Rearranges the bytes of a wasm file so that they compress about a tenth better, and puts them back.
//
// The operands of the commonest instructions move to streams of their own, since code that differs only in its locals or
// its constants then repeats. The result is the length of each stream in 32 bits, and the streams in the order of `Stream`.
//
// Invariant: it parses nothing. A byte that only looks like an instruction is moved and put back like any other.

const Stream = { Code: 0, Locals: 1, Constants: 2, Branches: 3, Offsets: 4, Rest: 5 } as const;
const STREAMS = Object.keys(Stream).length;
const HEADER_BYTES = 4 * STREAMS;

/** By opcode: the stream of the number that follows. */
const OPERAND = new Uint8Array(256)
  .fill(Stream.Branches, 0x0c, 0x0e)
  .fill(Stream.Locals, 0x20, 0x23)
  .fill(Stream.Constants, 0x41, 0x43);
/** Loads and stores first have an alignment, which stays with the opcode. */
const HAS_ALIGNMENT = new Uint8Array(256);
for (const opcode of [0x28, 0x29, 0x2d, 0x2f, 0x36, 0x37, 0x3a, 0x3b]) {
  OPERAND[opcode] = Stream.Offsets;
  HAS_ALIGNMENT[opcode] = 1;
}

/** For the build. What follows `codeEnd` is data, and stays in one piece. */
export function separate(wasm: Uint8Array, codeEnd: number): Uint8Array {
  const streams: number[][] = Object.values(Stream).map(() => []);
  let at = 0;
  eachByte(
    wasm.length,
    () => at < codeEnd,
    (stream) => {
      const byte = wasm[at++] ?? 0;
      streams[stream]?.push(byte);
      return byte;
    },
  );
  const header = new DataView(new ArrayBuffer(HEADER_BYTES));
  for (const [stream, { length }] of streams.entries()) header.setUint32(4 * stream, length, true);
  return Uint8Array.from([...new Uint8Array(header.buffer)].concat(...streams));
}

/** Gives the exact bytes that `separate` was given. */
export function interleave(separated: Uint8Array): Uint8Array<ArrayBuffer> {
  const header = new DataView(separated.buffer, separated.byteOffset);
  const next = new Uint32Array(STREAMS).fill(HEADER_BYTES);
  for (let stream = 1; stream < next.length; stream++) {
    next[stream] = (next[stream - 1] ?? 0) + header.getUint32(4 * (stream - 1), true);
  }
  const codeEnd = next[Stream.Locals] ?? 0;
  const wasm = new Uint8Array(separated.length - HEADER_BYTES);
  let at = 0;
  eachByte(
    wasm.length,
    () => (next[Stream.Code] ?? 0) < codeEnd,
    (stream) => {
      const position = next[stream] ?? 0;
      next[stream] = position + 1;
      return (wasm[at++] = separated[position] ?? 0);
    },
  );
  return wasm;
}

/** Calls `move` for each byte of the file in order, with the stream that it belongs to. `move` gives that byte. */
function eachByte(length: number, isInCode: () => boolean, move: (stream: number) => number): void {
  let left = length;
  while (left > 0 && isInCode()) {
    const opcode = move(Stream.Code);
    left--;
    if (HAS_ALIGNMENT[opcode] && left > 0) {
      move(Stream.Code);
      left--;
    }
    const stream = OPERAND[opcode] ?? Stream.Code;
    // The last byte of a number is below 128.
    for (let goesOn = stream !== Stream.Code; goesOn && left > 0; left--) goesOn = move(stream) >= 0x80;
  }
  for (; left > 0; left--) move(Stream.Rest);
}
