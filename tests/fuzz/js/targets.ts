// The fuzz targets for what is parsed in TypeScript. Each takes any bytes, and throws if a promise is broken.
import assert from "node:assert/strict";
import { deflateRawSync } from "node:zlib";
import { exampleOf, tidied } from "../../../wasm/js/blocks.js";
import { readCourse } from "../../../wasm/js/course/course.js";
import { PieceError } from "../../../wasm/js/course/piece.js";
import { Client, DownloadError } from "../../../wasm/js/download/client.js";
import { PINS_FILE, pinnedFiles } from "../../../wasm/js/download/pins.js";
import { openRepository } from "../../../wasm/js/download/repository.js";
import { versionsOf } from "../../../wasm/js/download/versions.js";
import { scanSteps } from "../../../wasm/js/scenario/credentials.js";
import { markdownReport } from "../../../wasm/js/scenario/export/markdown.js";
import { replayScript } from "../../../wasm/js/scenario/export/script.js";
import {
  decodeLink,
  encodeLink,
  LinkError,
  NotationError,
  parseScenario,
  printScenario,
  type Scenario,
  type Step,
} from "../../../wasm/js/scenario/index.js";
import { frame } from "../../../wasm/js/scenario/link.js";

/** The first byte says whether the rest is notation, or text in UTF-8 or UTF-16 that a scenario has to carry. */
export function scenario(data: Buffer): void {
  const [use, rest] = [(data[0] ?? 0) % 3, data.subarray(1)];
  // Only UTF-16 can spell half a surrogate pair.
  const text = rest.toString(use === 2 ? "utf16le" : "utf8");
  const given = use ? carrying(text, new Uint8Array(rest)) : unlessRefused(NotationError, () => parseScenario(text));
  if (given) assertSame(parseScenario(printScenario(given)), given);
  if (use) return;
  unlessRefused(NotationError, () => exampleOf([{ text: tidied(text) }]));
  if (!given) return;
  scanSteps(given.steps);
  replayScript(given);
  markdownReport({ scenario: given, link: undefined, version: "0", results: [], plan: undefined });
}

/** The first byte says at which layer of a link the rest enters, since no mutation gets past a checksum by luck. */
export function link(data: Buffer): void {
  const rest = data.subarray(1);
  const layers = [() => rest.toString(), () => frame(rest), () => frame(deflateRawSync(rest, { level: 0 }))];
  const fragment = layers[(data[0] ?? 0) % layers.length]?.() ?? "";
  const decoded = unlessRefused(LinkError, () => decodeLink(fragment));
  if (decoded) assertSame(decodeLink(encodeLink(decoded)), decoded);
}

/** The first byte says whether the rest is a lesson or the course's front page. */
export function course(data: Buffer): void {
  const name = (data[0] ?? 0) % 2 ? "course.md" : "1-a.md";
  const files = {
    "1-a.md": "# A\n",
    "1-a.scenario": "-- main.tf --\nlocals {}\n",
    [name]: data.subarray(1).toString(),
  };
  try {
    assert.ok(readCourse(files).lessons.length);
  } catch (error) {
    if (!(error instanceof PieceError && error.file in { ...files, "course.md": "" } && error.line >= 1)) throw error;
  }
}

/** A part of the address that gets the answer, and the question that leads there. Every other address is not found. */
const QUESTIONS: [string, (client: Client) => Promise<Iterable<string>>][] = [
  ["registry/docs", (client) => versionsOf(client, "a/b/c", "a/b")],
  ["v1/packages", (client) => versionsOf(client, "a/b/c", "a/b")],
  ["/commits/", (client) => pathsAt(client, "main")],
  ["structure=flat", (client) => pathsAt(client, "1.2.3")],
  ["/git/trees/", (client) => pathsAt(client, "1.2.3")],
];

/** The first byte says which host's answer the rest is, or that it is the file of pins. Nothing is really fetched. */
export async function host(data: Buffer): Promise<void> {
  const [question, answer] = [QUESTIONS[(data[0] ?? 0) % (QUESTIONS.length + 1)], data.subarray(1).toString()];
  const fetch = async (address: unknown) =>
    new Response(answer, { status: question && String(address).includes(question[0]) ? 200 : 404 });
  try {
    const names = question ? await question[1](new Client({ fetch })) : pinnedFiles({ [PINS_FILE]: answer });
    for (const name of names) assert.doesNotMatch(name, /^\/|(^|[/\\])\.\.([/\\]|$)/, "a name leads out of its folder");
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
  }
}

async function pathsAt(client: Client, ref: string): Promise<Iterable<string>> {
  return (await openRepository(client, "a/b", ref)).files.keys();
}

function unlessRefused<T>(refusal: typeof NotationError | typeof LinkError, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    // The notation's reader makes a refusal of whatever is thrown inside it. Only its own messages are sentences.
    if (error instanceof refusal && error.message.endsWith(".")) return undefined;
    throw error;
  }
}

/** A scenario with this text in every place that takes any. */
function carrying(text: string, bytes: Uint8Array): Scenario {
  const [path, name] = [text.replaceAll("\0", "") || "a", text.replaceAll("=", "") || "a"];
  const steps: Step[] = [
    { kind: "write", path, content: text },
    { kind: "write", path: "bytes", content: bytes },
    { kind: "mark", label: path },
    { kind: "remove", path },
    { kind: "input", name, value: text },
    { kind: "options", flags: text.split(",") },
    { kind: "run", args: ["console", text], digest: text },
    { kind: "run", args: text.split(" ") },
  ];
  return { steps, tab: text, file: text };
}

/** Line numbers may differ, and so may the spacing of the description, which is prose. */
function assertSame(actual: Scenario, expected: Scenario): void {
  const unplaced = <T extends { line?: number }>({ line: _, ...rest }: T) => rest;
  const gist = ({ description, steps, ...settings }: Scenario) => ({
    ...settings,
    description: description?.split(/\s+/),
    steps: steps.map((step) => unplaced(step.kind === "run" ? { ...step, claims: step.claims?.map(unplaced) } : step)),
  });
  assert.deepEqual(gist(actual), gist(expected));
}
