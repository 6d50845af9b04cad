// `embed.js`: defines `<plan-pad>`, and fetches the rest when one nears the viewport. One that has its answer written
// in it waits until it is touched.
//
// Invariants: it runs as a classic script and as a module, so it has no `import.meta`. The element's own children are
// never changed, and show until the playground can take their place.
import { ANSWER, specOf } from "./markup.js";
import { type App, frameHeight, type Posted, type Spec } from "./spec.js";
import { themeAround, watchTheme } from "./theme.js";

/** Known only to a classic script. In a module, `import()` is relative to the script anyway. */
const script = (document.currentScript as HTMLScriptElement | null)?.src;

const STYLE = `
:host { display: block; margin-block: 1em }
:host([hidden]), [hidden] { display: none !important }
.loader-stage { all: initial; display: block; direction: ltr }
.loader-probe { position: absolute; transition: color 1ms }
.loader-stage > iframe { display: block; width: 100%; border: 0 }
.loader-wake { padding: .5em 1em; border: 1px solid; border-radius: 6px; background: none; color: inherit; font: inherit; font-size: .85em; cursor: pointer }
::slotted(pre[data-answer]) { overflow-x: auto }
.loader-failure { margin: .5em 0; font-size: .85em; opacity: .8 }`;

const sheet = new CSSStyleSheet();
const started = new Set<PlanPad>();
const nearing = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) (target as PlanPad).near();
  },
  { rootMargin: "400px" },
);
const parsed = new Promise<void>((resolve) => {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", () => resolve());
  else resolve();
});
let loading: Promise<App | undefined> | undefined;

class PlanPad extends HTMLElement {
  static observedAttributes = ["src", "modules", "panel", "dialect", "readonly", "height", "theme"];

  readonly #original = document.createElement("slot");
  readonly #stage = part("div", "loader-stage");
  readonly #probe = part("span", "loader-probe");
  readonly #failure = part("p", "loader-failure");
  readonly #wake = part("button", "loader-wake");
  readonly #changes = new MutationObserver(() => this.#show());
  #app: App | undefined;
  #frame: HTMLIFrameElement | undefined;

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#probe, this.#original, this.#wake, this.#stage, this.#failure);
    this.#failure.hidden = this.#wake.hidden = true;
    this.#wake.addEventListener("click", () => this.start());
    // Someone who is selecting text wants to copy it.
    this.#original.addEventListener("click", () => this.#wake.hidden || String(getSelection()) || this.start());
    // Its colour is inherited, so this tells of a change of theme however the page makes it.
    this.#probe.addEventListener("transitionend", () => this.followTheme());
    // To the page, typing here does not look like typing in a field, and would set off its shortcuts.
    for (const type of ["keydown", "keypress", "keyup"])
      root.addEventListener(type, (event) => event.stopPropagation());
  }

  connectedCallback(): void {
    if (started.has(this)) this.followTheme();
    else nearing.observe(this);
  }

  disconnectedCallback(): void {
    nearing.unobserve(this);
    // An element that is only being moved keeps its edits.
    setTimeout(() => {
      if (this.isConnected || !started.delete(this)) return;
      this.#changes.disconnect();
      if (this.#app) this.#app.show(this.#stage);
      this.#frame?.remove();
      this.#app = this.#frame = undefined;
      this.#original.hidden = false;
    });
  }

  attributeChangedCallback(): void {
    this.#show();
  }

  async near(): Promise<void> {
    nearing.unobserve(this);
    await parsed;
    if (!this.querySelector(ANSWER)) return this.start();
    this.#wake.textContent = "Edit and run this example";
    this.#wake.hidden = false;
  }

  async start(): Promise<void> {
    this.#wake.textContent = "Starting…";
    started.add(this);
    loading ??= loadApp();
    const [app] = await Promise.all([loading, parsed]);
    await app?.fetchSources?.(specOf(this));
    if (!started.has(this) || this.#app || this.#frame) return;
    const wasFocused = this.shadowRoot?.activeElement === this.#wake;
    this.#wake.hidden = true;
    this.#changes.observe(this, { subtree: true, childList: true, characterData: true });
    this.#app = app;
    this.#failure.hidden = app !== undefined;
    this.#failure.textContent = "This example is not live, because Planpad could not be loaded.";
    if (app) this.#show();
    // A frame cannot read this site's files.
    else if (script && new URL(script).origin !== origin && !this.matches("[src], [modules]")) this.#standIn(script);
    else loading = undefined;
    if (wasFocused) this.#stage.querySelector<HTMLElement>("button")?.focus();
  }

  followTheme(): void {
    const chosen = this.getAttribute("theme");
    const theme = chosen === "light" || chosen === "dark" ? chosen : themeAround(this, this.#probe);
    this.#stage.style.colorScheme = theme;
    if (!this.#frame || this.#frame.hidden) return;
    const posted: Posted = { spec: { ...specOf(this), height: "window" }, theme };
    this.#frame.contentWindow?.postMessage(posted, new URL(this.#frame.src).origin);
  }

  #show(): void {
    if (!this.#app && (!this.#frame || this.#frame.hidden)) return;
    const spec = specOf(this);
    this.followTheme();
    this.#original.hidden = true;
    if (this.#app) this.#app.show(this.#stage, spec);
    else if (this.#frame) this.#frame.height = String(heightOf(spec));
  }

  /** A host that sends no CORS header lets other origins load none of its modules, but still lets them frame it. */
  #standIn(script: string): void {
    const frame = Object.assign(document.createElement("iframe"), { title: "Planpad example", hidden: true });
    frame.src = new URL("embed.html", script).href;
    this.#failure.hidden = true;
    this.#frame = frame;
    const ready = ({ source }: MessageEvent) => {
      if (this.#frame !== frame) return removeEventListener("message", ready);
      if (source !== frame.contentWindow) return;
      frame.hidden = false;
      this.#show();
    };
    addEventListener("message", ready);
    this.#stage.append(frame);
  }
}

/** This script may be older than the host's release. Then nothing of its own release is used. */
async function loadApp(): Promise<App | undefined> {
  // Asked for at once, so that it does not wait for the scripts. A module does not know where it came from.
  let engine = script ? fetch(new URL(`./v/${RELEASE}/${ENGINE_FILE}`, script), { priority: "low" }) : undefined;
  engine?.catch(() => undefined);
  for (const path of [`./v/${RELEASE}/embed-app.js`, `./latest.js?${Date.now()}`]) {
    try {
      const app: App = await import(script ? new URL(path, script).href : path);
      await app.prepare(engine);
      return app;
    } catch (error) {
      engine = undefined;
      console.warn(`Planpad could not load ${path}`, error);
    }
  }
  return undefined;
}

function heightOf({ height, blocks }: Spec): number {
  return typeof height === "number"
    ? height
    : frameHeight(blocks.flatMap(({ hidden, role, text }) => (hidden || role ? [] : [text])));
}

function part(tag: string, className: string): HTMLElement {
  return Object.assign(document.createElement(tag), { className });
}

if (!customElements.get("plan-pad")) {
  sheet.replaceSync(STYLE);
  customElements.define("plan-pad", PlanPad);
  parsed.then(() =>
    watchTheme(() => {
      for (const element of started) element.followTheme();
    }),
  );
}
