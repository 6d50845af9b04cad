// Writes each provider's `NAME-plans-scanned.rules` from the callbacks in its binary.
//
// Usage: node mock-providers/measure/plans/scan.mjs [PROVIDER...]
import { writeFileSync } from "node:fs";
import { binaryOf } from "../plugin.mjs";
import { Callbacks } from "./callbacks.mjs";
import { GoBinary } from "./go-binary.mjs";
import { COMPARISONS, MODELLED, OF_CHANGES, REWRITES } from "./known.mjs";
import { CLOUDS, flatten, typesOf } from "./members.mjs";

/** @import { Callback } from "./callbacks.mjs" */
/** @import { Member } from "./members.mjs" */

const HEADER = "# Written by `mock-providers/measure/plans/scan.mjs` from the provider's binary. Do not edit it.\n\n";

/** Where a member has a rewriting and a comparison, the one word that says both. */
const BOTH = [
  ["json", "any-policy", "policy"],
  ["json", "any-json", "json"],
  ["inline-policy", "any-policy", "inline-policy"],
  ["lower", "any-case", "lower"],
  ["upper", "any-case", "upper"],
  ["location", 'same-if: lower(replace(old, " ", "")) == lower(replace(new, " ", ""))', "location"],
];

const wanted = process.argv.slice(2);
for (const { name, version } of CLOUDS.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  const types = typesOf(name);
  const callbacks = new Callbacks(new GoBinary(binaryOf(name, version)), new Set(types.keys()));
  /** @type {Map<string, string[]>} */
  const sections = new Map();
  const counts = { types: types.size, notFound: 0, withCode: 0, leftUnsure: 0 };
  for (const [type, read] of types) {
    const members = new Map(flatten(read().members).map((member) => [member.path, member]));
    const found = callbacks.of(type, [...members.keys()]);
    const lines = found ? linesOf(found, members) : ["moves=unknown", "* unsure-of-change"];
    counts.notFound += Number(!found);
    counts.withCode += Number(lines.length > 0);
    counts.leftUnsure += Number(lines.some((line) => / unsure\S*$/.test(line)));
    const body = lines.map((line) => `  ${line}\n`).join("");
    if (body) sections.set(body, [...(sections.get(body) ?? []), `resource.${type}`]);
  }
  const text = [...sections].map(([body, names]) => `${names.join(" ")}\n${body}`).join("");
  writeFileSync(new URL(`../../providers/${name}/${name}-plans-scanned.rules`, import.meta.url), HEADER + text);
  console.log(name, counts);
}

/**
 * @param {Callback[]} callbacks
 * @param {Map<string, Member>} members
 */
function linesOf(callbacks, members) {
  /** @type {Map<string, Set<string>>} */
  const words = new Map();
  const say = (/** @type {string} */ path, /** @type {string} */ word) =>
    words.set(path, (words.get(path) ?? new Set()).add(word));
  const isArgument = (/** @type {string} */ path) => /[rob]/.test(members.get(path)?.flags ?? "") && path !== "id";
  for (const callback of callbacks) {
    const paths = callback.paths.filter(isArgument);
    if (callback.role === "whole" && !MODELLED.test(callback.func.name)) {
      const word = callback.actsOnNew && !OF_CHANGES.test(callback.func.name) ? "unsure" : "unsure-of-change";
      // Code that names a block and members of it looks only at those members.
      const innermost = paths.filter(
        (path) => !paths.some((other) => other.startsWith(`${path}.`)) && !/^tags/.test(path),
      );
      const isBlind = callback.paths.length === 0 && word === "unsure";
      for (const path of isBlind ? ["*"] : innermost) say(path, word);
    } else if (["compare", "rewrite", "modify"].includes(callback.role)) {
      for (const member of paths.flatMap((path) => members.get(path) ?? [])) {
        const word = wordFor(callback, member);
        if (word && (callback.role !== "compare" || isCompared(member.path, members, callbacks)))
          say(member.path, word);
      }
    }
  }
  /** @type {Map<string, string[]>} */
  const byWord = new Map();
  for (const [path, said] of [...words].sort(([a], [b]) => (a < b ? -1 : 1))) {
    for (const [rewriting = "", comparison = "", both = ""] of BOTH) {
      if (said.has(rewriting) && said.delete(comparison) && said.delete(rewriting)) said.add(both);
    }
    if (said.has("unsure")) said.delete("unsure-of-change");
    for (const word of said) byWord.set(word, [...(byWord.get(word) ?? []), path]);
  }
  const moves = callbacks.some(({ role }) => role === "move") ? ["moves=unknown"] : [];
  return [...moves, ...[...byWord].map(([word, paths]) => `${paths.join(",")} ${word}`)];
}

/**
 * @param {Callback} callback
 * @param {Member} member
 */
function wordFor({ role, func, calls }, member) {
  const names =
    calls.length === 1 && func.files?.length === 1 && /\.func\d+$/.test(func.name)
      ? [func.name, ...calls]
      : [func.name];
  const table = role === "compare" ? COMPARISONS : role === "rewrite" ? REWRITES : [];
  const word = table.find(([pattern]) => names.some((name) => pattern.test(name)))?.[1];
  if (word === undefined) return role === "rewrite" ? "unsure" : "unsure-of-change";
  const isForBlocks = /^stays-if|@blank/.test(word);
  // On a number or a flag, the comparison for blocks takes 1 and 0 for their counts.
  if (isForBlocks !== Boolean(member.inner)) return "unsure-of-change";
  // A formula sees a collection whole, where the provider compares each element.
  return word.startsWith("same-if") && !isForBlocks && !word.includes("sort(") && member.kind !== "string"
    ? "unsure-of-change"
    : word;
}

/**
 * The elements of a set are told apart by a hash first, which takes in every member unless the set has its own.
 * @param {string} path
 * @param {Map<string, Member>} members
 * @param {Callback[]} callbacks
 */
function isCompared(path, members, callbacks) {
  const hashed = callbacks.flatMap(({ role, paths }) => (role === "hash" ? paths : []));
  const sets = [...members.values()].filter((outer) => outer.kind === "set" && path.startsWith(`${outer.path}.`));
  return sets.every((set) => hashed.includes(set.path));
}
