// Turns the drawing into an SVG file that needs no style sheet, script or font.
//
// Invariant: the file is serialised from nodes and never put together from strings, so users' text stays text.
import { type ComponentChild, render } from "preact";
import { nextTask } from "../pause.js";
import { type Drawn, IN_A_FRAME } from "./in-sight.js";
import type { Outline } from "./outline.js";

type Style = [name: string, value: string][];

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 24;
const PAINTS = ["fill", "stroke"];
const OF_SHAPES = ["stroke-width", "stroke-opacity", "stroke-dasharray"];
const OF_TEXT = ["font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"];
const ONLY_ON_THE_PAGE = ["class", "role", "tabindex", "aria-label", "aria-current", "aria-expanded"];
const NOT_IN_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/**
 * The whole drawing, in the page's present colours, without what the pointer and the cursor light up. It is drawn afresh,
 * a part in each task, since `live`, the drawing on the page, may hold only what is in sight.
 */
export async function svgFile(
  { outline, placement }: Drawn,
  draw: (part: Outline) => ComponentChild,
  live: SVGGElement,
  signal: AbortSignal,
): Promise<string> {
  const [width, height] = [Math.ceil(placement.width) + 2 * MARGIN, Math.ceil(placement.height) + 2 * MARGIN];
  const svg = create("svg", { width, height, viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}` });
  const title = create("title", {});
  title.textContent = "Dependency graph";
  const paper = plainColour(getComputedStyle(live).color);
  svg.append(title, create("rect", { x: -MARGIN, y: -MARGIN, width, height, fill: paper }));

  const styles = new Map<string, Style>();
  for (const part of partsOf(outline)) {
    const copy = unlitCopy(draw(part));
    if (svg.querySelector("defs")) copy.querySelector("defs")?.remove();
    for (const shape of copy.querySelectorAll("rect, path, text")) {
      for (const [name, value] of styleLike(shape, live, styles)) shape.setAttribute(name, value);
    }
    for (const element of copy.querySelectorAll("*")) {
      for (const name of ONLY_ON_THE_PAGE) element.removeAttribute(name);
    }
    svg.append(copy);
    await nextTask();
    signal.throwIfAborted();
    if (!live.isConnected) return "";
  }
  return `${new XMLSerializer().serializeToString(svg).replace(NOT_IN_XML, "\ufffd")}\n`;
}

/** From back to front. */
function* partsOf(outline: Outline): Generator<Outline> {
  const nothing = { ...outline, boxes: [], edges: [], groups: [] };
  const { groups, boxes, edges } = outline;
  const [boxesAtOnce, edgesAtOnce] = [2 * IN_A_FRAME.boxes, 2 * IN_A_FRAME.edges];
  yield { ...nothing, groups, edges: edges.slice(0, edgesAtOnce) };
  for (let at = edgesAtOnce; at < edges.length; at += edgesAtOnce) {
    yield { ...nothing, edges: edges.slice(at, at + edgesAtOnce) };
  }
  for (let at = 0; at < boxes.length; at += boxesAtOnce) yield { ...nothing, boxes: boxes.slice(at, at + boxesAtOnce) };
}

function unlitCopy(drawing: ComponentChild): Element {
  const host = create("g", {});
  render(drawing, host);
  const copy = host.cloneNode(true) as Element;
  render(null, host);
  for (const target of copy.querySelectorAll(".edge-target")) target.remove();
  for (const edge of copy.querySelectorAll(".edge.lit")) edge.setAttribute("marker-end", "url(#arrow-plain)");
  for (const lit of copy.querySelectorAll(".lit, .dimmed, .linked")) lit.classList.remove("lit", "dimmed", "linked");
  return copy;
}

/** Only an element on the page has computed styles. One of each kind is put there, inside copies of its ancestors. */
function styleLike(shape: Element, live: Element, known: Map<string, Style>): Style {
  const lineage: Element[] = [];
  for (let element: Element | null = shape; element; element = element.parentElement) lineage.unshift(element);
  const kind = lineage.map((element) => `${element.localName}#${element.id}.${element.getAttribute("class")}`).join();
  let style = known.get(kind);
  if (!style) {
    const copies = lineage.map((element) => element.cloneNode() as Element);
    style = styleOf(copies.reduce((parent, child) => parent.appendChild(child), live));
    copies[0]?.remove();
    known.set(kind, style);
  }
  return style;
}

function styleOf(element: Element): Style {
  const style = getComputedStyle(element);
  const others = element.localName === "text" ? OF_TEXT : OF_SHAPES;
  return [...PAINTS, ...others].map((name) => {
    const value = style.getPropertyValue(name);
    return [name, PAINTS.includes(name) ? plainColour(value) : value.replaceAll("px", "")];
  });
}

/** A mixed colour computes to `color(srgb …)`, which few programs besides browsers read. */
function plainColour(colour: string): string {
  const channels = /^color\(srgb (.*)\)$/.exec(colour)?.[1];
  if (!channels) return colour;
  const [red = 0, green = 0, blue = 0, alpha = 1] = channels.split(/[ /]+/).map(Number);
  const rgb = [red, green, blue].map((channel) => Math.round(channel * 255)).join(", ");
  return alpha < 1 ? `rgba(${rgb}, ${alpha})` : `rgb(${rgb})`;
}

function create(name: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}
