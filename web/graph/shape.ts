// What the layout worker is told and what it answers. A shape holds only what moves boxes, so most edits keep it equal.
import { type Box, groupKey, isValue, type Outline } from "./outline.js";

/** The sizes and connections that decide a layout, without labels or colours. */
export interface Shape {
  boxes: { id: string; width: number; height: number; parent?: string }[];
  groups: { id: string; parent?: string }[];
  /** An optional edge is left out if other edges lead the same way. `label` is the width of the room for one. */
  edges: { from: string; to: string; optional: boolean; label?: number }[];
}

/** In the drawing's pixels, before any zoom. */
export interface Point {
  x: number;
  y: number;
}

/** Its point is the top left corner. */
export interface Rectangle extends Point {
  width: number;
  height: number;
}

/** Where the layout put everything in a shape. */
export interface Placement {
  width: number;
  height: number;
  /** Of boxes and groups, by their top left corners. */
  rectangles: Map<string, Rectangle>;
  /** By `edgeKey`, for the edges that were not left out. */
  routes: Map<string, Point[]>;
  /** By `edgeKey`, the middle of each edge's label. */
  labels: Map<string, Point>;
}

/** Of the 12px monospace font that labels use. */
const CHARACTER_WIDTH = 7.25;
export const BOX_HEIGHT = 34;
/** Of an instance in a box, and of an edge's label. */
export const ROW_HEIGHT = 18;
const LABEL_LENGTH = 56;

/** Works out sizes from the lengths of labels, without measuring anything on the page. */
export function shapeOf({ boxes, groups, edges, orderOnly }: Outline): Shape {
  const parent = (module: string | undefined) => (module === undefined ? undefined : groupKey(module));
  return {
    boxes: boxes.map((box) => ({
      id: box.id,
      // Room for the symbol is always there, so that a change of action moves nothing.
      width: widthOf([box, ...(box.listing?.listed ?? [])]) + (isSlim(box) ? 24 : 46),
      height: isSlim(box) ? 26 : BOX_HEIGHT + listingHeight(box),
      parent: parent(box.module),
    })),
    groups: groups.map((group) => ({ id: groupKey(group.id), parent: parent(group.parent) })),
    edges: edges.map(({ from, to, cycle, range }) => ({
      from,
      to,
      optional: orderOnly && !cycle,
      // Room for any line's number, so that a new line above moves nothing.
      label: cycle && range ? widthOf([{ label: placeLabel(range.filename, 9999) }]) : undefined,
    })),
  };
}

/** Such as `main.tf:12`, without the folder. */
export function placeLabel(filename: string, line: number): string {
  return `${shortLabel({ label: filename.slice(filename.lastIndexOf("/") + 1) })}:${line}`;
}

/** The width in pixels of the longest label, once it has been shortened. */
export function widthOf(labelled: { label: string }[]): number {
  return Math.ceil(Math.max(...labelled.map((item) => cellsOf(shortLabel(item)))) * CHARACTER_WIDTH);
}

/** Whether it is drawn as a small pill, as values are. */
export function isSlim(box: Box): boolean {
  return (isValue(box) || box.kind === "junction") && !box.folded;
}

/** Cuts a long label between characters, never inside a surrogate pair. */
export function shortLabel({ label }: { label: string }): string {
  const characters = [...label];
  return characters.length > LABEL_LENGTH ? `${characters.slice(0, LABEL_LENGTH - 1).join("")}…` : label;
}

/** Chinese, Japanese and Korean characters are about twice as wide as others. An emoji has two units anyway. */
function cellsOf(text: string): number {
  return text.length + (text.match(/[\u2e80-\ud7a3]/g)?.length ?? 0);
}

function listingHeight({ listing }: Box): number {
  if (!listing?.count) return 0;
  return (listing.listed.length + Number(listing.count > listing.listed.length)) * ROW_HEIGHT + 8;
}
