// Other tabs and other people, for the tests of links and saved work.
import assert from "node:assert/strict";
import { eventually, Playground } from "./playground.js";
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

const ENGINE = /\.wasm(\.xz)?$/;

/** Makes every later download of the engine fail, until `engine` is called. */
export async function withoutEngine(ui: Playground) {
  const context = ui.page.context();
  await context.route(ENGINE, (route) => route.abort());
  return { site: siteOf(ui), engine: () => context.unroute(ENGINE) };
}

/** Every record of a table, as JSON. With `put`, it first writes those. */
export function records(
  ui: Playground,
  table: string,
  put: [string | [string, number], unknown][] = [],
): Promise<string> {
  return ui.page.evaluate(
    async ([name, entries]) => {
      const opening = indexedDB.open("planpad");
      await new Promise((resolve) => opening.addEventListener("success", resolve));
      const store = opening.result.transaction(name, "readwrite").objectStore(name);
      for (const [key, value] of entries) store.put(value, key);
      const [keys, values] = [store.getAllKeys(), store.getAll()];
      await new Promise((resolve) => store.transaction.addEventListener("complete", resolve));
      opening.result.close();
      return JSON.stringify(keys.result.map((key, i) => [key, values.result[i]]));
    },
    [table, put] as const,
  );
}

/** Waits until some saved workspace holds this text. */
export const isSaved = (ui: Playground, text: string) =>
  eventually(async () => assert.ok((await records(ui, "parts")).includes(JSON.stringify(text))));

/** Opens the Saved work dialog. */
export async function savedList(ui: Playground) {
  await ui.button(/Saved work|Not saved/).click();
  return ui.page.getByRole("dialog", { name: "Saved work" });
}
