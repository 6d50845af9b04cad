// Pans and zooms its content, by pointer, touch or keyboard. It keeps the content fitted until the user moves it.
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../ui/Icon.js";

interface Props {
  width: number;
  height: number;
  /** When this changes, the view is fitted again even if the user has moved it. */
  subject: unknown;
  children: ComponentChildren;
}

const MARGIN = 24;
const ROOM_FOR_BUTTONS = 22;
const ZOOM_STEP = 1.4;
const PAN_STEP = 60;

export function Viewport({ width, height, subject, children }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const content = useRef<SVGGElement>(null);
  const camera = useRef<Camera | undefined>(undefined);

  useLayoutEffect(() => {
    if (!svg.current || !content.current) return;
    camera.current = createCamera(svg.current, content.current);
    return camera.current.dispose;
  }, []);
  useLayoutEffect(() => camera.current?.frame(width, height), [width, height]);
  useLayoutEffect(() => camera.current?.fit(), [subject]);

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
      </div>
    </div>
  );
}

type Camera = ReturnType<typeof createCamera>;

function createCamera(svg: SVGSVGElement, content: SVGGElement) {
  let size = { width: 1, height: 1 };
  let fitted = true;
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
      if (sourceEvent) fitted = false;
    });
  selection.call(behaviour).on("dblclick.zoom", null);

  function fit(): void {
    fitted = true;
    const [across, down] = [svg.clientWidth, svg.clientHeight - ROOM_FOR_BUTTONS];
    if (across <= 2 * MARGIN || down <= 2 * MARGIN) return;
    const k = Math.min(1.15, (across - 2 * MARGIN) / size.width, (down - 2 * MARGIN) / size.height);
    const centred = zoomIdentity.translate((across - k * size.width) / 2, (down - k * size.height) / 2);
    behaviour.transform(selection, centred.scale(k));
  }

  function pan(x: number, y: number): void {
    fitted = false;
    const k = content.getCTM()?.a ?? 1;
    behaviour.translateBy(selection, x / k, y / k);
  }

  // Tabbing to a box that is out of sight brings it to the middle.
  svg.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof SVGGElement) || !target.matches(":focus-visible")) return;
    const [box, view] = [target.getBoundingClientRect(), svg.getBoundingClientRect()];
    if (box.left >= view.left && box.right <= view.right && box.top >= view.top && box.bottom <= view.bottom) return;
    pan((view.left + view.right - box.left - box.right) / 2, (view.top + view.bottom - box.top - box.bottom) / 2);
  });
  const resizes = new ResizeObserver(() => fitted && fit());
  resizes.observe(svg);

  return {
    fit,
    pan,
    scale(factor: number): void {
      fitted = false;
      behaviour.scaleBy(selection, factor);
    },
    frame(width: number, height: number): void {
      size = { width, height };
      if (fitted) fit();
    },
    dispose: () => resizes.disconnect(),
  };
}
