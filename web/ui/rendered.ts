import { render, type VNode } from "preact";

/** For CodeMirror's tooltips, which take an element. */
export function rendered(content: VNode): HTMLElement {
  const element = document.createElement("div");
  render(content, element);
  return element;
}
