// Scrolling a long plan in Chromium.
import { setTimeout as sleep } from "node:timers/promises";
import { encodeLink, scenarioOfFiles } from "../../wasm/js/scenario/index.ts";
import { startSite } from "../browser/site.ts";

const FRAME_MS = 1000 / 60;

const percentile = (times, share) =>
  Number(times.toSorted((a, b) => a - b)[Math.floor(times.length * share)].toFixed(1));

async function open(site, files) {
  const context = await site.browser.newContext({ viewport: { width: 1280, height: 800 }, serviceWorkers: "block" });
  const page = await context.newPage();
  await page.goto(site.url + (files ? encodeLink(scenarioOfFiles(files)) : ""), { waitUntil: "commit" });
  await page.getByRole("tabpanel", { name: "Plan" }).getByRole("article").first().waitFor({ timeout: 120_000 });
  return page;
}

export async function scrolling() {
  const site = await startSite();
  const text = 'resource "terraform_data" "a" {\n  count = 2000\n  input = { index = count.index }\n}\n';
  const page = await open(site, { "main.tf": text });
  await sleep(3000);
  const frames = await page.evaluate(async () => {
    const scroller = document.querySelector("#panel-Plan .entries");
    const stamps = [];
    for (let frame = 0; frame < 600; frame++) {
      scroller.scrollTop += 100;
      stamps.push(await new Promise(requestAnimationFrame));
    }
    return stamps.slice(1).map((stamp, i) => stamp - stamps[i]);
  });
  await site.stop();
  const late = frames.filter((ms) => ms > 1.5 * FRAME_MS).length;
  return { "2,000 entries, 100 px a frame": { frames: frames.length, late, "95th, ms": percentile(frames, 0.95) } };
}
