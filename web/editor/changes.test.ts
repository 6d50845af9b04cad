import assert from "node:assert/strict";
import { test } from "node:test";
import { ChangeSet, Text } from "@codemirror/state";
import fc from "fast-check";
import { changesFrom } from "./changes.js";
import { changedLines } from "./line-diff.js";

const setOf = (before: string, after: string, ...places: number[]) =>
  ChangeSet.of(
    changesFrom(
      before,
      after,
      places.map((at) => ({ from: at, to: at })),
    ),
    before.length,
    "\n",
  );

const blocks = (make: (i: number) => string) => Array.from({ length: 3000 }, (_, i) => make(i)).join("");

test("the changes give exactly the new text", () => {
  const piece = fc.constantFrom("a", "b = 1", " ", "\n", "\n", "}\n", "😀", "😁", "x".repeat(400), "\t");
  const unique = fc.nat(60).map((n) => `line ${n}\n`);
  const text = fc.array(fc.oneof(piece, unique), { maxLength: 600, size: "max" }).map((pieces) => pieces.join(""));
  const spaced = text.map((before) => [before, before.replaceAll("\n", " \n")]);
  fc.assert(
    fc.property(fc.oneof(fc.tuple(text, text), spaced), fc.nat(3000), ([before, after], place) => {
      assert.equal(String(setOf(before, after, place).apply(Text.of(before.split("\n")))), after);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("formatting thousands of lines makes few changes, and the cursor stays at its word", () => {
  const before = blocks((i) => `resource "a" "n${i}" {\nsize=${i}\nkind="same"\n}\n`);
  const after = blocks((i) => `resource "a" "n${i}" {\n  size = ${i}\n  kind = "same"\n}\n`);
  const places = (text: string) => [text.indexOf("ame", text.indexOf("n1500")), text.indexOf("2222")];
  assert.ok(changesFrom(before, after, []).length < 5);
  const changes = setOf(before, after, ...places(before));
  assert.deepEqual(
    places(before).map((at) => changes.mapPos(at)),
    places(after),
  );
});

test("lines are matched across thousands of changes, and across a move", () => {
  const old = blocks((i) => `name ${i}\nold\n}\n`).split("\n");
  const hunks = changedLines(old, blocks((i) => `name ${i}\nnew\nmore\n}\n`).split("\n"));
  assert.equal(hunks.length, 3000);
  assert.deepEqual(hunks[2], { fromA: 7, toA: 8, fromB: 9, toB: 11 });
  assert.deepEqual(changedLines([..."abcde"], [..."bcdea"]), [
    { fromA: 0, toA: 1, fromB: 0, toB: 0 },
    { fromA: 5, toA: 5, fromB: 4, toB: 5 },
  ]);
});
