// Splits a shape into the parts that no edge joins, and packs their placements into about the shape of a panel.
// Laid out as one, they would all share a rank, and make a ribbon of it.
import type { Placement, Point, Shape } from "./shape.js";

const GAP = 28;

/** In the order of their first boxes. A group keeps all that is in it together. */
export function islandsOf({ boxes, groups, edges }: Shape): Shape[] {
  const neighbours = new Map<string, string[]>([...boxes, ...groups].map(({ id }) => [id, []]));
  const inside = [...boxes, ...groups].flatMap(({ id, parent }) => (parent ? [{ from: id, to: parent }] : []));
  for (const { from, to } of [...edges, ...inside]) {
    neighbours.get(from)?.push(to);
    neighbours.get(to)?.push(from);
  }
  const islandOf = new Map<string, Shape>();
  for (const start of neighbours.keys()) {
    if (islandOf.has(start)) continue;
    const [island, reached] = [{ boxes: [], groups: [], edges: [] }, new Set([start])];
    for (const id of reached) {
      islandOf.set(id, island);
      for (const next of neighbours.get(id) ?? []) reached.add(next);
    }
  }
  for (const box of boxes) islandOf.get(box.id)?.boxes.push(box);
  for (const group of groups) islandOf.get(group.id)?.groups.push(group);
  for (const edge of edges) islandOf.get(edge.from)?.edges.push(edge);
  return [...new Set(islandOf.values())];
}

/** In rows: those with edges first, then the single boxes. `aspect` is the wanted width for each unit of height. */
export function packed(islands: Placement[], aspect: number): Placement {
  const area = islands.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);
  const room = islands.reduce((most, { width }) => Math.max(most, width), 1.15 * Math.sqrt(area * aspect));
  const whole: Placement = { width: 0, height: 0, rectangles: new Map(), routes: new Map(), labels: new Map() };
  const isSingle = ({ rectangles }: Placement) => rectangles.size === 1;
  let [left, top] = [0, 0];
  for (const island of [...islands.filter((island) => !isSingle(island)), ...islands.filter(isSingle)]) {
    if (left + island.width > room) [left, top] = [0, whole.height + GAP];
    const moved = <P extends Point>(point: P): P => ({ ...point, x: point.x + left, y: point.y + top });
    for (const [id, rectangle] of island.rectangles) whole.rectangles.set(id, moved(rectangle));
    for (const [key, route] of island.routes) whole.routes.set(key, route.map(moved));
    for (const [key, middle] of island.labels) whole.labels.set(key, moved(middle));
    whole.width = Math.max(whole.width, left + island.width);
    whole.height = Math.max(whole.height, top + island.height);
    left += island.width + GAP;
  }
  return whole;
}
