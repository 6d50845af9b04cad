// Pans and zooms its content, by pointer, touch or keyboard.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { download } from "../files/download.js";
import { StoreContext, useStore } from "../store/index.js";
import { IconButton } from "../ui/Icon.js";
import { type Camera, createCamera } from "./camera.js";
import { Sketch } from "./Drawing.js";
import { svgFile } from "./export.js";
import { type Drawn, isLarge, type Region, useInSight } from "./in-sight.js";
import type { Outline } from "./outline.js";
import type { Rectangle } from "./shape.js";

interface Props {
  drawn: Drawn;
  /** When this changes, the view is fitted again even if the user has moved it. */
  subject: unknown;
  /** What to keep in sight. The view moves when this does, and only as far as it must. */
  spot?: Rectangle & { reason: unknown };
  /** Draws a part of the outline in full. */
  children(part: Outline): ComponentChildren;
}

const ZOOM_STEP = 1.4;
const PAN_STEP = 60;

/** It also offers the export as SVG. */
export function Viewport({ drawn, subject, spot, children }: Props) {
  const store = useStore();
  const { width, height } = drawn.placement;
  const region = useSignal<Region | undefined>(undefined);
  // A graph that is drawn whole is not drawn again for a move of the camera.
  const { full, rest } = useInSight(drawn, isLarge(drawn) ? region.value : undefined, spot);
  const sketch = useMemo(() => <Sketch outline={rest} placement={drawn.placement} />, [rest]);
  const svg = useRef<SVGSVGElement>(null);
  const content = useRef<SVGGElement>(null);
  const camera = useRef<Camera | undefined>(undefined);

  useLayoutEffect(() => {
    if (!svg.current || !content.current) return;
    camera.current = createCamera(svg.current, content.current, (latest) => (region.value = latest));
    return camera.current.dispose;
  }, []);
  useLayoutEffect(() => camera.current?.frame(width, height), [width, height]);
  useLayoutEffect(() => camera.current?.reset(), [subject]);
  useLayoutEffect(() => camera.current?.keepInSight(spot), [spot?.x, spot?.y, spot?.reason]);
  const save = async () => {
    const draw = (part: Outline) => <StoreContext.Provider value={store}>{children(part)}</StoreContext.Provider>;
    const live = content.current;
    const file =
      live && (await store.notices.during("Making the SVG…", (signal) => svgFile(drawn, draw, live, signal)));
    if (file) download("graph.svg", "image/svg+xml", file);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const { current } = camera;
    if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = {
      ArrowLeft: () => current.pan(PAN_STEP, 0),
      ArrowRight: () => current.pan(-PAN_STEP, 0),
      ArrowUp: () => current.pan(0, PAN_STEP),
      ArrowDown: () => current.pan(0, -PAN_STEP),
      "+": () => current.scale(ZOOM_STEP),
      "=": () => current.scale(ZOOM_STEP),
      "-": () => current.scale(1 / ZOOM_STEP),
      "0": current.fit,
    }[event.key];
    if (action) event.preventDefault();
    action?.();
  };

  return (
    <div class="viewport">
      <svg ref={svg} aria-label="Dependencies. An arrow points at what depends on its start." onKeyDown={onKeyDown}>
        <g ref={content} class="camera">
          {sketch}
          {children(full)}
        </g>
      </svg>
      <div class="zoom" role="toolbar" aria-label="View" onKeyDown={onKeyDown}>
        <IconButton icon="plus" label="Zoom in" onClick={() => camera.current?.scale(ZOOM_STEP)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => camera.current?.scale(1 / ZOOM_STEP)} />
        <IconButton icon="fit" label="Fit to view" onClick={() => camera.current?.fit()} />
        <button
          type="button"
          class="button quiet small"
          aria-label="Export as SVG"
          title="Export as SVG"
          onClick={save}
        >
          SVG
        </button>
      </div>
    </div>
  );
}
