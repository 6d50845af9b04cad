import assert from "node:assert/strict";
import { test } from "node:test";
import type { DiffLine } from "../../wasm/js/generated/types.js";
import { arrange } from "./arrange.js";
import { visibleRows } from "./rows.js";

const line = (depth: number, ...parts: DiffLine["parts"]): DiffLine => ({ depth, symbol: "~", parts });
const unknown = (name: string, depth = 0) => line(depth, ["name", name], ["unknown", "?"]);
const firsts = (lines: DiffLine[]) => lines.map(({ parts }) => parts[0]?.[1] ?? "");

test("what forces replacement comes first, with its warning, its contents and its bracket", () => {
  const lines = [
    line(0, ["name", "a"]),
    line(0, ["comment", "warning"]),
    line(0, ["name", "b"], ["plain", " = {"]),
    line(1, ["name", "a"]),
    line(0, ["plain", "}"]),
    line(0, ["comment", "hidden"]),
  ];
  const arranged = arrange(lines, { kind: "resource", action: "delete-then-create", forcing: ["b"] });
  assert.deepEqual(firsts(arranged), ["warning", "b", "a", "}", "a", "hidden"]);
});

test("the unknowns of one new object are gathered, but not those of an update or one that forces replacement", () => {
  const forcing = line(0, ["name", "f"], ["unknown", "?"], ["forces-replacement", "#"]);
  const block = [line(0, ["name", "block"]), unknown("x", 1), line(0, ["plain", "}"])];
  const lines = [unknown("a"), unknown("b"), ...block, unknown("c"), forcing, unknown("d")];
  const shown = (action: "create" | "update", isToggled = false) =>
    firsts(
      visibleRows(arrange(lines, { kind: "resource", action }), (fold) => isToggled && fold === "/#1").map(
        (row) => row.line,
      ),
    );
  assert.deepEqual(shown("create"), ["block", "x", "}", "f", "a, b, c, d"]);
  assert.deepEqual(shown("create", true).slice(-4), ["a", "b", "c", "d"]);
  assert.deepEqual(shown("update"), firsts(lines));
});
