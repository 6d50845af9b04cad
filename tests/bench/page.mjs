// The page in Chromium: from a key to the painted plan, and scrolling a long plan.
import { setTimeout as sleep } from "node:timers/promises";
import { encodeLink, scenarioOfFiles } from "../../wasm/js/scenario/index.ts";
import { EXAMPLE } from "../../web/example.ts";
import { startSite } from "../browser/site.ts";
import { WORKLOADS } from "./workloads.mjs";

const [WARM_UP, KEYS] = [40, 200];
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

/** In the page: the times from the next key until it is painted itself, the plan holds `text`, and that is painted. */
function watchPlan(text) {
  const panel = document.getElementById("panel-Plan");
  // A message posted in a frame's callback arrives once that frame is painted.
  const nextPaint = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now());
      requestAnimationFrame(() => port2.postMessage(0));
    });
  window.timing = new Promise((resolve) => {
    let pressed, echoed;
    addEventListener("keydown", (event) => ([pressed, echoed] = [event.timeStamp, nextPaint()]), {
      once: true,
      capture: true,
    });
    const observer = new MutationObserver(async () => {
      if (!panel.textContent.includes(text)) return;
      observer.disconnect();
      const [updated, painted] = [performance.now(), await nextPaint()];
      resolve({ key: (await echoed) - pressed, updated: updated - pressed, painted: painted - pressed });
    });
    observer.observe(panel, { subtree: true, childList: true, characterData: true });
  });
}

export async function typing() {
  const vpc = WORKLOADS.find(({ name }) => name === "aws-vpc");
  const subjects = [["the opening example", EXAMPLE, 16]];
  if (process.env.PLANPAD_MODULES) subjects.push(["aws-vpc", vpc.make().files, 50]);
  const site = await startSite();
  const rows = {};
  for (const [name, files, aim] of subjects) {
    const page = await open(site, files);
    await page.getByRole("textbox", { name: "Editor" }).getByText('"demo"').click();
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    await sleep(3000);
    const times = [];
    for (let key = 0; key < WARM_UP + KEYS; key++) {
      await page.evaluate(watchPlan, key % 2 ? '"demo"' : '"demox"');
      await page.keyboard.press(key % 2 ? "Backspace" : "x");
      times.push(await page.evaluate(() => window.timing));
      // A quick typist's pace, out of step with the frames.
      await sleep(100 + ((key * 7) % 17));
    }
    const [key, updated, painted] = ["key", "updated", "painted"].map((end) =>
      times.slice(WARM_UP).map((sample) => sample[end]),
    );
    rows[name] = {
      "key painted, median": percentile(key, 0.5),
      "key painted, 95th": percentile(key, 0.95),
      "updated, median": percentile(updated, 0.5),

      "painted, median": percentile(painted, 0.5),
      "painted, 95th": percentile(painted, 0.95),
      "aim, ms": aim,
    };
    await page.context().close();
  }
  await site.stop();
  return rows;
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
