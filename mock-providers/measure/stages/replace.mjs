// Measures which changes force replacement, by making arguments unknown and reading the paths that the provider names.
import { isDeepStrictEqual } from "node:util";
import { cover } from "../cover.mjs";
import { literal } from "../literal.mjs";
import { Inventor, objectFor, restingValue } from "../prior.mjs";
import { isWithin, nestedAt, parent } from "../schema.mjs";

/**
 * @typedef {import("../subject.mjs").Subject} Subject
 * @typedef {import("../shape.mjs").Shape} Shape
 * @typedef {"replaceOnChange" | "replaceOnAdd"} Fact
 */

/** A region other than the provider's. The `region` that aws adds to its types must be known, so it moves from here. */
const OTHER_REGION = "eu-west-1";

/** @param {Subject} subject */
export async function measureReplace(subject) {
  const seen = await Promise.all([measure(subject, "replaceOnChange"), measure(subject, "replaceOnAdd")]);
  if (!seen.includes(true)) return;
  const { findings } = subject;
  findings.measured.add("replace");
  const attributes = [...findings.facts].filter(([path]) => subject.attribute(path));
  // The SDK can see no change from a value to an unknown, as in a computed set, where another value would be one.
  for (const [, facts] of attributes) if (findings.sdk && facts.replaceOnAdd) facts.replaceOnChange = true;
  const doubtful = attributes.filter(([, facts]) => facts.replaceOnChange && facts.replaceOnAdd === false);
  await Promise.all(doubtful.map(([path]) => measureWithLiteral(subject, path)));
}

/**
 * A provider's own rules read an unknown as `""`, 0 or false, so where the two states disagree, a known value decides.
 * @param {Subject} subject
 * @param {string} path
 */
async function measureWithLiteral(subject, path) {
  const { shape, errors } = await subject.repaired([path]);
  const isBool = subject.attribute(path)?.type === "bool";
  const [old, next] = [literal(subject, path, isBool ? 1 : 0), literal(subject, path, 1)];
  if (errors.length > 0 || (!isBool && isDeepStrictEqual(old, next))) return;

  /** @type {(from: unknown, to: unknown) => Promise<boolean | undefined>} */
  const replaces = async (from, to) => {
    const known = new Map(shape).set(path, to);
    if ((await subject.validate(known)).length > 0) return undefined;
    const inventor = new Inventor(subject);
    const build = () => fullState(subject, known, inventor, { [path]: from });
    return (await inventor.plan(known, build)).change?.replacePaths.some((named) => isWithin(named, path));
  };
  const [onChange, onAdd] = await Promise.all([replaces(old, isBool ? false : next), replaces(null, next)]);
  const facts = subject.findings.at(path);
  facts.replaceOnChange = onChange ?? facts.replaceOnChange;
  facts.replaceOnAdd = onAdd ?? facts.replaceOnAdd;
}

/**
 * @param {Subject} subject
 * @param {Fact} fact
 */
async function measure(subject, fact) {
  const movesRegion =
    fact === "replaceOnChange" && subject.cloud.name === "aws" && subject.findings.facts.get("region")?.from;
  const attempt = async (/** @type {string[]} */ paths) => {
    const { shape, errors } = await subject.repaired(paths);
    if (movesRegion) shape.set("region", subject.cloud.markers.region);
    const inventor = new Inventor(subject);
    const build = () => ({
      ...(fact === "replaceOnChange" ? fullState(subject, shape, inventor) : emptyState(subject, shape)),
      ...(movesRegion && { region: OTHER_REGION }),
    });
    const outcome = errors.length > 0 ? { errors, change: undefined } : await inventor.plan(shape, build);
    if (!outcome.change && paths.length <= 1) subject.fail([fact, ...paths].join(" "), outcome.errors);
    return outcome.change && { changed: [...shape.keys()], replacePaths: outcome.change.replacePaths };
  };
  const members = subject.members();
  const whole = await attempt(members);
  const results = whole ? [whole] : (await attempt([])) ? await cover(subject, members, attempt) : [];

  for (const { changed, replacePaths } of results) {
    for (const path of changed) {
      if (isHiddenInSet(subject, path, replacePaths)) continue;
      const isAttribute = subject.attribute(path) !== undefined;
      const facts = subject.findings.at(path);
      facts[fact] ||= replacePaths.some((named) => (isAttribute ? isWithin(named, path) : named === path));
    }
  }
  return results.length > 0;
}

/**
 * Every argument of `shape` has another value.
 * @param {Subject} subject
 * @param {Shape} shape
 * @param {Inventor} inventor
 * @param {Record<string, unknown>} [given] Values that are not to be invented, by path.
 */
function fullState(subject, shape, inventor, given = {}) {
  return objectFor(subject.root, shape, (path, attribute) => {
    if (path in given) return given[path];
    const isChanged = shape.has(path) && !attribute.write_only;
    return isChanged ? inventor.value(path, attribute.type, shape.get(path)) : restingValue(subject, path, attribute);
  });
}

/**
 * Every argument of `shape` is null, and there are no blocks.
 * @param {Subject} subject
 * @param {Shape} shape
 */
function emptyState(subject, shape) {
  return objectFor(subject.root, new Map(), (path, attribute) =>
    shape.has(path) ? null : restingValue(subject, path, attribute),
  );
}

/**
 * A path cannot lead into a set, so where a set is named, the member that caused it is not.
 * @param {Subject} subject
 * @param {string} path
 * @param {string[]} replacePaths
 */
function isHiddenInSet(subject, path, replacePaths) {
  return replacePaths.some(
    (named) => isWithin(parent(path), named) && nestedAt(subject.root, named)?.nesting_mode === "set",
  );
}
