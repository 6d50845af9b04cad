// The page in Firefox, whose worker has a stack of another size than Chromium's. Playwright cannot drive its releases.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { type Browser, launch, type Page } from "puppeteer-core";
import { encodeLink, scenarioOfFiles } from "../../wasm/js/scenario/index.js";
import { DEEP } from "../engine/extremes/index.mjs";
import { serveSite } from "./site.js";

const executablePath = process.env.PLANPAD_FIREFOX;

describe("Firefox", { skip: !executablePath && "Firefox is not installed" }, () => {
  let browser: Browser;
  let site: Awaited<ReturnType<typeof serveSite>>;
  let page: Page;
  before(async () => {
    site = await serveSite();
    browser = await launch({ browser: "firefox", executablePath, timeout: 120_000 });
    page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    await page.setViewport({ width: 1280, height: 800 });
  });
  after(async () => {
    await browser.close();
    site.close();
  });

  async function shows(selector: string, expected: string): Promise<void> {
    const holds = (within: string, text: string) => document.querySelector(within)?.textContent?.includes(text);
    await page.waitForFunction(holds, { polling: 100 }, selector, expected).catch(async () => {
      assert.fail(`expected ${expected} in: ${await page.$eval("body", (body) => body.textContent.slice(0, 3000))}`);
    });
  }

  test("plans as one types, applies and draws the graph", async () => {
    await page.goto(site.url);
    await shows("#panel-Plan .entries", "random_pet.cluster");
    await page.click(".cm-content");
    await page.keyboard.down("Control");
    await page.keyboard.press("End");
    await page.keyboard.up("Control");
    await page.keyboard.type('output "typed" { value = 6 * 707 }');
    await shows("#panel-Plan", "4242");
    await page.locator("button::-p-text(Apply)").click();
    await shows("#panel-Plan", "Applied");
    await page.click("#tab-Graph");
    await shows("#panel-Graph svg", "cluster");
  });

  for (const [name, files, expected] of DEEP) {
    test(name, async () => {
      await page.goto("about:blank");
      await page.goto(site.url + encodeLink(scenarioOfFiles(files)));
      await shows("main", expected);
    });
  }
});
