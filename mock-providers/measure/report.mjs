// Says how much of a provider was measured, and why the rest was not.
import { attributesOf, blockAt, blocksOf, child } from "./schema.mjs";

/** @typedef {import("./subject.mjs").Subject} Subject */

/** @param {Subject[]} subjects */
export function coverage(subjects) {
  const resources = subjects.filter(({ mode }) => mode === "resource");
  const share = (/** @type {number} */ part, /** @type {number} */ whole) =>
    `${part} of ${whole} (${(Math.floor((1000 * part) / whole) / 10).toFixed(1)}%)`;
  /** @type {(among: Subject[], ...stages: ("create" | "replace" | "update" | "values")[]) => string} */
  const having = (among, ...stages) =>
    share(among.filter(({ findings }) => stages.every((stage) => findings.measured.has(stage))).length, among.length);

  // The deepest levels of the few recursive types would outnumber everything else.
  const members = resources.flatMap((subject) =>
    ["", ...subject.levels.flat()].flatMap((path) => membersOf(subject, path)),
  );
  const optional = members.filter(({ isOptional }) => isOptional);
  const all = subjects.flatMap(({ findings }) => [...findings.facts.values()]);
  const count = (/** @type {(facts: import("./findings.mjs").Facts) => unknown} */ test) => all.filter(test).length;
  return {
    "defaults and replacement": having(resources, "create", "replace"),
    defaults: having(resources, "create"),
    replacement: having(resources, "replace"),
    updates: having(resources, "update"),
    "allowed values, data sources included": having(subjects, "values"),
    "optional members seen left out": share(optional.filter(({ facts }) => facts.createSeen).length, optional.length),
    "members seen changed": share(
      members.filter(({ facts }) => (facts.replaceOnChange ?? facts.replaceOnAdd) !== undefined).length,
      members.length,
    ),
    "SDK / framework": [true, false]
      .map((sdk) => resources.filter((resource) => resource.findings.sdk === sdk).length)
      .join(" / "),
    "defaults / replacing members / lists of values / ranges": [
      count((facts) => facts.default !== undefined),
      count((facts) => facts.replaceOnChange || facts.replaceOnAdd),
      count((facts) => facts.among),
      count((facts) => facts.range),
    ].join(" / "),
  };
}

/** @param {Subject[]} subjects */
export function failures(subjects) {
  const lines = subjects.flatMap(({ mode, type, findings }) =>
    findings.failures.map((why) => `${mode} ${type} ${why}\n`),
  );
  return [...new Set(lines)].sort().join("");
}

/**
 * What a configuration can set in one block.
 * @param {Subject} subject
 * @param {string} path
 */
function membersOf({ root, findings }, path) {
  const block = blockAt(root, path) ?? {};
  const attributes = attributesOf(block).filter(
    ([name, attribute]) => (attribute.optional || attribute.required) && child(path, name) !== "id",
  );
  const blocks = blocksOf(block).filter(([name]) => child(path, name) !== "timeouts");
  return [
    ...attributes.map(([name, attribute]) => ({ name, isOptional: !attribute.required })),
    ...blocks.map(([name, nested]) => ({ name, isOptional: !nested.min_items })),
  ].map(({ name, isOptional }) => ({ isOptional, facts: findings.facts.get(child(path, name)) ?? {} }));
}
