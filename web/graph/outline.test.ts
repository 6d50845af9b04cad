import assert from "node:assert/strict";
import { test } from "node:test";
import type { Graph, GraphNode } from "../../wasm/js/generated/types.js";
import { type Detail, neighbourhood, outline } from "./outline.js";
import { place } from "./place.js";
import { shapeOf } from "./shape.js";

const start = { line: 1, column: 1, byte: 0, utf16: 0 };
const range = { filename: "main.tf", start, end: start };
const RESOURCES: Detail = { values: false, unused: true, folded: new Set() };

/** From edges such as "A>b". A capital is a resource, any other letter a local, and `=` an edge of a cycle. */
function graphOf(edges: string, extras: Record<string, Partial<GraphNode>> = {}): Graph {
  const ids = [...new Set(edges.match(/\w/g))];
  return {
    nodes: ids.map((id) => ({
      id,
      label: id,
      kind: id < "a" ? "resource" : "local",
      range,
      status: "ok",
      ...extras[id],
    })),
    edges: edges.split(" ").map(([from = "", sign, to = ""]) => ({ from, to, cycle: sign === "=" })),
    modules: [
      { id: "m", label: "m", range },
      { id: "m.n", label: "n", parent: "m", range },
    ],
  };
}

function drawnEdges(graph: Graph, detail: Detail): string[] {
  return [...place(shapeOf(outline(graph, detail))).routes.keys()].map((key) => key.replace("\0", ">")).sort();
}

test("a dependency through hidden values is drawn, unless other edges imply it", () => {
  const graph = graphOf("A>x x>y y>B B>C A>C");
  assert.deepEqual(drawnEdges(graph, RESOURCES), ["A>B", "B>C"]);
  assert.equal(drawnEdges(graph, { ...RESOURCES, values: true }).length, 5);
});

test("values that have an error or lie on a cycle are never hidden", () => {
  const graph = graphOf("A>x x=y y=x A>e A>h s=s", { e: { status: "error" } });
  assert.deepEqual(drawnEdges(graph, RESOURCES), ["A>e", "A>x", "s>s", "x>y", "y>x"]);
});

test("a folded module takes over its nested modules' edges and most drastic action", () => {
  const graph = graphOf("A>B B>C C>D", {
    B: { module: "m", action: "create" },
    C: { module: "m.n", action: "delete" },
  });
  assert.equal(outline(graph, RESOURCES).groups.length, 2);
  const detail = { ...RESOURCES, folded: new Set(["m"]) };
  assert.deepEqual(drawnEdges(graph, detail), ["A>group m", "group m>D"]);
  const { boxes, groups } = outline(graph, detail);
  assert.deepEqual([boxes.find((box) => box.folded)?.action, groups], ["delete", []]);
});

test("an empty graph can be placed", () => {
  assert.deepEqual(drawnEdges({ nodes: [], edges: [], modules: [] }, RESOURCES), []);
});

test("boxes that nothing joins are packed side by side, and none overlaps another", () => {
  const nodes = Array.from(
    { length: 200 },
    (_, i): GraphNode => ({ id: `r${i}`, label: `resource.r${i}`, kind: "resource", range, status: "ok" }),
  );
  const { width, height, rectangles } = place(shapeOf(outline({ ...graphOf("A>B"), nodes, edges: [] }, RESOURCES)));
  assert.ok(width / height > 1 && width / height < 2.5);
  for (const a of rectangles.values()) {
    const touched = [...rectangles.values()].filter(
      (b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height,
    );
    assert.deepEqual(touched, [a]);
  }
});

test("a neighbourhood has what a node needs and what needs it, and not their other neighbours", () => {
  const { nodes, edges } = neighbourhood(graphOf("A>B B>C C>D B>E F>D B>D"), ["C"]);
  assert.equal(nodes.map(({ id }) => id).join(""), "ABCD");
  assert.deepEqual(edges.map(({ from, to }) => from + to).sort(), ["AB", "BC", "CD"]);
});
