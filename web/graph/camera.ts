// Which part of a drawing is in view. It keeps the drawing fitted until the user moves it.
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Region } from "./in-sight.js";
import type { Rectangle } from "./shape.js";

const MARGIN = 24;
const ROOM_FOR_BUTTONS = 22;
/** Labels are hard to read at any smaller scale, so only Fit to view goes below it. */
const LEGIBLE = 0.5;
const CLOSE_UP = 0.8;
/** The share of the view that a region adds on each side, and the zoom after which there is a new one. */
const [AROUND_VIEW, SCALE_CHANGE] = [0.3, 1.3];

export type Camera = ReturnType<typeof createCamera>;

/**
 * Moves `content` within `svg` directly, so that panning renders no component. Call `dispose` when done. `onRegion` is
 * given a region somewhat larger than the view, whenever the view has left the last one or its scale has changed much.
 */
export function createCamera(svg: SVGSVGElement, content: SVGGElement, onRegion: (region: Region) => void) {
  let region: Region | undefined;
  let view = { width: 1, height: 1 };
  let size = { width: 1, height: 1 };
  /** Whether the view follows the content, and whether it then shows all of it however small that makes it. */
  let mode: "free" | "legible" | "whole" = "legible";
  let spot: Rectangle | undefined;
  const selection = select(svg);
  const behaviour = zoom<SVGSVGElement, unknown>()
    .extent(() => [
      [0, 0],
      [svg.clientWidth, svg.clientHeight],
    ])
    .scaleExtent([0.01, 3])
    .clickDistance(4)
    .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      content.setAttribute("transform", transform.toString());
      if (sourceEvent) mode = "free";
      noteRegion();
    });
  selection.call(behaviour).on("dblclick.zoom", null);

  function noteRegion(): void {
    const { k, x: left, y: top } = zoomTransform(svg);
    const [x, y, width, height] = [-left / k, -top / k, view.width / k, view.height / k];
    const isAcross = region && x >= region.x && x + width <= region.x + region.width;
    const isInside = region && isAcross && y >= region.y && y + height <= region.y + region.height;
    if (region && isInside && k < region.scale * SCALE_CHANGE) return;
    const [across, down] = [AROUND_VIEW * width, AROUND_VIEW * height];
    region = { x: x - across, y: y - down, width: width + 2 * across, height: height + 2 * down, scale: k };
    onRegion(region);
  }

  function follow(): void {
    // A hidden panel has no size, and should come back as it was.
    if (svg.clientWidth) view = { width: svg.clientWidth, height: svg.clientHeight };
    const [across, down] = [svg.clientWidth, svg.clientHeight - ROOM_FOR_BUTTONS];
    if (mode === "free" || across <= 2 * MARGIN || down <= 2 * MARGIN) return;
    const whole = Math.min(1.15, (across - 2 * MARGIN) / size.width, (down - 2 * MARGIN) / size.height);
    const k = mode === "whole" || whole >= LEGIBLE ? whole : CLOSE_UP;
    const offset = (room: number, length: number, middle: number) =>
      k * length <= room - MARGIN
        ? (room - k * length) / 2
        : Math.min(MARGIN, Math.max(room - MARGIN - k * length, room / 2 - k * middle));
    const [x, y] = spot ? [spot.x + spot.width / 2, spot.y + spot.height / 2] : [0, 0];
    const moved = zoomIdentity.translate(offset(across, size.width, x), offset(down, size.height, y));
    behaviour.transform(selection, moved.scale(k));
  }

  function follows(wanted: typeof mode): void {
    mode = wanted;
    follow();
  }

  function keepInSight(wanted: Rectangle | undefined): void {
    spot = wanted ?? spot;
    if (!wanted) return;
    const { k, x, y } = zoomTransform(svg);
    const fits = (start: number, length: number, room: number) => start >= 0 && start + k * length <= room;
    const isInSight =
      fits(x + k * wanted.x, wanted.width, svg.clientWidth) && fits(y + k * wanted.y, wanted.height, svg.clientHeight);
    if (isInSight) return;
    if (mode === "free") behaviour.translateTo(selection, wanted.x + wanted.width / 2, wanted.y + wanted.height / 2);
    else follow();
  }

  function pan(x: number, y: number): void {
    mode = "free";
    const k = content.getCTM()?.a ?? 1;
    behaviour.translateBy(selection, x / k, y / k);
  }

  // Tabbing to a box that is out of sight brings it to the middle.
  svg.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof SVGGElement) || !target.matches(":focus-visible")) return;
    const [box, frame] = [target.getBoundingClientRect(), svg.getBoundingClientRect()];
    if (box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom)
      return;
    pan((frame.left + frame.right - box.left - box.right) / 2, (frame.top + frame.bottom - box.top - box.bottom) / 2);
  });
  const resizes = new ResizeObserver(() => {
    follow();
    noteRegion();
  });
  resizes.observe(svg);

  return {
    fit: () => follows("whole"),
    reset: () => follows("legible"),
    keepInSight,
    pan,
    scale(factor: number): void {
      mode = "free";
      behaviour.scaleBy(selection, factor);
    },
    frame(width: number, height: number): void {
      size = { width, height };
      follow();
    },
    dispose: () => resizes.disconnect(),
  };
}
