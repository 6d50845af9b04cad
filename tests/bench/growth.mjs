// How time and memory grow with the number of instances and of edits, and what a refusal costs.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { load } from "../../wasm/lib/index.js";
import { RUNAWAY } from "../engine/extremes/index.mjs";
import { LINEAR, median } from "./clock.mjs";

const REFUSAL_MB = 512;
/** The slowest refusal, against the plainest way to use up the budget: a step must cost about the same however it is spent. */
const REFUSAL_SPREAD = 2;

const SHAPES = {
  count: (n) => `resource "terraform_data" "a" {\n  count = ${n}\n  input = count.index\n}\n`,
  for_each: (n) => `resource "terraform_data" "a" {
  for_each = { for pair in setproduct(range(${n / 100}), range(100)) : join("-", pair) => pair }
  input    = each.value
}\n`,
  "half refer to the other half": (n) =>
    `${SHAPES.count(n / 2)}resource "terraform_data" "b" {\n  count = ${n / 2}\n  input = terraform_data.a[count.index].id\n}\n`,
  "half pick from a splat of the other half": (n) =>
    `${SHAPES.count(n / 2)}resource "terraform_data" "b" {\n  count = ${n / 2}\n  input = element(terraform_data.a[*].id, count.index)\n}\n`,
  "separate blocks": (n) =>
    Array.from({ length: n }, (_, i) => `resource "terraform_data" "a${i}" {\n  input = ${i}\n}\n`).join(""),
};

/** Each in a process of its own, since wasm memory never shrinks. */
function measure(files, args, runs) {
  const script = fileURLToPath(new URL("measure.mjs", import.meta.url));
  const input = JSON.stringify({ files: typeof files === "string" ? { "main.tf": files } : files, args, runs });
  return JSON.parse(execFileSync(process.execPath, ["--import", "tsx", script], { input }));
}

/** The two sizes take turns, so that a change in the machine's speed meets both. */
async function timeBySize(engine, make) {
  const times = { 1000: [], 10000: [] };
  for (let round = -2; round < 15; round++) {
    for (const size of [1000, 1000, 1000, 10000]) {
      const files = { "main.tf": `locals { edit = ${performance.now()} }\n${make(size)}` };
      const start = performance.now();
      await engine.run({ files, args: ["plan"] });
      if (round >= 0) times[size].push(performance.now() - start);
    }
  }
  return Object.values(times).map(median);
}

export async function growth() {
  const [rows, engine] = [{}, await load()];
  for (const [name, make] of Object.entries(SHAPES)) {
    const [small, large] = [1000, 10000].map((n) => measure(make(n), ["plan"], 3));
    const [smallMs, largeMs] = await timeBySize(engine, make);
    const [time, memory] = [largeMs / smallMs, large.grownMb / small.grownMb];
    rows[name] = {
      "1,000, ms": Math.round(smallMs),
      "10,000, ms": Math.round(largeMs),
      "time grows": Number(time.toFixed(1)),
      "1,000, MB": Math.round(small.grownMb),
      "10,000, MB": Math.round(large.grownMb),
      "memory grows": Number(memory.toFixed(1)),
      met: small.ok && large.ok && time <= LINEAR && memory <= LINEAR,
    };
  }
  return rows;
}

export function edits() {
  const [few, many] = [500, 5000].map((runs) => measure(SHAPES["half refer to the other half"](20), ["plan"], runs));
  const met = many.ok && many.memoryMb <= few.memoryMb * 1.02;
  return { "20 instances": { "after 500 edits, MB": few.memoryMb, "after 5,000, MB": many.memoryMb, met } };
}

export function refusals() {
  const all = RUNAWAY.map(({ name, files, args }) => ({ name, ...measure(files, args, 1) }));
  const plainest = all.find(({ name }) => name === "loops in loops");
  const worst = all.toSorted((a, b) => b.ms - a.ms).slice(0, 8);
  const biggest = all.toSorted((a, b) => b.memoryMb - a.memoryMb).slice(0, 3);
  const row = ({ name, ms, memoryMb }) => [
    name,
    { ms: Math.round(ms), MB: Math.round(memoryMb), met: ms <= REFUSAL_SPREAD * plainest.ms && memoryMb < REFUSAL_MB },
  ];
  return Object.fromEntries([plainest, ...worst, ...biggest].map(row));
}
