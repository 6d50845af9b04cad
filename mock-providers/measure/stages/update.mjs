// Measures which computed attributes become unknown on an update, and on a change to which member.
//
// The arguments that a probe needs but does not change are unknown and ignored. Validation then sees the
// unknown and planning sees the state's value, so no valid literal is needed.
import { UNKNOWN } from "../msgpack.mjs";
import { Inventor, objectFor, restingValue } from "../prior.mjs";
import { attributesOf, blocksOf, child, isWithin, parent } from "../schema.mjs";

/**
 * @typedef {import("../subject.mjs").Subject} Subject
 * @typedef {import("../shape.mjs").Shape} Shape
 */

/**
 * @param {Subject} subject
 * @param {import("./create.mjs").Created[]} created
 */
export async function measureUpdate(subject, [bare, ...nested]) {
  if (!bare) return;
  const { findings } = subject;
  const changeable = subject.members().filter((path) => !parent(path) && updatesInPlace(subject, path));
  const [first] = changeable;
  if (!first) return void findings.measured.add("update");

  const together = await unknownAfter(subject, bare.shape, changeable);
  const sample = changeable.includes("tags") ? "tags" : (changeable.find((path) => subject.attribute(path)) ?? first);
  // The framework treats every update alike, unless the type has code of its own.
  const isAlike =
    together?.length === 0 ||
    (together && !findings.sdk && `${await unknownAfter(subject, bare.shape, [sample])}` === `${together}`);
  const each = isAlike
    ? changeable.map(() => together)
    : await Promise.all(changeable.map((path) => unknownAfter(subject, bare.shape, [path])));
  const worked = changeable.filter((_, at) => each[at]);
  if (worked.length === 0) return;

  findings.measured.add("update");
  for (const path of new Set(each.flatMap((unknown) => unknown ?? []))) {
    const causes = changeable.filter((_, at) => each[at]?.includes(path));
    if (worked.every((cause) => cause === path || causes.includes(cause))) findings.at(path).unknownOnUpdate = true;
    else findings.at(path).unknownWhen = causes.sort();
  }

  if (findings.sdk) return;
  const withComputed = nested.filter(({ shape }) =>
    [...findings.facts].some(([path, facts]) => facts.unknownOnCreate && shape.has(parent(path))),
  );
  for (const unknown of await Promise.all(withComputed.map(({ shape }) => unknownAfter(subject, shape, [sample])))) {
    for (const path of unknown?.filter(parent) ?? []) findings.at(path).unknownOnUpdate = true;
  }
}

/**
 * @param {Subject} subject
 * @param {string} member
 */
function updatesInPlace({ findings }, member) {
  const memberFacts = findings.facts.get(member);
  const inside = [...findings.facts].filter(([path]) => isWithin(path, member));
  const isMeasured = (memberFacts?.replaceOnChange ?? memberFacts?.replaceOnAdd) !== undefined;
  return isMeasured && !inside.some(([, facts]) => facts.replaceOnChange || facts.replaceOnAdd);
}

/**
 * The paths that are left out of the configuration and become unknown, or undefined if no update could be planned.
 * @param {Subject} subject
 * @param {Shape} before
 * @param {string[]} changed Top-level members.
 */
async function unknownAfter(subject, before, changed) {
  const inChanged = (/** @type {string} */ path) => changed.some((outer) => isWithin(path, outer));
  const direct = subject.members().filter((path) => changed.includes(parent(path)) && subject.attribute(path));
  const { shape, errors } = await subject.repaired([...before.keys(), ...changed, ...direct]);
  const kept = [...shape.keys()].filter((path) => !inChanged(path));
  const held = new Map([...shape].filter(([path]) => before.has(path) || !inChanged(path)));

  const inventor = new Inventor(subject);
  const build = () =>
    objectFor(subject.root, held, (path, attribute) => {
      const literal = shape.get(path);
      if (attribute.write_only) return null;
      if (kept.includes(path) && literal !== UNKNOWN) return literal;
      const isInvented = held.has(path) || subject.findings.facts.get(path)?.unknownOnCreate;
      const isPlain = held.has(path) || !Array.isArray(attribute.type) || attribute.type[0] === "object";
      return isInvented && isPlain
        ? inventor.value(path, attribute.type, literal)
        : restingValue(subject, path, attribute);
    });
  const ignored = kept.filter((path) => subject.attribute(path) && shape.get(path) === UNKNOWN);
  const outcome = errors.length > 0 ? { errors, change: undefined } : await inventor.plan(shape, build, ignored);

  if (outcome.change?.action !== "update") {
    const instead = {
      summary: `planned ${outcome.change?.action}`,
      detail: `${outcome.change?.replacePaths}`,
      path: "",
    };
    if (changed.length === 1) subject.fail(`update ${changed}`, outcome.change ? [instead] : outcome.errors);
    return undefined;
  }
  // The SDK also shows a computed attribute as unknown merely because the state has no value for it.
  const isSpurious = (/** @type {string} */ path) =>
    subject.findings.sdk && (parent(path) !== "" || !subject.attribute(path));
  const unknown = unknownPaths(subject.root, outcome.change.planned, "");
  return unknown.filter((path) => !shape.has(path) && !subject.cloud.derived.includes(path) && !isSpurious(path));
}

/**
 * @param {import("../schema.mjs").Block} block
 * @param {any} planned
 * @param {string} path
 * @returns {string[]}
 */
function unknownPaths(block, planned, path) {
  if (planned === UNKNOWN) return [path];
  if (Array.isArray(planned)) return unknownPaths(block, planned[0], path);
  if (!planned) return [];
  const attributes = attributesOf(block).flatMap(([name]) => (planned[name] === UNKNOWN ? [child(path, name)] : []));
  return [
    ...attributes,
    ...blocksOf(block).flatMap(([name, nested]) => unknownPaths(nested.block, planned[name], child(path, name))),
  ];
}
