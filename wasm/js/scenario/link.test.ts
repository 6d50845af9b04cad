import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { test } from "node:test";
import { deflateRawSync } from "node:zlib";
import fc from "fast-check";
import { marked } from "marked";
import { DICTIONARY } from "./dictionary.js";
import {
  decodeLink,
  encodeLink,
  LinkError,
  NotationError,
  parseScenario,
  type Scenario,
  scenarioOfFiles,
} from "./index.js";
import { frame } from "./link.js";

const AWKWARD = [
  "\n",
  "\r",
  "\r\n",
  "$ ",
  "$ apply",
  "-- ",
  " --",
  "\\",
  "\\n",
  '"',
  "'",
  " ",
  "\t",
  "\uFEFF",
  "\u2028",
];
const unit = fc.oneof(
  fc.constantFrom(...AWKWARD, "\uD800", "\0", "\u0085", "\u00A0", " (crlf)", "console", "__proto__", "../", "a", "="),
  fc.string({ unit: "binary", maxLength: 2 }),
  fc.constantFrom(...DICTIONARY.split(/(?<=\n)/)),
);
const text = fc.string({ unit, maxLength: 30 });
const word = fc.string({ unit, maxLength: 4 });
const path = word.filter((text) => text !== "" && !text.includes("\0"));
const record = <T>(shape: { [K in keyof T]: fc.Arbitrary<T[K]> }) => fc.record(shape, { noNullPrototype: true });
const write = record({ kind: fc.constant("write"), path, content: fc.oneof(text, fc.uint8Array({ maxLength: 200 })) });
const step = fc.oneof(
  write,
  record({ kind: fc.constant("remove"), path }),
  record({ kind: fc.constant("run"), args: fc.array(fc.oneof(word, fc.constantFrom("console", "plan", "rm"))) }),
  record({ kind: fc.constant("options"), flags: fc.array(word) }),
  record({ kind: fc.constant("mark"), label: path }),
  record({
    kind: fc.constantFrom("env", "input"),
    name: path.filter((name) => !name.includes("=")),
    value: fc.option(text),
  }),
);

const STORY = parseScenario('-- main.tf --\nresource "random_pet" "a" {\n  length = 5\n}\n$ apply\n$ tab State\n');
const LINK = encodeLink(STORY);

function problemOf(link: string): string | undefined {
  try {
    decodeLink(link);
    return undefined;
  } catch (error) {
    if (error instanceof LinkError) return error.problem;
    throw error;
  }
}

test("any files come through a link byte for byte", () => {
  const survives = (steps: unknown[]) => assert.deepEqual(decodeLink(encodeLink({ steps } as Scenario)), { steps });
  fc.assert(fc.property(fc.array(write), survives), { numRuns: 1000 });
  survives(scenarioOfFiles({ big: new Uint8Array(randomBytes(300_000)), long: "ab".repeat(2 << 20) }).steps);
});

