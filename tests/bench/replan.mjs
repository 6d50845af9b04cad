// Times a warm re-plan in wasm after an edit, beside `tofu plan` on the same files, in one run.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { load } from "../../wasm/lib/index.js";
import { openSession } from "../../wasm/lib/session.js";
import { oracle } from "../conformance/lib/oracle.mjs";
import { WORKLOADS } from "./workloads.mjs";

/** Long enough for the wasm to be optimised, and then for a burst of other load not to decide the median. */
const [WARM_UP_MS, MEASURED_MS] = [2000, 4000];
const TOFU_RUNS = 5;
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** Each edit changes the file, so that nothing can be answered from the last result. */
async function timeEdits(plan, { files, edited }) {
  const times = [];
  const from = performance.now() + WARM_UP_MS;
  for (let edit = 0; performance.now() < from + MEASURED_MS; edit++) {
    const request = { files: { ...files, [edited]: `locals { edit = ${edit} }\n${files[edited]}` }, args: ["plan"] };
    const start = performance.now();
    const result = await plan(request);
    if (start >= from) times.push(performance.now() - start);
    if (!result.ok) throw new Error(`the plan failed: ${JSON.stringify(result.diagnostics[0])}`);
  }
  return median(times);
}

export async function replan() {
  if (!oracle.isInstalled()) {
    console.log("Installing OpenTofu to compare with. This needs micromamba.");
    execFileSync(fileURLToPath(new URL("../conformance/install-oracle", import.meta.url)), { stdio: "inherit" });
  }
  const [engine, session] = [await load(), await openSession()];
  const rows = {};
  const tofuTimes = new Map();
  for (const { name, target, needs, make } of WORKLOADS) {
    if (needs?.()) {
      console.log(`Not measured: ${name}. ${needs()}`);
      continue;
    }
    const workload = make();
    const key = JSON.stringify(workload.files);
    if (!tofuTimes.has(key)) tofuTimes.set(key, median(oracle.timePlans(workload.files, TOFU_RUNS)));
    const tofu = tofuTimes.get(key);
    const run = await timeEdits((request) => engine.run(request), workload);
    const page = await timeEdits((request) => session.analyze(request), workload);
    const ratio = Math.floor(tofu / run);
    rows[name] = {
      "tofu plan, ms": Math.round(tofu),
      "run, ms": Number(run.toFixed(2)),
      "times faster": ratio,
      target,
      met: ratio >= target,
      "page's analysis, ms": Number(page.toFixed(2)),
    };
  }
  return rows;
}
