// Reads a `<plan-pad>` element's attributes and code blocks, whatever a site generator has made of them.
import { type Block, roleOf, tidied } from "../../wasm/js/blocks.js";
import type { Spec } from "./spec.js";

/** Line numbers and copy buttons, as Pygments, Rouge, Chroma, Prism and mdBook add them. */
const DECORATION = "button, .buttons, .linenos, .lineno, .rouge-gutter, .ln, .lnt, .line-numbers-rows";

/** What `planpad render` wrote. */
export const ANSWER = "pre[data-answer]";

/** Skips empty blocks without a name, unless there is only one block. */
export function specOf(element: Element): Spec {
  const pres = [...element.querySelectorAll("pre")].filter(
    (pre) => !pre.querySelector("pre") && !pre.closest(DECORATION) && !pre.matches(ANSWER),
  );
  const height = Number.parseInt(element.getAttribute("height") ?? "", 10);
  return {
    blocks: pres.map((pre) => blockOf(pre, element)).filter(({ text, file }) => text || file || pres.length === 1),
    src: element.getAttribute("src") || undefined,
    modules: element.getAttribute("modules") || undefined,
    panel: element.getAttribute("panel") ?? undefined,
    dialect: element.getAttribute("dialect") || undefined,
    // React writes `readonly="false"` for a prop that is off.
    readonly: (element.getAttribute("readonly") ?? "false") !== "false",
    height: height > 0 ? height : undefined,
  };
}

function blockOf(pre: Element, element: Element): Block {
  const marked = (name: string) => {
    const found = pre.closest(`[${name}]`);
    return found !== element && element.contains(found) ? (found?.getAttribute(name) ?? undefined) : undefined;
  };
  const has = (name: string) => marked(name) !== undefined;
  return { text: tidied(textOf(pre)), file: marked("data-file"), hidden: has("hidden"), role: roleOf(has) };
}

function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches(DECORATION)) return "";
  const text = [...node.childNodes].map(textOf).join("");
  const endsLine = node.localName === "br" || (node.localName === "div" && !text.endsWith("\n"));
  return endsLine ? `${text}\n` : text;
}
