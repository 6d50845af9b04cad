// Times a warm re-plan in wasm after an edit, beside `tofu plan` on the same files, in one run.
import { load } from "../../wasm/lib/index.js";
import { openSession } from "../../wasm/lib/session.js";
import { applied, median, rounded, succeeded, timed, withEdit } from "./clock.mjs";
import { timeTofu } from "./programs.mjs";
import { WORKLOADS } from "./workloads.mjs";

/** Long enough for the wasm to be optimised, and then for a burst of other load not to decide the median. */
const [WARM_UP_MS, MEASURED_MS] = [2000, 3000];
const TOFU_RUNS = 5;

async function timeEdits(plan, files, edited) {
  const times = [];
  const from = performance.now() + WARM_UP_MS;
  for (let edit = 0; performance.now() < from + MEASURED_MS; edit++) {
    const request = { files: withEdit(files, edited, edit), args: ["plan"] };
    const isWarm = performance.now() >= from;
    const ms = await timed(() => plan(request));
    if (isWarm) times.push(ms);
  }
  return median(times);
}

export async function replan() {
  const [engine, session] = [await load(), await openSession()];
  const run = async (request) => succeeded(await engine.run(request));
  const rows = {};
  const tofuTimes = new Map();
  for (const { name, target, needs, make, isApplied, asksAws } of WORKLOADS) {
    if (needs?.()) {
      console.log(`Not measured: ${name}. ${needs()}`);
      continue;
    }
    const { files, edited } = make();
    const key = JSON.stringify(files);
    if (!tofuTimes.has(key)) tofuTimes.set(key, timeTofu({ files, args: ["plan"], runs: TOFU_RUNS, asksAws }));
    const time = async (plan) => timeEdits(plan, isApplied ? await applied(engine, files) : files, edited);
    const [tofu, ours] = [tofuTimes.get(key), await time(run)];
    const ratio = Math.floor(tofu / ours);
    rows[name] = {
      "tofu plan, ms": Math.round(tofu),
      "run, ms": rounded(ours),
      "times faster": ratio,
      target,
      met: ratio >= target,
      "reading `plan` too, ms": rounded(await time(async (request) => (await run(request)).plan)),
      "page's analysis, ms": rounded(await time(async (request) => succeeded(await session.analyze(request)))),
    };
  }
  return rows;
}
