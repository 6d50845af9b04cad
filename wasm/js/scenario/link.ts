// A scenario as the fragment of an address: `#s1.` or `#s2.`, then a header and the deflated notation, in base 62.
//
// The header is the length of the rest in 3 bytes, a byte that checks those, and the CRC-32 of the rest. With it a
// link that was cut off is told from one that was changed, and whatever a chat tool added at the end is ignored.
//
// Invariants: every later release reads versions 1 and 2. A link that `encodeLink` gives, `decodeLink` accepts.
import { deflateSync, Inflate } from "fflate";
import { BLOCK_BYTES, BLOCK_DIGITS, digitsFor, fromBase62, toBase62 } from "./base62.js";
import { crc32 } from "./checksum.js";
import { DICTIONARY } from "./dictionary.js";
import { isLinkFragment, withPlainStart } from "./fragment.js";
import { parseScenario } from "./parse.js";
import { printScenario } from "./print.js";
import { isTurn, type Scenario, wordsOf } from "./scenario.js";

/** Why a link cannot be made or read. Branch on this, not on the message. */
export type LinkProblem = "cut-off" | "damaged" | "oversized" | "newer";

/** Its message is for the user. */
export class LinkError extends Error {
  readonly problem: LinkProblem;

  constructor(problem: LinkProblem, message: string) {
    super(message);
    this.name = "LinkError";
    this.problem = problem;
  }
}

/** Version 2 differs only in the lines that its notation can have. */
const LATEST_VERSION = 2;
/** Chromium opens no address over 2 MiB. */
const MAX_DIGITS = 2_000_000;
const MAX_NOTATION_BYTES = 32 << 20;
/** Reading costs far more for these than for a byte of a file. */
const MAX_LINES_AND_ESCAPES = 2_000_000;
const MAX_STEP_BYTES = 2 << 20;
/** Less than a workspace holds: more could not fit in an address anyway. */
const MAX_FILES = 5000;
const MAX_FILES_LENGTH = 16 << 20;
const MAX_TURNS = 1000;
const MAX_SETTINGS = 1000;
/** The timeline lists every file and variable at every step. */
const MAX_REMEMBERED = 501 * (MAX_TURNS + 1);
/** Deflate expands at most 1,032 times, so the limit is never passed by more than about 4 MB. */
const INFLATED_AT_ONCE = 4096;

const dictionary = new TextEncoder().encode(DICTIONARY);

/** The fragment, with its `#`, to put after the page's address. Throws an `oversized` `LinkError`. */
export function encodeLink(scenario: Scenario): string {
  checkSize(scenario);
  const notation = new TextEncoder().encode(printScenario(scenario));
  checkNotation(notation);
  const packed = deflateSync(notation, { level: 9, dictionary });
  if (digitsFor(packed.length) > MAX_DIGITS) throw oversized("2,000,000 characters");
  return frame(packed, versionFor(scenario));
}

/** Takes a whole address or its fragment. Throws only `LinkError`. */
export function decodeLink(link: string): Scenario {
  const notation = inflate(unframe(withPlainStart(link.slice(Math.max(0, link.indexOf("#"))))));
  checkNotation(notation);
  let scenario: Scenario;
  try {
    scenario = parseScenario(new TextDecoder("utf-8", { fatal: true }).decode(notation));
  } catch {
    throw damaged();
  }
  checkSize(scenario);
  for (const step of scenario.steps) delete step.line;
  return scenario;
}

/** The oldest version that can hold the scenario. A release that lacks one of its lines then says so, not "damaged". */
function versionFor({ steps, typed, why, selection }: Scenario): number {
  return typed || why !== undefined || selection || steps.some(({ kind }) => kind === "dialect") ? 2 : 1;
}

/** Puts the version and the header before deflated bytes. */
export function frame(packed: Uint8Array, version = 1): string {
  const header = new Uint8Array(BLOCK_BYTES);
  const view = new DataView(header.buffer);
  view.setUint32(0, packed.length << 8);
  view.setUint8(3, crc32(header.subarray(0, 3)));
  view.setUint32(4, crc32(packed));
  return `#s${version}.${toBase62(header)}${toBase62(packed)}`;
}

