// Puts the engine together from the two parts that the site serves. `scripts/split-engine.mjs` cuts them.
//
// The rest is a count, that many pairs of an offset and a length, and then bytes. Each pair names a run of the first
// part followed by those bytes, and the runs in order are the whole. Numbers are 32 bits, little-endian.

/** Gives the exact bytes of the engine before it was cut. `rest` must be decompressed already. */
export function joinParts(first: Uint8Array, rest: Uint8Array): Uint8Array<ArrayBuffer> {
  const view = new DataView(rest.buffer, rest.byteOffset);
  const word = (at: number) => view.getUint32(4 * at, true);
  const added = rest.subarray(4 + 8 * word(0));
  const runs = Array.from({ length: word(0) }, (_, i) => {
    const [offset, length] = [word(1 + 2 * i), word(2 + 2 * i)];
    return (offset < first.length ? first.subarray(offset) : added.subarray(offset - first.length)).subarray(0, length);
  });
  const whole = new Uint8Array(runs.reduce((sum, run) => sum + run.length, 0));
  let at = 0;
  for (const run of runs) {
    whole.set(run, at);
    at += run.length;
  }
  return whole;
}
