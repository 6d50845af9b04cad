// Draws updates of types that have no rules in `NAME-plans.rules`, and compares the mocks' plans with the real providers'.
//
// Usage: unshare -n node mock-providers/measure/plans/sample.mjs SEED [COUNT]
import { readFileSync } from "node:fs";
import { isError } from "../plugin.mjs";
import { Draw, isSettable, mended } from "./draw.mjs";
import { applied, Judge } from "./judge.mjs";
import { CLOUDS, flatten, linesAbout, typesOf } from "./members.mjs";

/** @import { Config } from "./draw.mjs" */
/** @import { Type } from "./members.mjs" */

const PROVIDERS = ["aws", "azurerm", "google", "kubernetes"];
/** The chance that a configuration has an optional member. */
const OPTIONAL = 0.15;
const [ATTEMPTS, REPAIRS] = [4, 12];

const [seed = "", count = "100"] = process.argv.slice(2);
const draw = new Draw(seed);
const pool = CLOUDS.filter(({ name }) => PROVIDERS.includes(name)).flatMap((cloud) => {
  const rules = readFileSync(
    new URL(`../../providers/${cloud.name}/${cloud.name}-plans.rules`, import.meta.url),
    "utf8",
  );
  const types = [...typesOf(cloud.name)].filter(([name]) => linesAbout(rules, name).length === 0);
  return types.map(([, read]) => ({ cloud, read }));
});
/** @type {Map<string, Judge>} */
const judges = new Map();
const totals = { updates: 0, right: 0, rightButFlagged: 0, wrongButFlagged: 0, wrong: 0, typesPassedOver: 0 };
while (totals.updates < Number(count) && pool.length > 0) {
  const { cloud, read } = draw.pick(pool.splice(Math.floor(draw.chance() * pool.length), 1));
  const judge = judges.get(cloud.name) ?? (await Judge.start(cloud.name, cloud.version));
  judges.set(cloud.name, judge);
  const type = read();
  const result = await update(judge, type);
  if (!result) {
    totals.typesPassedOver++;
    continue;
  }
  const isRight = result.differences.length === 0;
  const verdict = isRight ? (result.doubt ? "rightButFlagged" : "right") : result.doubt ? "wrongButFlagged" : "wrong";
  totals.updates++;
  totals[verdict]++;
  console.log(
    verdict,
    cloud.name,
    type.name,
    result.path,
    JSON.stringify(result.differences.slice(0, 2)).slice(0, 300),
  );
}
for (const judge of judges.values()) await judge.stop();
console.log(totals);

/**
 * One argument or block is set, changed or removed. Undefined if no two configurations were drawn that the real
 * provider accepts, or if it needs its API.
 * @param {Judge} judge
 * @param {Type} type
 */
async function update(judge, type) {
  const members = flatten(type.members).filter(isSettable);
  for (let attempt = 0; attempt < ATTEMPTS && members.length > 0; attempt++) {
    draw.values.clear();
    const first = await valid(
      judge,
      type,
      mended(
        draw,
        type,
        draw.object(type.members, () => OPTIONAL / (attempt + 1)),
      ),
    );
    const created = first && (await judge.real(type, null, first));
    if (!first || !created || !("planned" in created)) continue;
    for (let edit = 0; edit < ATTEMPTS; edit++) {
      const { path } = draw.pick(members);
      const second = await valid(
        judge,
        type,
        mended(draw, type, draw.edited(type.members, first, path), path.split(".")[0]),
      );
      if (!second || JSON.stringify(second) === JSON.stringify(first)) continue;
      const result = await judge.compare(type, applied(type.members, created.planned, type.sdk), second);
      return result && { ...result, path };
    }
  }
  return undefined;
}

/**
 * `config` with other values for the arguments that the real provider's validation refuses, if that satisfies it.
 * @param {Judge} judge
 * @param {Type} type
 * @param {Config} config
 */
async function valid(judge, type, config) {
  let mending = config;
  for (let repair = 0; repair < REPAIRS; repair++) {
    const errors = (await judge.plugin.validate("resource", type.name, mending).catch(() => undefined))?.filter(
      isError,
    );
    if (!errors || errors.length === 0) return errors && mending;
    for (const { path: steps, summary, detail } of errors) {
      const path = steps.filter((/** @type {string | number} */ step) => typeof step === "string").join(".");
      // An error about an Azure id has an example of one.
      const id = `${summary} ${detail}`.match(/^> (\/\S+)/m)?.[1];
      if (id) draw.values.set(path, [id, `${id}2`]);
      mending = draw.edited(type.members, mending, path);
    }
  }
  return undefined;
}
