// What the layout worker is told and what it answers. A shape holds only what moves boxes, so most edits keep it equal.
import { type Box, groupKey, isValue, type Outline } from "./outline.js";

export interface Shape {
  boxes: { id: string; width: number; height: number; parent?: string }[];
  groups: { id: string; parent?: string }[];
  /** An optional edge is left out if other edges lead the same way. */
  edges: { from: string; to: string; optional: boolean }[];
}

export interface Point {
  x: number;
  y: number;
}

export interface Rectangle extends Point {
  width: number;
  height: number;
}

export interface Placement {
  width: number;
  height: number;
  /** Of boxes and groups, by their top left corners. */
  rectangles: Map<string, Rectangle>;
  /** By `edgeKey`, for the edges that were not left out. */
  routes: Map<string, Point[]>;
}

/** Of the 12px monospace font that labels use. */
export const CHARACTER_WIDTH = 7.25;
const LABEL_LENGTH = 56;

export function shapeOf({ boxes, groups, edges, orderOnly }: Outline): Shape {
  const parent = (module: string | undefined) => (module === undefined ? undefined : groupKey(module));
  return {
    boxes: boxes.map((box) => ({
      id: box.id,
      // Room for the symbol is always there, so that a change of action moves nothing.
      width: Math.ceil(shortLabel(box).length * CHARACTER_WIDTH) + (isSlim(box) ? 24 : 46),
      height: isSlim(box) ? 26 : 34,
      parent: parent(box.module),
    })),
    groups: groups.map((group) => ({ id: groupKey(group.id), parent: parent(group.parent) })),
    edges: edges.map(({ from, to, cycle }) => ({ from, to, optional: orderOnly && !cycle })),
  };
}

export function isSlim(box: Box): boolean {
  return isValue(box) && !box.folded;
}

export function shortLabel({ label }: { label: string }): string {
  return label.length > LABEL_LENGTH ? `${label.slice(0, LABEL_LENGTH - 1)}…` : label;
}
