// Measures what a create plans for each member that the configuration leaves out.
import { cover } from "../cover.mjs";
import { UNKNOWN } from "../msgpack.mjs";
import { attributesOf, blocksOf, child } from "../schema.mjs";

/**
 * @typedef {import("../subject.mjs").Subject} Subject
 * @typedef {{ shape: import("../shape.mjs").Shape, change: import("../lab.mjs").Change }} Created
 */

/**
 * @param {Subject} subject
 * @returns {Promise<Created[]>} The creates that worked, the barest first.
 */
export async function measureCreate(subject) {
  const attempt = async (/** @type {string[]} */ paths) => {
    const { shape, errors } = await subject.repaired(paths);
    const outcome = errors.length > 0 ? { errors, change: undefined } : await subject.plan(shape);
    if (!outcome.change && paths.length <= 1) subject.fail(["create", ...paths].join(" "), outcome.errors);
    return outcome.change && { shape, change: outcome.change };
  };
  const bare = await attempt([]);
  if (!bare) return [];
  // A level at a time, so that each block is also seen left out of its parent.
  const nested = await Promise.all(subject.levels.map((level) => cover(subject, level, attempt)));
  const created = [bare, ...nested.flat()];

  subject.findings.sdk = bare.change.sdk;
  subject.findings.measured.add("create");
  for (const { shape, change } of created) observe(subject, shape, subject.root, "", change.planned);
  return created;
}

/**
 * @param {Subject} subject
 * @param {import("../shape.mjs").Shape} shape
 * @param {import("../schema.mjs").Block} block
 * @param {string} path
 * @param {any} planned
 */
function observe(subject, shape, block, path, planned) {
  if (typeof planned !== "object" || planned === null) return;
  for (const [name] of attributesOf(block)) {
    if (!shape.has(child(path, name))) record(subject, child(path, name), planned[name]);
  }
  for (const [name, nested] of blocksOf(block)) {
    const [inner, value] = [child(path, name), planned[name]];
    if (shape.has(inner)) observe(subject, shape, nested.block, inner, Array.isArray(value) ? value[0] : value);
    else if (inner === "timeouts") record(subject, inner, null);
    else record(subject, inner, value === UNKNOWN ? value : null);
  }
}

/**
 * @param {Subject} subject
 * @param {string} path
 * @param {unknown} value
 */
function record({ findings, cloud, seed }, path, value) {
  const facts = findings.at(path);
  if (facts.createSeen) return;
  const text = JSON.stringify(value);
  const [setting, marker] = Object.entries(cloud.markers).find(([, marker]) => text.includes(marker)) ?? [];
  if (value === UNKNOWN) facts.unknownOnCreate = true;
  else if (setting && value === marker) facts.from = setting;
  // Such a value was worked out from the probe's own arguments, so it says nothing about other configurations.
  else if (setting || text.includes(UNKNOWN) || seed.derived?.includes(path)) return;
  else if (value !== null) facts.default = value;
  facts.createSeen = true;
}
