// Turns the drawing into an SVG file that needs no style sheet, script or font.
//
// Invariant: the file is serialised from nodes and never put together from strings, so users' text stays text.
const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 24;
const PAINTS = ["fill", "stroke"];
const OF_SHAPES = ["stroke-width", "stroke-opacity", "stroke-dasharray"];
const OF_TEXT = ["font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"];
const ONLY_ON_THE_PAGE = ["class", "role", "tabindex", "aria-label", "aria-current", "aria-expanded"];
const NOT_IN_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** All of `drawing`, in the page's present colours, without what the pointer and the cursor light up. */
export function svgFile(drawing: SVGGElement, size: { width: number; height: number }): string {
  const copy = drawing.cloneNode(true) as SVGGElement;
  copy.removeAttribute("transform");
  for (const target of copy.querySelectorAll(".edge-target")) target.remove();
  for (const edge of copy.querySelectorAll(".edge.lit")) edge.setAttribute("marker-end", "url(#arrow-plain)");
  for (const lit of copy.querySelectorAll(".lit, .dimmed, .linked")) lit.classList.remove("lit", "dimmed", "linked");

  // Only an element on the page has computed styles.
  drawing.after(copy);
  const styles = [...copy.querySelectorAll("rect, path, text")].map((element) => [element, styleOf(element)] as const);
  const paper = plainColour(getComputedStyle(drawing).color);
  copy.remove();
  for (const [element, style] of styles) for (const [name, value] of style) element.setAttribute(name, value);
  for (const element of [copy, ...copy.querySelectorAll("*")]) {
    for (const name of ONLY_ON_THE_PAGE) element.removeAttribute(name);
  }

  const [width, height] = [Math.ceil(size.width) + 2 * MARGIN, Math.ceil(size.height) + 2 * MARGIN];
  const svg = create("svg", { width, height, viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}` });
  const title = create("title", {});
  title.textContent = "Dependency graph";
  svg.append(title, create("rect", { x: -MARGIN, y: -MARGIN, width, height, fill: paper }), copy);
  return `${new XMLSerializer().serializeToString(svg).replace(NOT_IN_XML, "\ufffd")}\n`;
}

function styleOf(element: Element): [name: string, value: string][] {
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
