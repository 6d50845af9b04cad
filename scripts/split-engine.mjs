// Cuts the engine in two for the site, so that the first plan waits only for the functions that it runs.
//
// The first part is the engine with every other function made to crash. The rest holds what that lacks, and
// `web/engine/parts.ts` puts the two together to the very bytes of the whole. docs/internals/architecture.md has the reasons.
import { gzipSync } from "node:zlib";
import { imported } from "./bundle.mjs";
import { CRASHING_BODY, layoutOf, marking, withBodies } from "./wasm-binary.mjs";

/** Near the far end of the stack, which comes first in memory and grows downwards. */
const MARKS_AT = 1024;
/** A body this short costs as much to put back as to keep. */
const SHORT_BODY = 48;

/**
 * @param {Uint8Array} whole
 * @returns {Promise<import("./bundle.mjs").Built>}
 */
export async function splitEngine(whole) {
  // Each function is made to set a byte of memory when it is entered. A first visit then shows which ones it runs.
  const marked = withBodies(whole, (body, index) => marking(body, MARKS_AT + index));
  /** @type {typeof import("./first-visit.js")} */
  const { firstVisit } = await imported("scripts/first-visit.ts");
  const marks = new Uint8Array((await firstVisit(await WebAssembly.compile(marked))).buffer, MARKS_AT);
  const { first, rest } = cut(whole, (index) => marks[index] === 1);
  return [
    ["engine.wasm", first],
    // Compressed here, because few hosts compress a type that they do not know.
    ["engine-rest.bin", gzipSync(rest, { level: 9 })],
  ];
}

/**
 * @param {Uint8Array} whole
 * @param {(index: number) => boolean} isNeeded
 */
export function cut(whole, isNeeded) {
  const first = withBodies(whole, (body, index) =>
    isNeeded(index) || body.length <= SHORT_BODY ? body : CRASHING_BODY,
  );
  const [from, to] = [layoutOf(first), layoutOf(whole)];
  /** @type {number[]} */
  const runs = [];
  /** @type {Uint8Array[]} */
  const added = [];
  let [done, addedEnd] = [0, first.length];
  /** Takes the whole as far as `end`: from `offset` of the first part if that has the same bytes. */
  const take = (/** @type {number} */ end, offset = first.length) => {
    const run = whole.subarray(done, end);
    const isShared = first.subarray(offset, offset + run.length).equals(run);
    const start = isShared ? offset : addedEnd;
    if (!isShared) addedEnd += run.length;
    if (!isShared) added.push(run);
    const [lastStart = 0, lastLength = 0] = runs.slice(-2);
    // Runs that touch are merged, unless that would span the end of the first part and the start of the added bytes.
    const follows = runs.length > 0 && lastStart + lastLength === start && start !== first.length;
    if (follows) runs[runs.length - 1] = lastLength + run.length;
    else runs.push(start, run.length);
    done = end;
  };
  take(to.code.start, 0);
  take(to.bodies[0]?.start ?? to.code.end);
  for (const [index, { end }] of to.bodies.entries()) take(end, from.bodies[index]?.start);
  take(to.names.start, from.code.end);
  take(whole.length);
  const table = Buffer.alloc(4 + 4 * runs.length);
  for (const [i, word] of [runs.length / 2, ...runs].entries()) table.writeUInt32LE(word, 4 * i);
  return { first, rest: Buffer.concat([table, ...added]) };
}
