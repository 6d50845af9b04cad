// Lays out a shape with dagre. It can take seconds, so only the layout worker calls it.
import { Graph, layout } from "@dagrejs/dagre";
import { islandsOf, packed } from "./islands.js";
import { edgeKey } from "./outline.js";
import { type Placement, type Point, type Rectangle, ROW_HEIGHT, type Shape } from "./shape.js";

/** Labels are wide, so more boxes than this always stack better in columns than in rows. */
const FEW_BOXES = 40;
const TYPICAL_PANEL = { width: 640, height: 480 };
/** Past this, the best ranking takes too long. */
const MANY_EDGES = 300;

/** Top to bottom, unless left to right is clearly more legible. A near tie would flip while someone types. */
export function place(whole: Shape): Placement {
  const shape = { ...whole, edges: withoutImplied(whole.edges) };
  const islands = islandsOf(shape);
  const towards = (downwards: boolean) =>
    packed(
      islands.map((island) => placeTowards(island, downwards)),
      TYPICAL_PANEL.width / TYPICAL_PANEL.height,
    );
  const rightwards = towards(false);
  if (islands.some(({ boxes }) => boxes.length > FEW_BOXES)) return rightwards;
  const downwards = towards(true);
  return fittedScale(rightwards) > 1.2 * fittedScale(downwards) ? rightwards : downwards;
}

function fittedScale({ width, height }: Placement): number {
  return Math.min(1, TYPICAL_PANEL.width / width, TYPICAL_PANEL.height / height);
}

function placeTowards({ boxes, groups, edges }: Shape, downwards: boolean): Placement {
  const graph = new Graph({ compound: groups.length > 0 });
  graph.setGraph({
    rankdir: downwards ? "TB" : "LR",
    ranker: edges.length > MANY_EDGES ? "tight-tree" : "network-simplex",
    nodesep: downwards ? 24 : 14,
    edgesep: groups.length ? 16 : 6,
    ranksep: 48,
  });
  // Numbered, because dagre keeps nodes in plain objects, where some names mean something else.
  const numbers = new Map([...groups, ...boxes].map(({ id }, i) => [id, `n${i}`]));
  const number = (id: string) => numbers.get(id) ?? "";
  for (const { id } of groups) graph.setNode(number(id), {});
  for (const { id, width, height } of boxes) graph.setNode(number(id), { width, height });
  for (const { id, parent } of [...groups, ...boxes]) if (parent) graph.setParent(number(id), number(parent));
  const between = edges.filter(({ from, to }) => from !== to);
  for (const { from, to, label } of between) {
    graph.setEdge(number(from), number(to), label ? { width: label, height: ROW_HEIGHT, labelpos: "c" } : {});
  }
  layout(graph);

  const rectangles = new Map<string, Rectangle>();
  for (const [id, name] of numbers) {
    const { x, y, width, height } = graph.node(name);
    rectangles.set(id, { x: x - width / 2, y: y - height / 2, width, height });
  }
  const routes = new Map<string, Point[]>();
  const labels = new Map<string, Point>();
  for (const edge of edges) {
    const [from, to] = [rectangles.get(edge.from), rectangles.get(edge.to)];
    if (!from || !to) continue;
    if (from === to) {
      routes.set(edgeKey(edge), loop(from));
      continue;
    }
    const { points, x, y } = graph.edge(number(edge.from), number(edge.to));
    const route = edge.label || groups.length ? points : direct(points, downwards ? "x" : "y");
    routes.set(edgeKey(edge), squared(route, from, to, downwards));
    if (edge.label) labels.set(edgeKey(edge), { x, y });
  }
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, rectangles, routes, labels };
}

/** Removes optional edges one at a time, so that what can be reached stays the same even around a loop. */
function withoutImplied(edges: Shape["edges"]): Shape["edges"] {
  const next = new Map<string, Set<string>>();
  for (const { from, to } of edges) next.set(from, (next.get(from) ?? new Set<string>()).add(to));
  return edges.filter(({ from, to, optional }) => {
    if (!optional) return true;
    next.get(from)?.delete(to);
    const reached = new Set(next.get(from));
    for (const id of reached) {
      if (id === to) return false;
      for (const further of next.get(id) ?? []) reached.add(further);
    }
    next.get(from)?.add(to);
    return true;
  });
}

function loop({ x, y, width, height }: Rectangle): Point[] {
  const [right, middle] = [x + width, y + height / 2];
  return [
    { x: right, y: middle - 6 },
    { x: right + 22, y: middle - 16 },
    { x: right + 22, y: middle + 16 },
    { x: right, y: middle + 6 },
  ];
}

/** Every other point of a route lies between two ranks, where there is nothing to go round, yet dagre may detour. */
function direct(points: Point[], across: keyof Point): Point[] {
  return points.map((point, i) => {
    const [before, after] = [points[i - 1], points[i + 1]];
    return i % 2 && before && after ? { ...point, [across]: (before[across] + after[across]) / 2 } : point;
  });
}

/** Makes a route leave and arrive at right angles, on the sides that face along the ranks. */
function squared(points: Point[], from: Rectangle, to: Rectangle, downwards: boolean): Point[] {
  const bends = points.slice(1, -1);
  const port = (box: Rectangle, toward: Point | undefined, out: number): Point => {
    const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    const { x, y } = toward ?? centre;
    const lean = (offset: number, size: number) => Math.max(-size / 3, Math.min(size / 3, offset / 3));
    return downwards
      ? { x: centre.x + lean(x - centre.x, box.width), y: centre.y + Math.sign(y - centre.y) * (box.height / 2 + out) }
      : { x: centre.x + Math.sign(x - centre.x) * (box.width / 2 + out), y: centre.y + lean(y - centre.y, box.height) };
  };
  const [first, last] = [bends[0], bends.at(-1)];
  return [port(from, first, 0), port(from, first, 12), ...bends, port(to, last, 16), port(to, last, 0)];
}
