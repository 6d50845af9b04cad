// Drives the page with a real mouse and keyboard, and does next to nothing on its thread.
//
// Playwright's own locators work out the accessible name of every element, which would be the longest task of all.
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 60_000;
const POLL_MS = 30;
/** Longer than any pause that the page makes before it asks a further question, except Compare's. */
const QUIET_MS = 200;

/** Runs before the page's own code. `window.quietFor()` is how long no worker but Compare's has had anything to do. */
export function watchWorkers() {
  const busy = new Set();
  let latest = 0;
  const note = (worker, isBusy) => {
    if (worker.isAside) return;
    latest = performance.now();
    busy[isBusy ? "add" : "delete"](worker);
  };
  window.Worker = class extends Worker {
    constructor(address, options) {
      super(address, options);
      this.isAside = options?.name === "compare";
      this.addEventListener("message", ({ data }) => note(this, !("value" in data || "error" in data)));
    }
    postMessage(...message) {
      note(this, true);
      super.postMessage(...message);
    }
    terminate() {
      note(this, false);
      super.terminate();
    }
  };
  window.quietFor = () => (busy.size ? 0 : performance.now() - latest);
}

/** In the page: the middle of the last control with this name. A name that ends in `…` is the start of one. */
function placeOf([name, within]) {
  const controls = [...document.querySelectorAll(`${within} :is(button, a, label, summary, input, [role=button])`)];
  const isMeant = (own) => (name.endsWith("…") ? own.startsWith(name.slice(0, -1)) : own === name);
  const found = controls.find(
    (control) => isMeant(control.ariaLabel ?? control.textContent.trim()) && control.checkVisibility(),
  );
  if (!found || found.matches(":disabled, :has(:disabled), [aria-disabled=true]")) return undefined;
  found.scrollIntoView({ block: "nearest", inline: "nearest" });
  const { x, y, width, height } = found.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

export class Driver {
  constructor(page) {
    this.page = page;
  }

  /** Waits for `question`, which runs in the page, to give anything. */
  async until(what, question, argument) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
      const answer = await this.page.evaluate(question, argument);
      if (answer) return answer;
    }
    const seen = await this.page.evaluate(() => document.body.textContent.slice(-800));
    throw new Error(`waited in vain for ${what}, in:\n${seen}`);
  }

  /** Waits for an element that holds the text. */
  sees(selector, text = "") {
    const holds = ([selector, text]) =>
      [...document.querySelectorAll(selector)].some((element) => !text || element.textContent.includes(text));
    return this.until(`${selector} ${text}`, holds, [selector, text]);
  }

  async press(name, within = "body") {
    const { x, y } = await this.until(`the control ${name}`, placeOf, [name, within]);
    await this.page.mouse.click(x, y);
  }

  tab(name) {
    return this.press(name, ".output-tabs");
  }

  /** Presses keys in the element. */
  async keys(selector, ...keys) {
    await this.sees(selector);
    await this.page.evaluate((selector) => document.querySelector(selector).focus(), selector);
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Replaces the text of a field. */
  async fill(selector, text, ...keys) {
    await this.keys(selector, "ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.keys(selector, ...keys);
  }

  async choose(selector, value) {
    const change = ([selector, value]) => {
      const menu = Object.assign(document.querySelector(selector), { value });
      menu.dispatchEvent(new Event("change", { bubbles: true }));
    };
    await this.page.evaluate(change, [selector, value]);
  }

  copy(text) {
    return this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
  }

  /** Presses a button that opens the file picker, and picks a file on disk. */
  async pick(name, path) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press(name)]);
    await chooser.setFiles(path);
  }

  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    await download.cancel();
  }

  async quiet() {
    await sleep(QUIET_MS / 2);
    await this.until("the workers to rest", (least) => window.quietFor() > least, QUIET_MS);
  }
}
