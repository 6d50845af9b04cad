// Tells a light page from a dark one by its colours, since no two site generators mark their theme alike.
import type { Theme } from "./spec.js";

/** `probe` is an empty element inside `host` that inherits its colour. */
export function themeAround(host: Element, probe: HTMLElement): Theme {
  const measure = (colour: string) => {
    // Mixing turns any colour space into sRGB.
    probe.style.outlineColor = `color-mix(in srgb, ${colour} 100%, transparent)`;
    const numbers = getComputedStyle(probe).outlineColor.match(/-?[\d.]+(e-?\d+)?/g) ?? [];
    const [red = 0, green = 0, blue = 0, alpha = 1] = numbers.map(Number);
    return { isBright: 0.3 * red + 0.59 * green + 0.11 * blue > 0.5, alpha };
  };
  for (let around = parentOf(host); around; around = parentOf(around)) {
    const { isBright, alpha } = measure(getComputedStyle(around).backgroundColor);
    if (alpha > 0.5) return isBright ? "light" : "dark";
  }
  return measure(getComputedStyle(host).color).isBright ? "dark" : "light";
}

/** Calls back whenever the page may have changed its theme. */
export function watchTheme(changed: () => void): void {
  const observer = new MutationObserver(changed);
  for (const element of [document.documentElement, document.body]) {
    observer.observe(element, { attributes: true });
    element.addEventListener("transitionend", ({ target }) => target === element && changed());
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changed);
}

function parentOf(element: Element): Element | undefined {
  return element.parentElement ?? (element.getRootNode() as ShadowRoot).host;
}
