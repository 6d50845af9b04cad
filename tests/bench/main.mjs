// The benchmarks. Each gives the rows of a table, and a row that has a target says whether it is met.
import { actions } from "./actions/main.mjs";
import { coldStart, commands } from "./commands.mjs";
import { firstPlan } from "./first-plan.mjs";
import { edits, growth, refusals } from "./growth.mjs";
import { scrolling } from "./page.mjs";
import { queries } from "./queries.mjs";
import { large, minimiser, replanBeside } from "./released.mjs";
import { replan } from "./replan.mjs";
import { typing } from "./typing.mjs";

const BENCHMARKS = {
  replan,
  "replan-beside": replanBeside,
  large,
  minimiser,
  commands,
  queries,
  "cold-start": coldStart,
  growth,
  edits,
  refusals,
  typing,
  scrolling,
  actions,
  "first-plan": firstPlan,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
for (const name of wanted) {
  if (!Object.hasOwn(BENCHMARKS, name)) throw new Error(`expected one of: ${Object.keys(BENCHMARKS).join(", ")}`);
  console.log(`\n${name}`);
  const rows = await BENCHMARKS[name]();
  console.table(rows);
  if (Object.values(rows).some(({ met }) => met === false)) process.exitCode = 1;
}
