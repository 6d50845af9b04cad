// Reduces the engine's graph to what is drawn.
//
// Invariant: hiding a node never hides a dependency through it, an error or a cycle.
import type { Graph, GraphNode, Instance } from "../../wasm/js/generated/types.js";

/** Which kinds of node are drawn. */
export interface Detail {
  /** Variables, locals, outputs and providers. */
  values: boolean;
  /** Resources with no instances. */
  unused: boolean;
  /** Modules that are drawn as one box. */
  folded: ReadonlySet<string>;
  /** The resources that are drawn with their instances. */
  listings?: ReadonlyMap<string, Listing>;
}

/** The instances that are shown inside a resource's box. */
export interface Listing {
  listed: Instance[];
  /** Those that are not listed included. */
  count: number;
}

/** A node, or a folded module, that is drawn. */
export interface Box extends GraphNode {
  /** It stands for a whole module. */
  folded?: boolean;
  /** What to call it, where its id would mean nothing to a reader. */
  name?: string;
  listing?: Listing;
}

/** What is drawn, before it has been given positions. */
export interface Outline {
  boxes: Box[];
  edges: Graph["edges"];
  groups: Graph["modules"];
  /** For each node and module that is inside a folded module, the id of that one's box. */
  foldedInto?: ReadonlyMap<string, string>;
  /** Edges are no longer the references as written, so those that others imply can be left out. */
  orderOnly: boolean;
}

/** Up to this many nodes, everything is drawn at first. */
const SMALL_GRAPH = 60;
/** A neighbourhood grows by a further ring of neighbours only if it then has no more edges than this. */
const NEIGHBOURS = 12;
/** A folded module shows the first of these actions that any resource in it has. */
const BY_WEIGHT = [
  "delete",
  "delete-then-create",
  "create-then-delete",
  "forget",
  "update",
  "create",
  "invoke",
  "read",
] as const;

/** Whether the Values switch hides it. That includes providers and the arguments of module calls. */
// A junction always stays: joining edges across it would draw one from each output to each of its referrers.
export function isValue({ kind }: GraphNode): boolean {
  return kind === "variable" || kind === "local" || kind === "output" || kind === "provider" || kind === "module";
}

/** Whether it has no instances, and none to destroy either. */
export function isUnused({ instances, action }: GraphNode): boolean {
  return instances === 0 && (action === undefined || action === "no-op");
}

/** The most detail that is still readable. */
export function suitableDetail({ nodes, modules }: Graph): Detail {
  if (nodes.length <= SMALL_GRAPH) return { values: true, unused: true, folded: new Set() };
  const resources = nodes.filter((node) => !isValue(node) && node.kind !== "junction");
  if (resources.length) return { values: false, unused: resources.every(isUnused), folded: new Set() };
  return { values: true, unused: true, folded: new Set(modules.map(({ id }) => id)) };
}

/** Folds modules and hides nodes as `detail` asks. Edges are joined across the nodes that it hides. */
export function outline(graph: Graph, detail: Detail): Outline {
  const foldedInto = new Map<string | undefined, Box>();
  for (const { id, parent, ...rest } of graph.modules) {
    const box: Box = { ...rest, id: groupKey(id), kind: "module", module: parent, status: "ok", folded: true };
    const into = foldedInto.get(parent) ?? (detail.folded.has(id) ? box : undefined);
    if (into) foldedInto.set(id, into);
  }

  const inCycle = new Set(graph.edges.flatMap(({ from, to, cycle }) => (cycle ? [from, to] : [])));
  const boxOf = new Map<string, Box>();
  for (const node of graph.nodes) {
    const into = foldedInto.get(node.module);
    const wanted = isValue(node) ? detail.values : detail.unused || !isUnused(node);
    if (into) absorb(into, node);
    if (!into && !wanted && node.status !== "error" && !inCycle.has(node.id)) continue;
    boxOf.set(node.id, into ?? { ...node, listing: detail.listings?.get(node.id) });
  }

  const boxes = [...new Set(boxOf.values())];
  const occupied = new Set(boxes.map((box) => box.module));
  // Parents are listed before their children, so going backwards passes this up through every level.
  for (const { id, parent } of [...graph.modules].reverse()) if (occupied.has(id)) occupied.add(parent);
  const groups = graph.modules.filter(({ id }) => occupied.has(id));
  const inside = [...foldedInto, ...boxOf].filter(([, box]) => box.folded);
  return {
    boxes,
    edges: connect(graph, boxOf),
    groups,
    foldedInto: new Map(inside.map(([id = "", box]) => [id, box.id])),
    orderOnly: !detail.values,
  };
}

/** The nodes or modules `ids`, with what they need and what needs them: one edge each way, or more while that is few. */
export function neighbourhood(graph: Graph, ids: readonly string[]): Graph {
  const named = graph.nodes.filter(({ id }) => ids.includes(id));
  const start = named.length ? named : graph.nodes.filter(({ module }) => module !== undefined && ids.includes(module));
  const startIds = start.map(({ id }) => id);
  const [needed, needing] = [new Set(startIds), new Set(startIds)];
  let edges: Graph["edges"] = [];
  for (let distance = 0; distance < NEIGHBOURS; distance++) {
    const [into, outOf] = [
      graph.edges.filter(({ to }) => needed.has(to)),
      graph.edges.filter(({ from }) => needing.has(from)),
    ];
    if (distance > 0 && into.length + outOf.length > NEIGHBOURS) break;
    for (const { from } of into) needed.add(from);
    for (const { to } of outOf) needing.add(to);
    edges = [...new Set([...into, ...outOf])];
  }
  return { nodes: graph.nodes.filter(({ id }) => needed.has(id) || needing.has(id)), edges, modules: graph.modules };
}

/** A module's own box. The plain id may belong to the node for its call's arguments. */
export function groupKey(module: string): string {
  return `group ${module}`;
}

/** The reverse of `groupKey`. */
export function moduleOfGroup(key: string): string {
  return key.slice(groupKey("").length);
}

function absorb(box: Box, node: GraphNode): void {
  if (node.status === "error") box.status = "error";
  if (!isValue(node)) box.action = BY_WEIGHT.find((action) => action === box.action || action === node.action);
}

/** The edges between boxes: the direct ones, and one for each path through hidden nodes. */
function connect(graph: Graph, boxOf: ReadonlyMap<string, Box>): Outline["edges"] {
  const leaving = new Map<string, Graph["edges"]>();
  for (const edge of graph.edges) {
    const edges = leaving.get(edge.from) ?? [];
    leaving.set(edge.from, edges);
    edges.push(edge);
  }
  const found = new Map<string, Outline["edges"][number]>();
  for (const [start, source] of boxOf) {
    // A set is iterated as it grows, which makes this a search without recursion.
    const reached = new Set([start]);
    for (const id of reached) {
      for (const edge of leaving.get(id) ?? []) {
        const target = boxOf.get(edge.to);
        if (!target) reached.add(edge.to);
        if (!target || (target === source && source.folded)) continue;
        const key = edgeKey({ from: source.id, to: target.id });
        if (edge.cycle || !found.has(key)) found.set(key, { ...edge, from: source.id, to: target.id });
      }
    }
  }
  return [...found.values()];
}

/** Identifies an edge in a map. There is at most one from one box to another. */
export function edgeKey({ from, to }: { from: string; to: string }): string {
  return `${from}\0${to}`;
}
