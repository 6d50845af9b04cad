// Writes what was measured as a rules file. `docs/internals/measured-checks.md` describes the format.
import { isWithin, parent } from "../schema.mjs";
import { grouped } from "./classes.mjs";
import { passes } from "./tests.mjs";

/**
 * @typedef {import("./fit.mjs").Check} Check
 * @typedef {import("./relations.mjs").Relation} Relation
 * @typedef {import("./survey.mjs").Place} Place
 * @typedef {Map<string, string>} Entries The JSON of each type and check, by its key.
 */

/** Stands for the check that takes only the values that the table lists, and so not `""` either. */
const LISTED = "=";
const NOTHING = "{}";

/**
 * @param {import("./survey.mjs").Survey} survey
 * @param {Map<Place, { check: Check }>} lessons
 * @param {Record<string, any>} table Of the same version.
 * @param {Entries} earlier Those of the newer versions, whose checks keep their names.
 * @returns {Entries}
 */
export function entriesOf(survey, lessons, table, earlier) {
  /** @type {Entries} */
  const entries = new Map();
  const known = [...earlier].filter(([key]) => key.startsWith("check."));
  const names = new Map(known.map(([key, text]) => [text, key.slice("check.".length)]));
  let count = Math.max(-1, ...[...names.values()].map((name) => Number.parseInt(name, 36))) + 1;
  const nameOf = (/** @type {string} */ text) => {
    if (!names.has(text)) names.set(text, (count++).toString(36));
    return names.get(text);
  };
  // The most used checks get the shortest names.
  const uses = [...grouped([...lessons.values()], ({ check }) => JSON.stringify(check))];
  for (const [text] of uses.sort(([, a], [, b]) => b.length - a.length).slice(0, 36)) nameOf(text);
  const bySubject = grouped([...lessons], ([{ subject }]) => subject);
  for (const subject of survey.subjects) {
    /** @type {Record<string, any>} */
    const of = {};
    for (const [{ slot }, { check }] of bySubject
      .get(subject)
      ?.sort(([a], [b]) => (a.slot.path < b.slot.path ? -1 : 1)) ?? []) {
      // The keys of a map seem to be refused where it is the value beside them that is.
      if (check.rules.length === 0 && (slot.isKey || !check.unsure)) continue;
      const text = JSON.stringify(check);
      const listed = listedIn(table, `${subject.mode} ${subject.type}`, slot.member.path);
      // A table keeps the words of values that have spaces, where no rule can be read.
      if (listed && check.rules.length === 0) continue;
      const isListed = isSameList(check, listed);
      if (isListed && (check.except || check.rules.every(([test]) => passes(test, "")))) continue;
      const id = isListed ? LISTED : nameOf(text);
      if (!isListed) entries.set(`check.${id}`, text);
      const steps = slot.path.split(".");
      const last = steps.pop() ?? "";
      steps.reduce((outer, name) => (outer[name] ??= {}), of)[last] = id;
    }
    const relations = subject.saved.relations ?? [];
    const together = combinationsOf(relations);
    const entry = {
      of: Object.keys(of).length > 0 ? of : undefined,
      together: together.length > 0 ? together : undefined,
      framework: (subject.mode !== "resource" && relations.some(({ isFramework }) => isFramework)) || undefined,
    };
    entries.set(`${subject.mode}.${subject.type}`, JSON.stringify(entry));
  }
  return entries;
}

/**
 * @param {string} text Of a file that `rulesText` wrote.
 * @returns {[string, string][]}
 */
export function readEntries(text) {
  return [...text.matchAll(/^ {2}entry: (\S+) ([^\n]*)/gm)].map(([, key = "", json = ""]) => [key, json]);
}

/**
 * The file for one version. It has only the entries that differ from those of the files before it.
 * @param {string} title
 * @param {Entries} entries
 * @param {Entries} earlier
 * @param {(key: string) => boolean} hasType Whether this version has the type of that key.
 */
export function rulesText(title, entries, earlier, hasType) {
  // A type that was not measured in this version must not keep the checks of a newer one.
  const cleared = [...earlier.keys()].filter((key) => !entries.has(key) && hasType(key)).map((key) => [key, NOTHING]);
  const changed = /** @type {[string, string][]} */ ([...entries, ...cleared])
    .filter(([key, text]) => text !== (earlier.get(key) ?? NOTHING))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const lines = changed.map(([key, text]) => `  entry: ${key} ${text}\n`);
  return `# What ${title} checks. Written by mock-providers/measure/checks/main.mjs: do not edit.\nmeasured-checks\n${lines.join("")}`;
}

/**
 * @param {Record<string, any>} table
 * @param {string} key
 * @param {string} path
 * @returns {unknown[] | undefined}
 */
function listedIn(table, key, path) {
  const membersOf = (/** @type {any} */ more) => (typeof more?.of === "string" ? table[`pooled ${more.of}`] : more?.of);
  return path.split(".").reduce((more, name) => membersOf(more)?.[name]?.[2], table[key])?.among;
}

/**
 * @param {Check} check
 * @param {unknown[] | undefined} listed
 */
function isSameList({ rules, except = [] }, listed) {
  const [kind, values] = rules[0]?.[0] ?? [];
  if (!listed || rules.length > 1 || !kind?.startsWith("among") || except.some((value) => value !== "")) return false;
  return values.filter(Boolean).sort().join("\n") === listed.filter(Boolean).sort().join("\n");
}

/** @param {Relation[]} relations */
function combinationsOf(relations) {
  // Inside a set, the framework blames the set, which is then mistaken for the member whose check it is.
  const isPlausible = (/** @type {Relation} */ { kind, paths: [own = "", ...others] }) =>
    kind === "requires" || !others.some((other) => isWithin(other, own));
  const isMutual = (/** @type {string} */ kind) => ["conflicts", "exactly-one", "any-of"].includes(kind);
  const keyOf = (/** @type {Relation} */ { kind, paths }) =>
    `${kind} ${isMutual(kind) ? paths.toSorted() : kind === "requires" ? paths[0] : paths}`;
  const groups = [...grouped(relations.filter(isPlausible), keyOf)].sort(([a], [b]) => (a < b ? -1 : 1));
  return groups.map(([, group]) => {
    const { kind, operand } = /** @type {Relation} */ (group[0]);
    const owners = [...new Set(group.map(({ paths }) => paths[0] ?? ""))].sort();
    const paths = [...new Set([...owners, ...group.flatMap((relation) => relation.paths)])];
    let scope = kind.startsWith("type-") ? "" : parent(paths[0] ?? "");
    while (!paths.every((path) => isWithin(parent(path), scope))) scope = parent(scope);
    const names = paths.map((path) => path.slice(scope ? scope.length + 1 : 0)).join(" ");
    const last = isMutual(kind) ? owners.length : operand;
    return last === undefined ? [kind, scope, names] : [kind, scope, names, last];
  });
}
