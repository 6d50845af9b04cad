// The short form of the differential run, and the shrinking of what disagrees.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { load } from "../../wasm/lib/index.js";
import { plain } from "../conformance/lib/check.mjs";
import { textOf } from "./expression-grammar.mjs";
import * as expressions from "./expressions.mjs";
import { recorded, shortExpressions, shortStories } from "./short-form.mjs";
import * as stories from "./stories.mjs";

const engine = await load();
const STALE = "the generator has changed: run `npm run differential -- --record`";

test("seeded expressions give OpenTofu's recorded answers", async () => {
  const generated = shortExpressions();
  const record = JSON.parse(readFileSync(recorded("expressions.json"), "utf8"));
  assert.deepEqual(
    generated.map(textOf),
    record.map(([text]) => text),
    STALE,
  );
  const got = plain(await expressions.answers(engine, generated));
  assert.deepEqual(
    record.filter(([, expected], i) => !expected.crashed && !expressions.agree(expected, got[i])),
    [],
  );
});

for (const { path, text } of shortStories()) {
  test(`seeded ${basename(path)} gives OpenTofu's recorded answers`, async () => {
    assert.equal(text, readFileSync(path, "utf8"), STALE);
    assert.deepEqual(await stories.problemsOf(engine, path), []);
  });
}

test("an expression that disagrees shrinks to the faulty call", async () => {
  const faulty = {
    run: ({ files, args }) =>
      engine.run({ files: { "main.tf": files["main.tf"].replaceAll("length(", "1 + length(") }, args }),
  };
  const found = await expressions.disagreements(engine, faulty, shortExpressions());
  const smallest = await expressions.shrink(engine, faulty, found);
  assert.ok(found.some(({ marked }) => textOf(marked).length > 30));
  assert.match(smallest[0].text, /^length\(\S*\)$/);
  assert.deepEqual(
    smallest.filter(({ text }) => !text.includes("length(")),
    [],
  );
});

test("a story that disagrees shrinks to the block and step that matter", async () => {
  const { text } = shortStories().find((story) => story.text.includes('resource "null_resource"'));
  const smallest = await stories.shrink(text, async (cut) => /resource "null_resource".*\$ /s.test(cut));
  assert.deepEqual(
    smallest.match(/^\w+ "\w+"/gm).filter((header) => header !== 'resource "null_resource"'),
    [],
  );
  assert.equal(smallest.match(/^\$ /gm).length, 1);
  assert.doesNotMatch(smallest, / = /);
});
