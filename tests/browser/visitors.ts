// Other tabs and other people, for the tests of links and saved work.
import assert from "node:assert/strict";
import { Playground } from "./playground.js";
import { faultsOf } from "./site.js";

export function siteOf(ui: Playground): string {
  return ui.page.url().split("#")[0] ?? "";
}

/** Presses Share, and gives the link that it puts in the address bar. */
export async function share(ui: Playground): Promise<string> {
  await ui.button("Share").click();
  const link = await ui.page.getByRole("dialog", { name: "Share" }).getByRole("textbox", { name: "Link" }).inputValue();
  assert.equal(await ui.page.evaluate(() => location.href), link);
  return link;
}

export async function inFreshProfile(ui: Playground, url: string, body: (visitor: Playground) => Promise<void>) {
  const browser = ui.page.context().browser() ?? assert.fail("no browser");
  const context = await browser.newContext({ viewport: ui.page.viewportSize(), serviceWorkers: "block" });
  const faults = faultsOf(context, (asked) => asked.startsWith(siteOf(ui)));
  try {
    const visitor = new Playground(await context.newPage());
    await visitor.page.goto(url);
    await body(visitor);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

export async function newTab(ui: Playground, url = siteOf(ui)): Promise<Playground> {
  const tab = new Playground(await ui.page.context().newPage());
  await tab.page.goto(url);
  return tab;
}

/** Makes every later download of the engine fail, until `engine` is called. */
export async function withoutEngine(ui: Playground) {
  const context = ui.page.context();
  await context.route("**/*.wasm", (route) => route.abort());
  return { site: siteOf(ui), engine: () => context.unroute("**/*.wasm") };
}
