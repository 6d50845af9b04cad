// Chooses the boxes and arrows that are drawn in full. In a large graph the others are only sketched.
//
// An element of an SVG costs time in every frame that changes the drawing, also when it is out of sight.
import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { edgeKey, type Outline } from "./outline.js";
import type { Placement, Point, Rectangle } from "./shape.js";

/** An outline with the places of its parts. */
export interface Drawn {
  outline: Outline;
  placement: Placement;
}

/** The part of the drawing that is in sight or nearly so, and how many pixels one of its units takes. */
export interface Region extends Rectangle {
  scale: number;
}

/** A graph within these is always drawn in full, so that the keyboard reaches every box. */
const MOST = { boxes: 600, edges: 1500 };
/** What is new appears this many at a time. */
export const IN_A_FRAME = { boxes: 60, edges: 120 };
/** At a smaller scale no label can be read, so a sketch shows as much. */
const READABLE = 0.25;

/** `full` is what to draw in full in this frame, and `rest` all else. The box at `spot` comes first. */
export function useInSight(drawn: Drawn, region: Region | undefined, spot: Point | undefined) {
  const { outline } = drawn;
  const wanted = useMemo(() => wantedOf(drawn, region, spot), [outline, drawn.placement, region, spot?.x, spot?.y]);
  const before = useRef({ boxes: new Set<string>(), edges: new Set<string>() });
  const frames = useSignal(0);
  const parts = useMemo(() => {
    const boxes = grown(before.current.boxes, wanted.boxes, IN_A_FRAME.boxes);
    const edges = grown(before.current.edges, wanted.edges, IN_A_FRAME.edges);
    before.current = { boxes, edges };
    const partOf = (isFull: boolean): Outline => ({
      ...outline,
      boxes: outline.boxes.filter(({ id }) => boxes.has(id) === isFull),
      edges: outline.edges.filter((edge) => edges.has(edgeKey(edge)) === isFull),
    });
    const isGrowing = boxes.size < wanted.boxes.length || edges.size < wanted.edges.length;
    return { full: partOf(true), rest: partOf(false), isGrowing };
  }, [wanted, frames.value]);
  useEffect(() => {
    if (parts.isGrowing) frames.value += 1;
  }, [parts, frames]);
  return parts;
}

/** Whether what is drawn in full depends on what is in sight. */
export function isLarge({ outline, placement }: Drawn): boolean {
  return outline.boxes.length > MOST.boxes || placement.routes.size > MOST.edges;
}

/** The ids of boxes and the keys of edges, with those nearest to the middle of the view first. */
function wantedOf(drawn: Drawn, region: Region | undefined, spot: Point | undefined) {
  const { outline, placement } = drawn;
  const middle = region
    ? { x: region.x + region.width / 2, y: region.y + region.height / 2 }
    : (spot ?? { x: 0, y: 0 });
  const showsAll = !isLarge(drawn);
  const isReadable = region !== undefined && region.scale >= READABLE;
  const nearest = (shapes: [id: string, points: Point[]][], most: number) =>
    shapes
      .filter(([, points]) => showsAll || isSpot(points[0]) || (isReadable && meets(points, region)))
      .map(([id, points]) => ({ id, distance: isSpot(points[0]) ? -1 : distanceOf(points, middle) }))
      .sort((a, b) => a.distance - b.distance)
      .slice(0, most)
      .map(({ id }) => id);
  const isSpot = (corner: Point | undefined) => spot !== undefined && corner?.x === spot.x && corner.y === spot.y;
  const corners = outline.boxes.flatMap(({ id }): [string, Point[]][] => {
    const box = placement.rectangles.get(id);
    return box ? [[id, [box, { x: box.x + box.width, y: box.y + box.height }]]] : [];
  });
  return { boxes: nearest(corners, MOST.boxes), edges: nearest([...placement.routes], MOST.edges) };
}

/** Whether the smallest rectangle around the points overlaps the region. */
function meets(points: Point[], { x, y, width, height }: Rectangle): boolean {
  const isAcross = points.some((point) => point.x >= x) && points.some((point) => point.x <= x + width);
  return isAcross && points.some((point) => point.y >= y) && points.some((point) => point.y <= y + height);
}

function distanceOf(points: Point[], from: Point): number {
  return points.reduce((least, { x, y }) => Math.min(least, Math.hypot(x - from.x, y - from.y)), Infinity);
}

/** Those of `wanted` that were there before, and the first few that were not. */
function grown(before: ReadonlySet<string>, wanted: string[], most: number): Set<string> {
  let added = 0;
  return new Set(wanted.filter((id) => before.has(id) || added++ < most));
}