function unframe(fragment: string): Uint8Array {
  if (!isLinkFragment(fragment)) throw new LinkError("damaged", "This is not a Planpad link.");
  const dot = fragment.indexOf(".");
  const version = Number(fragment.slice(2, dot < 0 ? undefined : dot));
  if (version > LATEST_VERSION) {
    throw new LinkError("newer", "This link was made by a newer version of Planpad. Reload the page to update it.");
  }
  if (dot < 0) throw cutOff("Almost all of it is missing");
  if (version < 1) throw damaged();
  if (fragment.length > MAX_DIGITS * 1.04) throw oversized("2,000,000 characters");

  // Mail breaks long lines, and a tool that shortens an address ends it with dots.
  const text = fragment.slice(dot + 1).replace(/\s|%(20|0A|0D)/gi, "");
  const digits = /^[\da-z]*/i.exec(text)?.[0] ?? "";
  // More digits after a stray character mean that the link was changed, not cut off.
  const goesOn = /[\da-z]/i.test(text.slice(digits.length).replace(/%[\da-f]{2}/gi, ""));
  if (digits.length < BLOCK_DIGITS) throw goesOn ? damaged() : cutOff("Almost all of it is missing");
  const header = fromBase62(digits, BLOCK_BYTES);
  if (!header || header[3] !== (crc32(header.subarray(0, 3)) & 0xff)) throw damaged();

  const view = new DataView(header.buffer);
  const length = view.getUint32(0) >>> 8;
  if (digitsFor(length) > MAX_DIGITS) throw oversized("2,000,000 characters");
  const missing = BLOCK_DIGITS + digitsFor(length) - digits.length;
  if (missing > 0 && !goesOn) {
    throw cutOff(missing === 1 ? "1 character is missing" : `${missing.toLocaleString("en")} characters are missing`);
  }
  const packed = fromBase62(digits.slice(BLOCK_DIGITS), length);
  if (!packed || crc32(packed) !== view.getUint32(4)) throw damaged();
  return packed;
}

function inflate(packed: Uint8Array): Uint8Array {
  const chunks: Uint8Array[] = [];
  let length = 0;
  const stream = new Inflate({ dictionary }, (chunk) => {
    chunks.push(chunk);
    length += chunk.length;
  });
  for (let at = 0; at < packed.length; at += INFLATED_AT_ONCE) {
    const end = at + INFLATED_AT_ONCE;
    try {
      stream.push(packed.subarray(at, end), end >= packed.length);
    } catch {
      throw damaged();
    }
    if (length > MAX_NOTATION_BYTES) throw oversized("32 MB of text");
  }
  const whole = new Uint8Array(length);
  let filled = 0;
  for (const chunk of chunks) {
    whole.set(chunk, filled);
    filled += chunk.length;
  }
  return whole;
}

/** Bounds the time and memory that reading it takes. A link of 50 kB can inflate to millions of steps. */
function checkNotation(notation: Uint8Array): void {
  if (notation.length > MAX_NOTATION_BYTES) throw oversized("32 MB of text");
  const [newline, backslash, dollar, dash, space] = new TextEncoder().encode("\n\\$- ");
  const startsStep = (at: number) =>
    (notation[at] === dollar && notation[at + 1] === space) ||
    (notation[at] === dash && notation[at + 1] === dash && notation[at + 2] === space);
  // A byte order mark can hide a step at the very start, so that line always counts.
  let [pieces, stepBytes, inStep] = [0, 0, true];
  for (let at = 0; at < notation.length; at++) {
    const byte = notation[at];
    if (inStep && ++stepBytes > MAX_STEP_BYTES) throw oversized("2 MB of paths, commands and settings");
    if (byte !== newline && byte !== backslash) continue;
    if (++pieces > MAX_LINES_AND_ESCAPES) throw oversized("2,000,000 lines and backslashes");
    if (byte === newline) inStep = startsStep(at + 1);
  }
}

function checkSize({ steps }: Scenario): void {
  const lengths = new Map<string, number>();
  const variables = new Set<string>();
  let [total, turns, remembered] = [0, 0, 0];
  const checkMoment = () => {
    if (lengths.size > MAX_FILES || total > MAX_FILES_LENGTH) throw oversized("5,000 files and 16 MB at one time");
    remembered += lengths.size + variables.size;
  };
  for (const step of steps) {
    if (step.kind === "write" || step.kind === "remove") {
      total += (step.kind === "write" ? step.content.length : 0) - (lengths.get(step.path) ?? 0);
      if (step.kind === "write") lengths.set(step.path, step.content.length);
      else lengths.delete(step.path);
    } else if (step.kind === "env" || step.kind === "input") {
      variables.add(step.name);
    } else if (isTurn(step)) {
      turns += 1;
      checkMoment();
    }
    if (Math.max(variables.size, wordsOf(step).length) > MAX_SETTINGS) throw oversized("1,000 variables or flags");
  }
  checkMoment();
  if (turns > MAX_TURNS || remembered > MAX_REMEMBERED) throw oversized("1,000 steps, and fewer with over 500 files");
}

function cutOff(missing: string): LinkError {
  return new LinkError("cut-off", `This link is cut off. ${missing}: copy all of it, or ask for it again.`);
}

function damaged(): LinkError {
  return new LinkError("damaged", "This link is damaged: some of its characters have changed. Ask for it again.");
}

function oversized(limit: string): LinkError {
  return new LinkError("oversized", `This link is too large. A link holds at most ${limit}.`);
}
