// Measures which changes force replacement, by making arguments unknown and reading the paths that the provider names.
import { cover } from "../cover.mjs";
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
  if (seen.includes(true)) subject.findings.measured.add("replace");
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
 */
function fullState(subject, shape, inventor) {
  return objectFor(subject.root, shape, (path, own) =>
    shape.has(path) && !own.write_only
      ? inventor.value(path, own.type, shape.get(path))
      : restingValue(subject, path, own),
  );
}

/**
 * Every argument of `shape` is null, and there are no blocks.
 * @param {Subject} subject
 * @param {Shape} shape
 */
function emptyState(subject, shape) {
  return objectFor(subject.root, new Map(), (path, own) => (shape.has(path) ? null : restingValue(subject, path, own)));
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
