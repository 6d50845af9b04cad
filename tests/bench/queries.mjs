// Times every query that the page and the command line ask, at the usual size and at ten times that.
import fs from "node:fs";
import { openSession } from "../../wasm/lib/session.js";
import { applied, inTurns, LINEAR, rounded, succeeded } from "./clock.mjs";
import { SIZES } from "./commands.mjs";
import { pairs } from "./shop.mjs";

const FRAME_MS = 1000 / 60;

/** By name, the argument of each query. `text` is the configuration, and `plan` the JSON of its plan. */
function questions(text, plan) {
  const [path, address] = ["main.tf", "terraform_data.server3"];
  const after = (word) => ({ path, offset: text.lastIndexOf(word) + word.length });
  const [file, variable, call] = [{ path, text }, after("var.sta"), after("upper(")];
  const selection = { path, start: variable.offset };
  const layer = { file, depth: 0 };
  return {
    "assist.functions": null,
    "assist.complete": after("upper(random_pet."),
    "assist.signature": call,
    "assist.hover": variable,
    "assist.definition": variable,
    "assist.references": variable,
    "assist.rename": { ...variable, name: "tier" },
    "cloud.edit": { addFailure: { address, action: "update" } },
    "plan.read": plan,
    "explain.why": [0, null, false],
    "explain.instances": null,
    "explain.stages": address,
    "explain.block": [path, call.offset],
    "inspect.at": { ...selection, wish: { take: 20 } },
    "inspect.inline": { path },
    "inspect.nodes": selection,
    "inspect.instances": [address],
    "inspect.scopes": null,
    "inspect.evaluate": ["", `${address}.input`],
    "scenario.pieces": [layer],
    "scenario.cut": { layer, keys: ['/variable "stage"#0'] },
    "scenario.related": { files: [file], address, place: null },
    "scenario.openings": ["var.stage"],
    "scenario.replay": { files: [file], commands: [["apply"]] },
    "scenario.defaults": [file],
    "snippet.import": { address, id: "x" },
    "snippet.requirements": 'provider::time::rfc3339_parse("x")',
    "commands.read": ["plan", "-var=stage=prod"],
    "commands.snippets": [path, text, [[call.offset, call.offset + 1]]],
    "commands.leads": [[path, text]],
    "commands.streamErrors": [[["Summary", "Detail"]], null],
    "roots.find": [[path, text]],
    "roots.reach": [null, [[path, text]]],
    "modules.choose": ["~> 1.0", ["1.0.0", "1.2.0", "2.0.0"]],
    "console.isUnfinished": "[1,",
    "share.review": {
      steps: [
        { kind: "write", name: path, parts: [{ text }] },
        { kind: "run", parts: [{ text: "apply" }] },
      ],
      keep: [],
      keepsDrafts: false,
    },
  };
}

/** The views of the latest analysis, which have methods of their own. */
const VIEWS = { diffs: [[...Array(20).keys()]], graph: [], world: [], planText: [], planJson: [] };

async function timeAll(session, size) {
  const text = pairs(size);
  const request = { files: await applied(session, { "main.tf": text }), args: ["plan", "-var=stage=prod"] };
  succeeded(await session.analyze(request));
  const asked = Object.entries(questions(text, session.planJson()));
  const works = [
    ...asked.map((query) => [query[0], () => session.ask(query)]),
    ...Object.entries(VIEWS).map(([name, args]) => [name, () => session[name](...args)]),
  ];
  const times = {};
  for (const [name, work] of works) {
    if ((await work()) === null) throw new Error(`${name} has no answer`);
    [times[name]] = await inTurns([work], { warmUp: 10, rounds: 9 });
  }
  return times;
}

export async function queries() {
  const session = await openSession();
  const [usual, large] = [await timeAll(session, SIZES[0]), await timeAll(session, SIZES[1])];
  const types = fs.readFileSync(new URL("../../wasm/js/generated/types.ts", import.meta.url), "utf8");
  const untimed = [...types.matchAll(/^ {2}"(\w+\.\w+)": \[/gm)].filter(([, name]) => !(name in usual));
  if (untimed.length) throw new Error(`no benchmark for: ${untimed.map(([, name]) => name).join(", ")}`);
  const row = (name) => {
    // Below a millisecond, a ratio is mostly noise.
    const met = usual[name] <= FRAME_MS && large[name] <= Math.max(1, LINEAR * usual[name]);
    return [name, { "usual, ms": rounded(usual[name]), "ten times, ms": rounded(large[name]), met }];
  };
  return Object.fromEntries(Object.keys(usual).map(row));
}
