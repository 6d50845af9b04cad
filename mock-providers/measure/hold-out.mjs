// Checks the facts against plans that they were not measured from: ones with known values in place of unknowns.
//
// Only top-level attributes are compared, and the values are plain, so this understates how much a provider rewrites.
import { isDeepStrictEqual } from "node:util";
import { literal } from "./literal.mjs";
import { UNKNOWN } from "./msgpack.mjs";
import { Inventor, objectFor, restingValue } from "./prior.mjs";
import { attributesOf, parent } from "./schema.mjs";

/**
 * @typedef {import("./subject.mjs").Subject} Subject
 * @typedef {import("./shape.mjs").Shape} Shape
 * @typedef {{ check: "create" | "replace", miss?: string }} Trial
 */

const CHANGES_PER_TYPE = 3;

/**
 * A trial whose values the provider refuses is left out.
 * @param {Subject} subject Already measured.
 * @returns {Promise<Trial[]>}
 */
export async function holdOut(subject) {
  const { shape: bare } = await subject.repaired([]);
  const shape = new Map(
    [...bare].map(([path, value]) => [path, value === UNKNOWN ? literal(subject, path, 0) : value]),
  );
  const created = await planIfValid(subject, shape, () => subject.plan(shape));
  if (!created) return [];

  const wrong = attributesOf(subject.root).filter(([name, attribute]) => {
    if (attribute.write_only || subject.cloud.derived.includes(name)) return false;
    return !isDeepStrictEqual(created.planned[name], shape.get(name) ?? predictUnset(subject, name));
  });
  const misses = wrong.map(([name]) => `${name} = ${JSON.stringify(created.planned[name])}`);

  const isScalar = (/** @type {string} */ path) => typeof subject.attribute(path)?.type === "string";
  const scalars = subject.members().filter((path) => !parent(path) && isScalar(path));
  const spread = scalars.filter((_, at) => at % Math.ceil(scalars.length / CHANGES_PER_TYPE) === 0);
  const changes = await Promise.all(spread.map((name) => tryChange(subject, shape, name)));
  return [{ check: "create", miss: misses.join(", ") || undefined }, ...changes.flat()];
}

/**
 * @param {Subject} subject
 * @param {string} name
 */
function predictUnset({ findings, cloud, root }, name) {
  const facts = findings.facts.get(name) ?? {};
  if (facts.createSeen ? facts.unknownOnCreate : root.attributes?.[name]?.computed) return UNKNOWN;
  return cloud.markers[facts.from ?? ""] ?? facts.default ?? null;
}

/**
 * @param {Subject} subject
 * @param {Shape} before
 * @param {string} name
 * @returns {Promise<Trial[]>}
 */
async function tryChange(subject, before, name) {
  const [old, changed] = [before.get(name) ?? literal(subject, name, 0), literal(subject, name, 1)];
  if (old === changed) return [];
  const shape = new Map(before).set(name, changed);
  const inventor = new Inventor(subject);
  const build = () =>
    objectFor(subject.root, before, (path, attribute) =>
      path === name ? old : (before.get(path) ?? restingValue(subject, path, attribute)),
    );
  const change = await planIfValid(subject, shape, () => inventor.plan(shape, build));
  if (!change) return [];
  const facts = subject.findings.facts.get(name);
  const predicted = facts?.replaceOnChange ?? facts?.replaceOnAdd ?? false;
  const miss = predicted === change.replacePaths.includes(name) ? undefined : `${name} gives ${change.action}`;
  return [{ check: "replace", miss }];
}

/**
 * @param {Subject} subject
 * @param {Shape} shape
 * @param {() => Promise<import("./lab.mjs").Outcome>} plan
 */
async function planIfValid(subject, shape, plan) {
  return (await subject.validate(shape)).length > 0 ? undefined : (await plan()).change;
}
