// Writes each provider's `NAME-plans-learned.rules`: the defaults and the replacement of the members that its table
// lacks them for. The table's probes are mostly unknowns, which the code of some types refuses. These have values.
//
// Usage: unshare -n node mock-providers/measure/plans/learn.mjs [PROVIDER...]
import { writeFileSync } from "node:fs";
import { UNKNOWN } from "../plugin.mjs";
import { Draw, isSettable, mended } from "./draw.mjs";
import { applied, Judge } from "./judge.mjs";
import { CLOUDS, flatten, typesOf } from "./members.mjs";

/** @import { Member, Type } from "./members.mjs" */
/** @import { Config } from "./draw.mjs" */

const HEADER = "# Written by `mock-providers/measure/plans/learn.mjs` from the provider's plans. Do not edit it.\n\n";
/** Larger types take most of a second for each plan. */
const MOST_MEMBERS = 600;
const [DRAWS, AGREEING] = [7, 2];

const wanted = process.argv.slice(2);
for (const { name, version } of CLOUDS.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  const judge = await Judge.start(name, version);
  let text = HEADER;
  for (const read of typesOf(name).values()) {
    const lines = await learn(judge, read());
    if (lines.length > 0) text += `resource.${read().name}\n${lines.map((line) => `  ${line}\n`).join("")}`;
  }
  await judge.stop();
  writeFileSync(new URL(`../../providers/${name}/${name}-plans-learned.rules`, import.meta.url), text);
}

/**
 * @param {Judge} judge
 * @param {Type} type
 */
async function learn(judge, type) {
  const members = flatten(type.members).filter(isSettable);
  if (members.length > MOST_MEMBERS) return [];
  const draw = new Draw(type.name);
  const around = (/** @type {Member} */ { path }) => members.filter((outer) => path.startsWith(`${outer.path}.`));
  /** @type {Map<string, string[]>} */
  const byWord = new Map();
  let failures = 0;
  /** @type {(member: Member, trial: (config: Config) => Promise<string | undefined>) => Promise<void>} */
  const settle = async (member, trial) => {
    const seen = [];
    for (let round = 0; round < DRAWS && seen.length < AGREEING && failures < 3 * DRAWS; round++) {
      const start = draw.object(type.members, () => round / 40);
      const word = await trial(
        mended(draw, type, draw.given(type.members, start, member.path), member.path.split(".")[0]),
      );
      failures = word === undefined ? failures + 1 : 0;
      if (word !== undefined) seen.push(word);
    }
    const [word] = seen;
    if (word && seen.length === AGREEING && seen.every((other) => other === word)) {
      byWord.set(word, [...(byWord.get(word) ?? []), member.path]);
    }
  };
  for (const member of members) {
    const isInAttribute = around(member).some(({ facts }) => !facts.of);
    const isInSet = around(member).some(({ kind }) => kind === "set");
    const isOptional = !member.flags.includes("r") && !(member.facts.min > 0) && !member.flags.includes("w");
    if (isOptional && (member.flags.includes("?") || (isInAttribute && type.sdk))) {
      await settle(member, (config) => unsetWord(judge, type, member, config, isInAttribute));
    }
    const isUnmeasured =
      member.flags.includes("!") || (isInAttribute && !around(member).some(({ flags }) => flags.includes("R")));
    if (isUnmeasured && !isInSet && !member.inner && !member.flags.includes("w")) {
      await settle(member, (config) => replaceWord(judge, draw, type, member, config));
    }
  }
  return [...byWord].map(([word, paths]) => `${paths.join(",")} ${word}`);
}

/**
 * What a create plans for a member that is left out. Empty if the model does the same with no rule.
 * @param {Judge} judge
 * @param {Type} type
 * @param {Member} member
 * @param {Config} config
 * @param {boolean} isInAttribute
 */
async function unsetWord(judge, type, { path, flags }, config, isInAttribute) {
  const copy = structuredClone(config);
  const names = path.split(".");
  delete at(copy, names.slice(0, -1))?.[names.at(-1) ?? ""];
  const real = await judge.real(type, null, copy);
  if (!real || !("planned" in real)) return undefined;
  const value = at(real.planned, names.slice(0, -1))?.[names.at(-1) ?? ""];
  if (value === UNKNOWN) return flags.includes("c") && !isInAttribute ? "" : "computed";
  const isImplied = value == null || value === "" || typeof value === "object" || (isInAttribute && value === false);
  return isImplied || /\s/.test(value) ? "" : `default=${value}`;
}

/**
 * Whether changing the member's value replaces.
 * @param {Judge} judge
 * @param {Draw} draw
 * @param {Type} type
 * @param {Member} member
 * @param {Config} config
 */
async function replaceWord(judge, draw, type, { path }, config) {
  const text = (/** @type {Config} */ object) => JSON.stringify(at(object, path.split(".")));
  const edits = Array.from({ length: 6 }, () => draw.given(type.members, config, path));
  const edited = edits.find((other) => text(other).toLowerCase() !== text(config)?.toLowerCase());
  const created = edited && (await judge.real(type, null, config));
  if (!edited || !created || !("planned" in created)) return undefined;
  const prior = applied(type.members, created.planned, type.sdk);
  const real = await judge.real(type, prior, edited);
  if (!real || "error" in real) return undefined;
  if ("planned" in real) return text(real.planned) === text(prior) ? undefined : "update";
  return real.replacing.some((forcing) => forcing.replace(/\.\d+/g, "") === path) ? "replace" : undefined;
}

/**
 * Through the first of each kind of block.
 * @param {any} object
 * @param {string[]} names
 */
function at(object, names) {
  const first = (/** @type {any} */ value) => (Array.isArray(value) && typeof value[0] === "object" ? value[0] : value);
  return names.reduce((value, name) => first(value?.[name]), object);
}
