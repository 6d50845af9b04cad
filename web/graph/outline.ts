// Reduces the engine's graph to what is drawn.
//
// Invariant: hiding a node never hides a dependency through it, an error or a cycle.
import type { Graph, GraphNode } from "../../wasm/js/view-types.js";

export interface Detail {
  /** Variables, locals, outputs and providers. */
  values: boolean;
  /** Resources with no instances. */
  unused: boolean;
  /** Modules that are drawn as one box. */
  folded: ReadonlySet<string>;
}

export interface Box extends GraphNode {
  /** It stands for a whole module. */
  folded?: boolean;
  /** What to call it, where its id would mean nothing to a reader. */
  name?: string;
}

export interface Outline {
  boxes: Box[];
  edges: Graph["edges"];
  groups: Graph["modules"];
  /** Edges are no longer the references as written, so those that others imply can be left out. */
  orderOnly: boolean;
}

/** Up to this many nodes, everything is drawn at first. */
const SMALL_GRAPH = 60;
const BY_WEIGHT = ["delete", "delete-then-create", "create-then-delete", "forget", "update", "create", "read"] as const;

export function isValue({ kind }: GraphNode): boolean {
  return kind === "variable" || kind === "local" || kind === "output" || kind === "provider" || kind === "module";
}

export function isUnused({ instances, action }: GraphNode): boolean {
  return instances === 0 && (action === undefined || action === "no-op");
}

/** The most detail that is still readable. */
export function suitableDetail({ nodes, modules }: Graph): Detail {
  if (nodes.length <= SMALL_GRAPH) return { values: true, unused: true, folded: new Set() };
  const resources = nodes.filter((node) => !isValue(node));
  if (resources.length) return { values: false, unused: resources.every(isUnused), folded: new Set() };
  return { values: true, unused: true, folded: new Set(modules.map(({ id }) => id)) };
}

export function outline(graph: Graph, detail: Detail): Outline {
  const foldedInto = new Map<string | undefined, Box>();
  for (const { id, label, parent, range } of graph.modules) {
    const box: Box = { id: groupKey(id), label, kind: "module", module: parent, range, status: "ok", folded: true };
    const into = foldedInto.get(parent) ?? (detail.folded.has(id) ? box : undefined);
    if (into) foldedInto.set(id, into);
  }

  const inCycle = new Set(graph.edges.flatMap(({ from, to, cycle }) => (cycle ? [from, to] : [])));
  const boxOf = new Map<string, Box>();
  for (const node of graph.nodes) {
    const into = foldedInto.get(node.module);
    const wanted = isValue(node) ? detail.values : detail.unused || !isUnused(node);
    if (into) absorb(into, node);
    if (into || wanted || node.status === "error" || inCycle.has(node.id)) boxOf.set(node.id, into ?? node);
  }

  const boxes = [...new Set(boxOf.values())];
  const occupied = new Set(boxes.map((box) => box.module));
  for (const { id, parent } of [...graph.modules].reverse()) if (occupied.has(id)) occupied.add(parent);
  const groups = graph.modules.filter(({ id }) => occupied.has(id));
  return { boxes, edges: connect(graph, boxOf), groups, orderOnly: !detail.values };
}

/** A module's own box. The plain id may belong to the node for its call's arguments. */
export function groupKey(module: string): string {
  return `group ${module}`;
}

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

export function edgeKey({ from, to }: { from: string; to: string }): string {
  return `${from}\0${to}`;
}
