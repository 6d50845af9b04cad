import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import {
  asWritten,
  NotationError,
  parseScenario,
  play,
  printScenario,
  scenarioOfFiles,
} from "../../wasm/js/scenario/index.js";
import { findCases, readCase } from "../conformance/lib/case.mjs";

test("every conformance case reads as the conformance runner reads it", () => {
  const cases = findCases([fileURLToPath(new URL("../conformance/cases", import.meta.url))]);
  let compared = 0;
  for (const path of cases) {
    const text = readFileSync(path, "utf8");
    if (/^\$ vendor /m.test(text)) continue;
    const read: unknown[] = [];
    let edits: Record<string, unknown> = {};
    let dialect: string | undefined;
    for (const step of parseScenario(text).steps) {
      if (step.kind === "dialect") dialect = step.dialect;
      if ("path" in step) edits[step.path] = step.kind === "write" ? step.content : null;
      if (step.kind !== "run") continue;
      read.push({ args: step.args, dialect, edits });
      edits = {};
    }
    assert.deepEqual(
      read,
      readCase(path).map(({ args, dialect, edits }) => ({ args, dialect, edits })),
      path,
    );
    compared += 1;
  }
  assert.ok(compared > 100);
});

test("each file is written in the plainest form that keeps it", () => {
  const forms: [string | Uint8Array, string][] = [
    ["a\n", "-- f --\na\n"],
    ["a", "-- f (no-eol) --\na\n"],
    ["", "-- f (no-eol) --\n"],
    ["\uFEFFa\r\nb\r\n", "-- f (crlf, bom) --\na\nb\n"],
    ["$ a\\\r\n-- b --\n\n", "-- f (escaped) --\n\\$ a\\\\\\r\n\\-- b --\\n\\n\n"],
    [Uint8Array.of(0xff, 0), "-- f (base64) --\n/wA=\n"],
  ];
  for (const [content, text] of forms) {
    assert.equal(printScenario(scenarioOfFiles({ f: content })), text);
    for (const ends of [text, text.replaceAll("\n", "\r\n")]) {
      assert.deepEqual(asWritten(parseScenario(ends)).files.get("f"), content);
    }
  }
});

test("an error names its line", () => {
  const errors: [string, number, RegExp][] = [
    ["about\n-- a b.tf --\n", 2, /double quotes/],
    ["-- a (gzip) --\n", 1, /`gzip` is not a form/],
    ["-- a (base64) --\n%\n", 1, /not base64/],
    ["-- a (escaped) --\n\\q\n", 1, /must start/],
    ['-- "" --\n', 1, /cannot be empty/],
    ["-- a --\n\n$ ls\n", 3, /`\$ ls` is not a step/],
    ["$ plan '-var=a\n", 1, /never closed/],
    ["$ clock noon\n", 1, /Write a time/],
    ["$ seed 1.5\n", 1, /\$ seed 42/],
    ["$ dialect pulumi\n", 1, /`pulumi` is not a dialect/],
    ["$ says hello\n", 1, /must follow a command/],
  ];
  for (const [text, line, reason] of errors) {
    assert.throws(
      () => parseScenario(text),
      (error) => error instanceof NotationError && error.line === line && reason.test(error.reason),
      text,
    );
  }
});

test("a command gets what the steps before it wrote and set", async () => {
  const text = `$ seed 3\n$ clock 2030-01-01T00:00:00Z\n-- a --\n1\n$ env TF_WORKSPACE=w\n$ input n=x=y\n$ apply
$ rm a\n$ input n\n-- cloud --\n{}\n$ step 'cloud edit'\n$ clock 2031-01-01T00:00:00Z\n$ plan -destroy`;
  const asked: unknown[] = [];
  const run = async (request: unknown) => ({ wrote: { state: `${asked.push(request)}` } });
  const { turns, end } = await play({ run }, parseScenario(text));
  const [env, seed] = [{ TF_WORKSPACE: "w" }, 3];
  assert.deepEqual(asked, [
    { files: { a: "1\n" }, args: ["apply"], env: { ...env, TF_VAR_n: "x=y" }, now: "2030-01-01T00:00:00Z", seed },
    { files: { state: "1", cloud: "{}\n" }, args: ["plan", "-destroy"], env, now: "2031-01-01T00:00:00Z", seed },
  ]);
  const outline = turns.map(({ step, before, after }) => `${step.kind} ${before.files.size} ${after.files.size}`);
  assert.deepEqual(outline, ["run 1 2", "mark 1 2", "clock 2 2", "run 2 2"]);
  assert.deepEqual(end.options, ["-destroy"]);
});
