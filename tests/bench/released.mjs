// Times re-plans, large commands and the minimiser beside the released build, in one process.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { applied, inTurns, rounded, succeeded, withEdit } from "./clock.mjs";
import { awsShop, pairs } from "./shop.mjs";
import { WORKLOADS } from "./workloads.mjs";

const RELEASE = "4fa65b4";
const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BUILD = join(ROOT, "target", "released");

/** Builds it the first time, which takes a few minutes. */
function releasedBuild() {
  if (fs.existsSync(join(BUILD, "wasm/lib/engine.wasm"))) return BUILD;
  fs.mkdirSync(BUILD, { recursive: true });
  const input = execFileSync("git", ["archive", RELEASE], { cwd: ROOT, maxBuffer: 2 ** 30 });
  execFileSync("tar", ["-x"], { cwd: BUILD, input });
  fs.cpSync(join(ROOT, ".tools"), join(BUILD, ".tools"), { recursive: true, verbatimSymlinks: true });
  execFileSync("npm", ["run", "prepare"], { cwd: BUILD, stdio: "inherit" });
  return BUILD;
}

/** The released build, and then this one. */
function bothBuilds() {
  const open = async (root) => {
    const from = (path) => import(pathToFileURL(join(root, "wasm", path)).href);
    const engine = await (await from("lib/session.js")).openSession();
    return {
      engine,
      ...(await from("js/scenario/minimise/goals.ts")),
      ...(await from("js/scenario/minimise/minimise.ts")),
    };
  };
  return Promise.all([releasedBuild(), ROOT].map(open));
}

function row([before, now], target) {
  const ratio = before / now;
  return {
    "released, ms": rounded(before),
    "now, ms": rounded(now),
    "times faster": rounded(ratio),
    target,
    met: ratio >= target,
  };
}

const REPLANS = {
  run: async (engine, request) => succeeded(await engine.run(request)),
  "with `plan` read": async (engine, request) => succeeded(await engine.run(request)).plan,
  analysis: async (engine, request) => succeeded(await engine.analyze(request)),
};

/** No re-plan may be slower than it was. Each has new engines, since a heap that large commands have used is slower. */
export async function replanBeside() {
  const rows = {};
  for (const { name, needs, make, isApplied } of WORKLOADS) {
    if (needs?.()) {
      console.log(`Not measured: ${name}. ${needs()}`);
      continue;
    }
    const { files, edited } = make();
    for (const [kind, replan] of Object.entries(REPLANS)) {
      const works = [];
      for (const { engine } of await bothBuilds()) {
        const start = isApplied ? await applied(engine, files) : files;
        works.push((edit) => replan(engine, { files: withEdit(start, edited, edit), args: ["plan"] }));
      }
      // About two seconds of each, whatever the workload's size.
      const [slowest] = (await inTurns(works, { warmUp: 20, rounds: 20 })).sort((a, b) => b - a);
      const rounds = Math.ceil(2000 / slowest);
      rows[`${name}: ${kind}`] = row(await inTurns(works, { warmUp: rounds, rounds }), 1);
    }
  }
  return rows;
}

const COMMANDS = {
  "plan, with a state": { args: ["plan"], hasState: true },
  "the same, reading `plan` too": { args: ["plan"], hasState: true, reads: "plan" },
  apply: { args: ["apply"] },
  destroy: { args: ["destroy"], hasState: true },
  test: { args: ["test"] },
  why: { args: ["why", "-var=team=search", "module.service[7].aws_vpc.this"], hasState: true },
};

/** Each command follows an edit of the configuration, as it does in the page. A new seed makes each apply write a new state. */
export async function large() {
  const [rows, builds, files] = [{}, await bothBuilds(), awsShop(2000)];
  const states = await Promise.all(builds.map(({ engine }) => applied(engine, files)));
  for (const [name, { args, hasState, reads = "text" }] of Object.entries(COMMANDS)) {
    const works = builds.map(({ engine }, at) => async (edit) => {
      return succeeded(
        await engine.run({
          files: withEdit(hasState ? states[at] : files, "main.tf", edit),
          args,
          seed: hasState ? 0 : edit,
        }),
      )[reads];
    });
    rows[name] = row(await inTurns(works, { warmUp: 3, rounds: 7 }), 2);
  }
  return rows;
}

/** From listing the goals to the smallest scenario, for one replacement in the middle of many blocks. */
export async function minimiser() {
  const [rows, builds] = [{}, await bothBuilds()];
  for (const size of [200, 2000]) {
    const [text, name] = [pairs(size), `name${size / 4}`];
    const write = (content) => ({ kind: "write", path: "main.tf", content });
    const edited = text.replace(`"${name}" {\n  length = 2`, `"${name}" {\n  length = 3`);
    const scenario = { steps: [write(text), { kind: "run", args: ["apply"] }, write(edited)] };
    const works = builds.map(({ engine, goalsOf, minimise, sizeOf }) => async () => {
      const goals = await goalsOf(engine, scenario);
      const goal = goals.find(({ title }) => title === `replace \`random_pet.${name}\``);
      const { lines } = sizeOf(await minimise(engine, scenario, goal, { goals }));
      if (lines > 5) throw new Error(`${lines} lines are left`);
    });
    rows[`${size} resources`] = row(await inTurns(works, { warmUp: 1, rounds: 3 }), 3);
  }
  return rows;
}
