// Pans and zooms its content, by pointer, touch or keyboard.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { download } from "../files/download.js";
import { IconButton } from "../ui/Icon.js";
import { type Camera, createCamera } from "./camera.js";
import { svgFile } from "./export.js";
import type { Rectangle } from "./shape.js";

interface Props {
  width: number;
  height: number;
  /** When this changes, the view is fitted again even if the user has moved it. */
  subject: unknown;
  /** What to keep in sight. The view moves when this does, and only as far as it must. */
  spot?: Rectangle & { reason: unknown };
  children: ComponentChildren;
}

const ZOOM_STEP = 1.4;
const PAN_STEP = 60;

/** `width` and `height` are those of the drawing. It also offers the export as SVG. */
export function Viewport({ width, height, subject, spot, children }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const content = useRef<SVGGElement>(null);
  const camera = useRef<Camera | undefined>(undefined);

  useLayoutEffect(() => {
    if (!svg.current || !content.current) return;
    camera.current = createCamera(svg.current, content.current);
    return camera.current.dispose;
  }, []);
  useLayoutEffect(() => camera.current?.frame(width, height), [width, height]);
  useLayoutEffect(() => camera.current?.reset(), [subject]);
  useLayoutEffect(() => camera.current?.keepInSight(spot), [spot?.x, spot?.y, spot?.reason]);
  const save = () =>
    content.current && download("graph.svg", "image/svg+xml", svgFile(content.current, { width, height }));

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
          {children}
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
