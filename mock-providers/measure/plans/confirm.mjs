// Holds the plan rules against the real providers. For each type that has rules, it draws creates and updates from the
// members and the values that those rules name, and prints each kind of plan that differs without a doubt being stated.
//
// Usage: unshare -n node mock-providers/measure/plans/confirm.mjs PROVIDER [--only REGEX] [--rounds N] [--scanned]
//
// With `--record`, it keeps some plans in which a rule decides, as `mock-providers/tests/plans/PROVIDER.jsonl`.
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Draw, isSettable, mended } from "./draw.mjs";
import { applied, Judge, within } from "./judge.mjs";
import { CLOUDS, flatten, linesAbout, typesOf } from "./members.mjs";

/** @import { Outcome } from "./judge.mjs" */
/** @import { Type } from "./members.mjs" */

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "" },
    rounds: { type: "string", default: "3" },
    seed: { type: "string", default: "" },
    record: { type: "boolean", default: false },
    scanned: { type: "boolean", default: false },
  },
});
const cloud = CLOUDS.find(({ name }) => name === positionals[0]);
if (!cloud) throw new Error("Name a provider.");
const file = `../../providers/${cloud.name}/${cloud.name}-plans${options.scanned ? "-scanned" : ""}.rules`;
const rules = readFileSync(new URL(file, import.meta.url), "utf8");
const judge = await Judge.start(cloud.name, cloud.version);
/** @type {Map<string, string>} */
const recorded = new Map();
const totals = { types: 0, plans: 0, same: 0, inDoubt: 0, wrong: 0 };
for (const [name, read] of typesOf(cloud.name)) {
  const lines = new RegExp(options.only).test(name) ? linesAbout(rules, name) : [];
  if (lines.length > 0) await confirm(read(), lines);
}
await judge.stop();
console.log(totals);
if (options.record) {
  writeFileSync(new URL(`../../tests/plans/${cloud.name}.jsonl`, import.meta.url), [...recorded.values()].join(""));
}

/**
 * @param {Type} type
 * @param {string[]} lines
 */
async function confirm(type, lines) {
  const draw = new Draw(type.name + options.seed);
  const focus = flatten(type.members).filter(
    (member) => isSettable(member) && lines.some((line) => names(line, member.path)),
  );
  for (const { path } of focus) {
    const formulas = lines.filter((line) => names(line, path)).map((line) => line.match(/: (.*?)( -> |$)/)?.[1] ?? "");
    const constants = formulas.join(" ").match(/"[\w./:-]+"|(?<![\w["])\d+\b/g) ?? [];
    const values = [...new Set(constants)].flatMap((text) => (text === "0" ? [] : JSON.parse(text)));
    if (values.length > 0 && draw.chance() < 0.75) draw.values.set(path, [...values, 2, 50, "7.1", "6.2"]);
  }
  const likelihood = (/** @type {{path: string}} */ { path }) =>
    focus.some((member) => `${member.path}.`.startsWith(`${path}.`)) ? Math.min(0.5, 4 / focus.length) : 0;
  const reported = new Set();
  /** @type {(prior: any, config: any, path: string, told: string) => Promise<any>} */
  const plan = async (prior, config, path, told) => {
    const result = await judge.compare(type, prior, config);
    if (!result) return undefined;
    totals.plans++;
    totals[result.differences.length === 0 ? "same" : result.doubt ? "inDoubt" : "wrong"]++;
    for (const [place, real, mock] of result.doubt ? [] : result.differences.slice(0, 2)) {
      const kind = `${Boolean(prior)} ${place || JSON.stringify([real, mock])}`;
      const shown = (/** @type {any} */ value) => JSON.stringify(value).slice(0, 170);
      if (!reported.has(kind))
        console.log(`${type.name} ${told.slice(0, 260)} @${place} real ${shown(real)} mock ${shown(mock)}`);
      reported.add(kind);
    }
    const expected = brief(prior, result.real);
    if (result.differences.length === 0 && (prior || expected.refused)) {
      const probe = { provider: cloud?.name, settings: judge.settings, type: type.name, prior: lean(prior), config };
      const isRuled = lines.some((line) => isFor(line, path) && /^\S+ [a-z-]+: /.test(line));
      const kind = expected.refused
        ? JSON.stringify(result.mock)
        : `${path} ${Object.keys(expected)} ${expected.changes?.length === 0}`;
      if (isRuled || expected.refused)
        recorded.set(`${type.name.replace("_alb", "_lb")} ${kind}`, `${JSON.stringify({ probe, expected })}\n`);
    }
    return result.real;
  };
  totals.types++;
  let silences = 0;
  for (let round = 0; round < Number(options.rounds) * focus.length && silences < 3; round++) {
    const { path } = /** @type {{path: string}} */ (focus[round % focus.length]);
    const [top] = path.split(".");
    const start = draw.object(type.members, likelihood);
    const first = mended(draw, type, draw.chance() < 0.7 ? draw.edited(type.members, start, path) : start, top);
    const created = await plan(null, first, path, `new ${JSON.stringify(first).replaceAll('"', "")}`);
    silences += Number(!created);
    if (!created?.planned) continue;
    const second = mended(draw, type, draw.edited(type.members, first, path), top);
    const edits = within("", first, second).flatMap(([place, a, b]) =>
      place ? [[place, a, b]] : Object.keys({ ...a, ...b }).flatMap((key) => within(key, a[key], b[key])),
    );
    const told = edits.map(([place, a, b]) => `${place}: ${JSON.stringify(a)} to ${JSON.stringify(b)}`).join("; ");
    silences += Number(
      !(await plan(applied(type.members, created.planned, type.sdk), second, path, told.replaceAll('"', ""))),
    );
  }
}

/**
 * Whether a rule is for this member, or reads it.
 * @param {string} line
 * @param {string} path
 */
function names(line, path) {
  const [paths = "", ...words] = line.replace(/ -> .*/, "").split(" ");
  if (/^(un)?sure/.test(words[0] ?? "")) return false;
  const block = paths.slice(0, paths.lastIndexOf(".") + 1);
  const read =
    words
      .join(" ")
      .replace(/\b(prior|config|given|has|changed|top)\./g, "")
      .match(/[a-z][\w.]+/g) ?? [];
  return isFor(line, path) || read.some((name) => name === path || block + name === path);
}

/**
 * @param {string} line
 * @param {string} path
 */
function isFor(line, path) {
  const patterns = line.slice(0, line.indexOf(" ")).split(",");
  return patterns.some((pattern) => new RegExp(`^${pattern.replace("*", ".*")}$`).test(path));
}

/**
 * What a recording holds of the real provider's answer: the top-level members that force replacement, or that change.
 * @param {any} prior
 * @param {Outcome} real
 * @returns {{refused?: true, replaces?: string[], changes?: string[]}}
 */
function brief(prior, real) {
  if ("error" in real) return { refused: true };
  if ("replacing" in real)
    return { replaces: [...new Set(real.replacing.map((path) => path.replace(/\..*/, "")))].sort() };
  /** @type {(value: any) => string} */
  const text = (value) =>
    value && typeof value === "object"
      ? `[${(Array.isArray(value) ? value.map(text) : Object.entries(value).map(([key, inner]) => key + text(inner))).sort()}]`
      : JSON.stringify(value ?? null);
  return {
    changes: Object.keys(real.planned)
      .filter((name) => text(real.planned[name]) !== text(prior?.[name]))
      .sort(),
  };
}

/**
 * Without its top-level nulls, which are implied.
 * @param {any} object
 */
function lean(object) {
  return object && Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));
}
