// Takes every action of the page, on an input of the usual size and on one of ten times that, and finds its longest task.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serveHosts } from "../../browser/host-server.ts";
import { startSite } from "../../browser/site.ts";
import { Driver, watchWorkers } from "./driver.mjs";
import { TOURS } from "./tours.mjs";
import { CATEGORIES, DETAILS, longestTasks } from "./trace.mjs";

const SCALES = [1, 10];
/** A task may take this long, or twice the longest task of pasting the same text. */
const LEAST_LIMIT_MS = 100;

const { PLANPAD_ONLY = "", PLANPAD_TRACES } = process.env;

export async function actions() {
  const site = await startSite();
  const folder = fs.mkdtempSync(join(tmpdir(), "planpad-bench-"));
  const rows = {};
  try {
    for (const tour of TOURS) {
      for (const scale of tour.scales ?? SCALES) {
        if (!new RegExp(PLANPAD_ONLY).test(`${tour.name} x${scale}`)) continue;
        const lack = tour.needs?.();
        if (lack) console.log(`Skipped ${tour.name}. ${lack}`);
        else addRows(rows, tour.name, scale, await measure(site, folder, tour, scale));
      }
    }
  } finally {
    await site.stop();
    fs.rmSync(folder, { recursive: true });
  }
  return rows;
}

function addRows(rows, tour, scale, { longest, elapsed, failure }) {
  const limit = Math.round(Math.max(LEAST_LIMIT_MS, 2 * (longest.get("paste") ?? 0)));
  for (const [action, ms] of longest) {
    const { met = true, ...row } = rows[`${tour}: ${action}`] ?? {};
    rows[`${tour}: ${action}`] = {
      ...row,
      [`x${scale} task, ms`]: Math.round(ms),
      [`x${scale} limit`]: limit,
      [`x${scale} done, ms`]: Math.round(elapsed.get(action)),
      met: met && ms <= limit,
    };
  }
  if (!failure) return;
  console.error(`${tour} x${scale}:`, failure);
  rows[`${tour} x${scale}: could not be finished`] = { met: false };
}

async function measure(site, folder, tour, scale) {
  const context = await site.browser.newContext({
    viewport: { width: 1280, height: 800 },
    serviceWorkers: "block",
    // Without a graphics card, a spinner takes much of a core.
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const repositories = {};
  const hosts = await serveHosts(repositories);
  try {
    await context.route(/^https:/, async (route) => {
      const response = await route.fetch({ url: route.request().url().replace("https:/", hosts.url) });
      await route.fulfill({ response });
    });
    await context.addInitScript(watchWorkers);
    const page = await context.newPage();
    const ui = new Driver(page);
    await page.goto(site.url);
    await ui.sees('[aria-label="Code actions"]');
    await ui.quiet();

    const elapsed = new Map();
    const mark = (name) => page.evaluate((name) => void performance.mark(name), name);
    const act = async (name, action) => {
      await mark(`> ${name}`);
      const start = performance.now();
      await action();
      elapsed.set(name, performance.now() - start);
      await ui.quiet();
      await mark(`< ${name}`);
    };
    const onDisk = (name, content) => {
      fs.writeFileSync(join(folder, name), content);
      return join(folder, name);
    };
    const path = PLANPAD_TRACES && join(PLANPAD_TRACES, `${tour.name} x${scale}.json`);
    await site.browser.startTracing(page, { path, categories: path ? [...CATEGORIES, ...DETAILS] : CATEGORIES });
    const failure = await tour.take({ ui, act, scale, onDisk, repositories }).catch((error) => error);
    return { longest: longestTasks(JSON.parse(await site.browser.stopTracing())), elapsed, failure };
  } finally {
    await context.close();
    hosts.close();
  }
}
