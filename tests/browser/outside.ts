// Visitors whose requests to other origins are noted, and handed to a local server. None leaves this computer.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import axe from "axe-core";
import type { BrowserContext, BrowserContextOptions } from "playwright-core";
import type { Repositories } from "../engine/hosts.js";
import { serveHosts } from "./host-server.js";
import { Playground, shows } from "./playground.js";
import { faultsOf, type Site, startSite } from "./site.js";

/** Someone with a fresh profile. `asked` lists their requests to other origins, as `HOST/PATH`. */
export class Visitor extends Playground {
  readonly asked: string[] = [];
  isOffline = false;

  get dialog() {
    return this.page.getByRole("dialog");
  }

  get rootPicker() {
    return this.page.getByRole("combobox", { name: "Root module" });
  }

  /** Presses the button that names the hosts, and gives its name. */
  async agree(): Promise<string> {
    const button = this.button(/^Download from /).last();
    const name = await button.innerText();
    await button.click();
    return name;
  }

  async more(item: string): Promise<void> {
    await this.button("More ways to open").click();
    await this.button(item).click();
  }

  /** Pastes as a person does, into whatever has the focus. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  /** The link that Share shows, whether or not something was left out of it. */
  async link(): Promise<string> {
    await this.button("Share").click();
    const link = await this.dialog.getByRole("textbox", { name: "Link" }).inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  async isAccessible(): Promise<void> {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() => globalThis.axe.run());
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      [],
    );
  }
}

interface Outside {
  hosts: Awaited<ReturnType<typeof serveHosts>>;
  /** Opens the site, at a fragment or a whole link, in a fresh profile. */
  visit(address?: string, options?: BrowserContextOptions): Promise<Visitor>;
}

let site: Site;
before(async () => {
  site = await startSite();
});
after(() => site.stop());

export function outsideTest(name: string, repositories: Repositories, body: (outside: Outside) => Promise<void>) {
  test(name, async () => {
    const hosts = await serveHosts(repositories);
    const contexts: BrowserContext[] = [];
    const faults: string[][] = [];
    const visit: Outside["visit"] = async (address = "", options = {}) => {
      const context = await site.browser.newContext({
        viewport: { width: 1280, height: 800 },
        serviceWorkers: "block",
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
      });
      contexts.push(context);
      context.setDefaultTimeout(30_000);
      faults.push(faultsOf(context, () => true));
      const visitor = new Visitor(await context.newPage());
      await context.route(
        ({ href }) => !href.startsWith(site.url),
        async (route) => {
          const address = route.request().url().replace("https://", "");
          visitor.asked.push(address);
          const answer = visitor.isOffline ? undefined : route.fetch({ url: `${hosts.url}/${address}` });
          const response = await answer?.catch(() => undefined);
          // The page may have given up on the request, or closed.
          await (response ? route.fulfill({ response }) : route.abort()).catch(() => undefined);
        },
      );
      await visitor.page.goto(new URL(address, site.url).href);
      if (!address) await shows(visitor.problems, "No problems");
      return visitor;
    };
    try {
      await body({ hosts, visit });
      assert.deepEqual(faults.flat(), []);
    } finally {
      for (const context of contexts) await context.close();
      hosts.close();
    }
  });
}