test("any steps and settings come through a link, which is only letters and digits", () => {
  const scenario = record({ steps: fc.array(step), seed: fc.maxSafeInteger(), tab: word, file: path });
  const survives = (scenario: unknown) => {
    const link = encodeLink(scenario as Scenario);
    assert.match(link, /^#s1\.[\da-z]+$/i);
    assert.deepEqual(decodeLink(link), scenario);
  };
  fc.assert(fc.property(scenario, survives), { numRuns: 1000 });
});

test("a claim keeps a carriage return in its middle", () => {
  const [run] = decodeLink(encodeLink(parseScenario("$ plan\n$ says a\rb"))).steps;
  assert.equal(run?.kind === "run" && run.claims?.[0]?.text, "a\rb");
});

test("a seed of -0 is the seed 0", () => {
  assert.equal(parseScenario("$ seed -0").seed, 0);
});

test("garbage gets one of our errors, also behind a true checksum", () => {
  const dictionary = Buffer.from(DICTIONARY);
  const packed = deflateRawSync(DICTIONARY.slice(0, 3000).toUpperCase(), { dictionary });
  const mutated = fc.array(fc.tuple(fc.nat(packed.length - 1), fc.nat(255)), { maxLength: 4 }).map((changes) => {
    const bytes = Uint8Array.from(packed);
    for (const [at, byte] of changes) bytes[at] = byte;
    return bytes;
  });
  const garbage = fc.oneof(
    text,
    fc.stringMatching(/^#s1\.[0-9a-zA-Z%.]{0,60}$/),
    fc.uint8Array({ maxLength: 300 }).map(frame),
    mutated.map(frame),
    text.map((notation) => frame(deflateRawSync(notation))),
  );
  fc.assert(
    fc.property(garbage, (link) => void problemOf(link)),
    { numRuns: 5000 },
  );
  const parses = (notation: string) => {
    try {
      parseScenario(notation);
    } catch (error) {
      assert.ok(error instanceof NotationError && error.line >= 1);
    }
  };
  fc.assert(fc.property(text, parses), { numRuns: 2000 });
});

test("a link that is cut anywhere is called cut off", () => {
  for (let length = 2; length < LINK.length; length++) {
    for (const ending of ["", "...", "%E2%80%A6"]) {
      if (length > 2 || !ending) assert.equal(problemOf(LINK.slice(0, length) + (length > 3 ? ending : "")), "cut-off");
    }
  }
});

test("a link with any one character changed is called damaged", () => {
  for (let at = "#s1.".length; at < LINK.length - 1; at++) {
    for (const other of [LINK[at] === "x" ? "y" : "x", "*"]) {
      assert.equal(problemOf(LINK.slice(0, at) + other + LINK.slice(at + 1)), "damaged", `${other} at ${at}`);
    }
  }
});

test("a later version is called newer, whatever follows it", () => {
  for (const link of ["#s3.anything at all", "#s10.", "#s3"]) assert.equal(problemOf(link), "newer");
});

test("a link that is too long, or inflates to too much, is refused", () => {
  assert.equal(problemOf(frame(deflateRawSync(Buffer.alloc(40 << 20, "a"), { level: 1 }))), "oversized");
  assert.equal(problemOf(frame(deflateRawSync("$ apply\n".repeat(1001)))), "oversized");
  assert.equal(problemOf(frame(deflateRawSync(`-- a --\n${"a".repeat(17 << 20)}`))), "oversized");
  const manyFiles = Array.from({ length: 5000 }, (_, i) => `-- ${i} --\n`).join("");
  assert.equal(problemOf(frame(deflateRawSync(manyFiles + "$ apply\n".repeat(200)))), "oversized");
  assert.equal(problemOf(LINK + "a".repeat(3_000_000)), "oversized");
  assert.throws(() => encodeLink(scenarioOfFiles({ noise: randomBytes(1_600_000) })), { problem: "oversized" });
});

test("a short link that inflates to millions of steps, words, lines or escapes is refused unread", () => {
  // Reading would end at the last line, and call the link damaged.
  const linkOf = (start: string, piece: string) =>
    frame(deflateRawSync(`${start}${piece.repeat(2_100_000)}\n$ nonsense`));
  const floods = [
    ["", "$ rm a\n"],
    ["", "-- a --\n"],
    ["\uFEFF$ plan", " a"],
    ["a\n-- a (", "bom,"],
    ["-- a (crlf) --", "\n"],
    ["-- a (escaped) --\n", "\\n"],
  ] as const;
  for (const [start, piece] of floods) assert.equal(problemOf(linkOf(start, piece)), "oversized", piece);
  assert.equal(problemOf(linkOf("-- a --\n", "ab")), "damaged");
  assert.throws(() => encodeLink(scenarioOfFiles({ a: "a\n".repeat(2_100_000) })), { problem: "oversized" });
});

test("a link survives Markdown, punctuation after it, and a line break", () => {
  const url = `https://example.org/planpad/${LINK}`;
  for (const around of [`See ${url}.`, `(${url})`, `_${url}_`, `**${url}**?`, `[it](${url})`]) {
    assert.equal(/href="([^"]*)"/.exec(marked.parse(around, { async: false }))?.[1], url);
  }
  for (const mangled of [`${url}).`, `${url}%29`, `${url}and`, `${url.slice(0, 50)}%0D%0A${url.slice(50)}`]) {
    assert.deepEqual(decodeLink(mangled), decodeLink(LINK));
  }
});

test("the dictionary of version 1 never changes", () => {
  assert.equal(
    createHash("sha256").update(DICTIONARY).digest("hex"),
    "d397429b62c62428d4d6d00028985787a209eb9a3ddacb20933564abefd332d6",
  );
});
