// What the loader hands to the rest of an embed.
//
// Invariant: these types only grow. A browser may keep a loader for longer than the host keeps its release.
import type { Block } from "../../wasm/js/blocks.js";
import type { Sources } from "../../wasm/js/example-files.js";

export type Theme = "light" | "dark";

/** One example and its settings, as plain data that can be posted to an iframe. */
export interface Spec extends Sources {
  /** The code blocks inside the element. */
  blocks: Block[];
  /** In the iframe form, the link that stands for them. */
  link?: string;
  /** In the iframe form, the paths that get no tab. */
  hide?: string[];
  panel?: string;
  /** As written, so not always the name of one. The example's own `$ dialect` lines come after it. */
  dialect?: string;
  readonly: boolean;
  /** In pixels, or all of the window. Without it, the height follows the first text. */
  height?: number | "window";
}

/** What `embed-app.js` exports to the loader. */
export interface App {
  /** Resolves once all that an embed needs has arrived. `engine` is the loader's request for this release's engine. */
  prepare(engine?: Promise<Response>): Promise<void>;
  /** Resolves once the files that the example names have arrived, or have failed to. Older releases lack it. */
  fetchSources?(spec: Spec): Promise<void>;
  /** Fills a container in a shadow root. Again with the same container, it updates it; without a spec, it empties it. */
  show(container: HTMLElement, spec?: Spec): void;
}

/** From the loader to an iframe that stands in for the element. */
export interface Posted {
  spec: Spec;
  theme: Theme;
}

const LINE_PX = 20;
/** The bars, and the room for the output below the code. */
const FRAME_PX = 420;

/** The height of the editor for a text: it stays the same while someone types, so that the page never moves. */
export function codeHeight(text: string): number {
  return Math.min(24, Math.max(4, text.trimEnd().split("\n").length + 1)) * LINE_PX + 16;
}

/** For an iframe, which cannot take its height from what it holds. */
export function frameHeight(texts: string[]): number {
  return FRAME_PX + Math.max(codeHeight(""), ...texts.map(codeHeight));
}
