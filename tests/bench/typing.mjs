// Typing in Chromium: how many frames after a key's character the new plan is painted.
import { setTimeout as sleep } from "node:timers/promises";
import { encodeLink, scenarioOfFiles } from "../../wasm/js/scenario/index.ts";
import { EXAMPLE } from "../../web/example.ts";
import { startSite } from "../browser/site.ts";
import { Driver } from "./actions/driver.mjs";
import { AWS_PROVIDER } from "./shop.mjs";
import { WORKLOADS } from "./workloads.mjs";

const FRAME_MS = 1000 / 60;
/** A quick typist's pace, out of step with the frames. */
const STEADY = { warmUp: 30, keys: 120, pause: (key) => sleep(100 + ((key * 7) % 17)) };
/** Compare starts 800 ms after a plan, so each of these keys comes just as it has begun. */
const HALTING = { warmUp: 6, keys: 40, pause: () => sleep(800) };

const AWS_SNIPPET = `${AWS_PROVIDER}
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = "demo" }
}
resource "aws_subnet" "private" {
  count      = 3
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 8, count.index)
}
`;

const publicModule = (name) => ({
  make: () => WORKLOADS.find((other) => other.name === name).make().files,
  isPublic: true,
});

/** `target` is the most frames by which the plan may follow the character, at the 95th percentile. */
const SUBJECTS = [
  { name: "the opening example", make: () => EXAMPLE, target: 0 },
  { name: "the opening example, with a state", make: () => EXAMPLE, isApplied: true, target: 0 },
  { name: "4 AWS resources", make: () => ({ "main.tf": AWS_SNIPPET }), target: 0 },
  { name: "aws-vpc", ...publicModule("aws-vpc"), target: 2 },
  { name: "aws-vpc, with a state", ...publicModule("aws-vpc"), isApplied: true },
  { name: "aws-eks", ...publicModule("aws-eks") },
  { name: "aws-eks, each key during Compare", ...publicModule("aws-eks"), pace: HALTING, meetsCompare: true },
  { name: "aws-eks, the same without Compare", ...publicModule("aws-eks"), pace: HALTING, lacksCompare: true },
];

export async function typing() {
  const site = await startSite();
  const rows = {};
  try {
    for (const subject of SUBJECTS) {
      if (!new RegExp(process.env.PLANPAD_ONLY ?? "").test(subject.name)) continue;
      if (process.env.PLANPAD_MODULES || !subject.isPublic)
        rows[subject.name] = rowOf(subject, await type(site, subject));
    }
  } finally {
    await site.stop();
  }
  return rows;
}

function rowOf({ target }, samples) {
  const at = (share, name) =>
    samples.map((sample) => sample[name]).sort((a, b) => a - b)[Math.floor(samples.length * share)];
  const both = (name) => `${Math.round(at(0.5, name))}, ${Math.round(at(0.95, name))}`;
  return {
    "frames behind: median, 95th": both("frames"),
    "same frame, %": Math.round((100 * samples.filter(({ frames }) => !frames).length) / samples.length),
    "character, ms": both("character"),
    "plan, ms": both("plan"),
    ...(target !== undefined && { target, met: at(0.95, "frames") <= target }),
  };
}

async function type(site, { make, isApplied, pace = STEADY, meetsCompare, lacksCompare }) {
  const context = await site.browser.newContext({ viewport: { width: 1280, height: 800 }, serviceWorkers: "block" });
  await context.addInitScript(watchCompare, lacksCompare);
  const page = await context.newPage();
  const ui = new Driver(page);
  const steps = [...scenarioOfFiles(make()).steps, ...(isApplied ? [{ kind: "run", args: ["apply"] }] : [])];
  await page.goto(site.url + encodeLink({ steps }), { waitUntil: "commit" });
  await ui.sees("#panel-Plan .totals");
  await ui.sees('[aria-label="Code actions"]');
  await page.evaluate(selectEndOf, "demo");
  // With a state, the plan shows the name only while it differs.
  await page.keyboard.press("x");
  await ui.sees("#panel-Plan article", "demox");
  await sleep(3000);

  const samples = [];
  for (let key = 0; key < pace.warmUp + pace.keys; key++) {
    await page.evaluate(watchKey, [key % 2 === 0, FRAME_MS]);
    await (meetsCompare && key > 0 ? page.evaluate(() => window.nextCompare()) : pace.pause(key));
    await page.keyboard.press(key % 2 ? "Backspace" : "y");
    samples.push(await page.evaluate(() => window.sample));
  }
  await context.close();
  return samples.slice(pace.warmUp);
}

/** In the page: puts the cursor before the closing quote of this string. */
function selectEndOf(word) {
  const editor = document.querySelector(".cm-content");
  const texts = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && ![word, `"${word}"`].includes(texts.currentNode.data));
  editor.focus();
  getSelection().collapse(texts.currentNode, texts.currentNode.data.indexOf(word) + word.length);
  return new Promise((resolve) => setTimeout(resolve, 200));
}

/** In the page: `window.nextCompare()` resolves when Compare's worker is given work. With `isOff` it gets none. */
function watchCompare(isOff) {
  let onWork;
  window.nextCompare = () => new Promise((resolve) => (onWork = resolve));
  window.Worker = class extends Worker {
    constructor(address, options) {
      super(address, options);
      this.isCompare = options?.name === "compare";
    }
    postMessage(message) {
      if (this.isCompare && isOff) return;
      super.postMessage(message);
      if (this.isCompare) onWork?.();
    }
  };
}

/** In the page: `window.sample` gives the times from the next key until the editor and the plan are painted with it. */
function watchKey([isAdded, frameMs]) {
  const painted = (selector) =>
    new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`${selector} never showed the key`)), 30_000);
      const element = document.querySelector(selector);
      const observer = new MutationObserver(() => {
        const text = element.textContent;
        if (!text.includes("demox") || text.includes("demoxy") !== isAdded) return;
        observer.disconnect();
        // A message that is posted in a frame's callback arrives once that frame is painted.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = ({ data: frame }) => resolve({ frame, at: performance.now() });
        requestAnimationFrame((frame) => port2.postMessage(frame));
      });
      observer.observe(element, { subtree: true, childList: true, characterData: true });
    });
  const pressed = new Promise((resolve) => addEventListener("keydown", resolve, { once: true, capture: true }));
  window.sample = Promise.all([pressed, painted(".cm-content"), painted("#panel-Plan")]).then(([key, typed, plan]) => ({
    character: typed.at - key.timeStamp,
    plan: plan.at - key.timeStamp,
    // By the clock, so that frames that were dropped count too.
    frames: plan.frame === typed.frame ? 0 : Math.max(1, Math.round((plan.frame - typed.frame) / frameMs)),
  }));
}
