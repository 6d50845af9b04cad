// Drives the page as a user does, by roles and names.
//
// Every test also checks that the page threw nothing, kept to its policy, and asked for nothing outside its own sub-path.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { faultsOf, type Site, startSite } from "./site.js";

const PATIENCE_MS = 30_000;

let site: Site;
before(async () => {
  site = await startSite();
});
after(() => site.stop());

export function pageTest(name: string, body: (ui: Playground) => Promise<void>, options?: BrowserContextOptions) {
  test(name, async () => {
    const context = await site.browser.newContext({
      viewport: { width: 1280, height: 800 },
      serviceWorkers: "block",
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const faults = faultsOf(context, (url) => url.startsWith(site.url));
    context.on("response", (response) => response.status() === 404 && faults.push(`missing: ${response.url()}`));
    try {
      const ui = new Playground(await context.newPage());
      await ui.page.goto(site.url);
      await shows(ui.problems, "No problems");
      // The editor's keys and cards are downloaded after the first plan, and this button comes with them.
      await ui.page.locator('[aria-label="Code actions"]').waitFor({ state: "attached" });
      await body(ui);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

export class Playground {
  readonly editor: Locator;
  /** The Plan panel, but not while it has only the text that the build wrote down. That is `preview`. */
  readonly plan: Locator;
  readonly preview: Locator;
  readonly problems: Locator;
  readonly timeline: Locator;
  readonly notices: Locator;

  constructor(readonly page: Page) {
    this.editor = page.getByRole("textbox", { name: "Editor" });
    this.preview = page.locator(".scroller.preview");
    this.plan = page.getByRole("tabpanel", { name: "Plan" }).filter({ hasNot: this.preview });
    this.problems = page.getByRole("region", { name: "Problems" });
    this.timeline = page.getByRole("region", { name: "Timeline" });
    this.notices = page.locator(".notices");
  }

  button(name: string | RegExp, within: Page | Locator = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  entry(address: string): Locator {
    return this.plan.getByRole("article", { name: address, exact: true });
  }

  async visit(fragment: string): Promise<void> {
    await this.page.goto(new URL(fragment, this.page.url()).href);
  }

  async tab(name: string): Promise<Locator> {
    await this.page.getByRole("tab", { name }).click();
    return this.page.getByRole("tabpanel", { name });
  }

  /** Replaces the open file's text in one edit. */
  async write(text: string): Promise<void> {
    await this.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Presses keys in the editor. */
  async press(...keys: string[]): Promise<void> {
    await this.editor.focus();
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The lines of the open file, as far as they are on screen. */
  async text(): Promise<string> {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  async selects(expected: string): Promise<void> {
    await eventually(async () => assert.equal(await this.page.evaluate(() => String(getSelection())), expected));
  }

  async holds(expected: string): Promise<void> {
    await eventually(async () => assert.equal(await this.text(), expected));
  }

  async open(files: Record<string, string | Uint8Array>): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button("Open files").click()]);
    await chooser.setFiles(
      Object.entries(files).map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) })),
    );
  }

  /** Answers the dialog that asks for a path. */
  async name(path: string): Promise<void> {
    await this.page.getByRole("textbox", { name: "Path" }).fill(path);
    await this.page.keyboard.press("Enter");
  }

  /** A step of the timeline, such as "2 edit, apply" or "now". */
  step(name: string): Locator {
    return this.timeline.getByRole("radio", { name, exact: true });
  }

  /** Presses Apply, and waits for the step that it makes. */
  async apply(step: string): Promise<void> {
    await this.button("Apply").click();
    await this.step(step).waitFor();
  }

  /** A row of the State or the Cloud tab. */
  async row(tab: string, name: string | RegExp): Promise<Locator> {
    return (await this.tab(tab)).getByRole("article", { name, exact: true });
  }

  /** Fills in the open dialog, by the start of each field's label, and presses one of its buttons. */
  async answer(fields: Record<string, string>, button: string): Promise<void> {
    const dialog = this.page.getByRole("dialog");
    for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(new RegExp(`^${label}`)).fill(text);
    await this.button(button, dialog).click();
  }

  /** Types a line into the console, and gives its exchange. */
  async type(line: string): Promise<Locator> {
    const panel = await this.tab("Console");
    const earlier = await panel.locator(".exchange").count();
    await panel.getByRole("textbox").fill(line);
    await this.page.keyboard.press("Enter");
    const exchange = panel.locator(".exchange").nth(earlier);
    await exchange.waitFor();
    return exchange;
  }

  async create(path: string, text: string): Promise<void> {
    await this.button("New file").click();
    await this.name(path);
    await this.write(text);
  }
}

/** Waits until the element's text holds each of these. Runs of white space count as one space. */
export function shows(element: Locator, ...expected: string[]): Promise<void> {
  return eventually(async () => {
    const text = (await element.innerText()).replace(/\s+/g, " ");
    for (const part of expected) assert.ok(text.includes(part), `expected ${part} in: ${text.slice(0, 2000)}`);
  });
}

/** Waits until the element has the focus. A card can be on screen before it takes the keys. */
export function focused(element: Locator): Promise<void> {
  const hasFocus = () => element.evaluate((target) => target === document.activeElement);
  return eventually(async () => assert.ok(await hasFocus(), `${element} has no focus`));
}

export async function eventually(check: () => Promise<void>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}
