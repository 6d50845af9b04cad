// Writes `aws-plans-volatile.rules`: the computed members of plugin-framework types that any update makes unknown,
// where the table does not say so. Its probes set every optional member, and some types have none to update.
//
// Usage: unshare -n node mock-providers/measure/plans/volatile.mjs
import { writeFileSync } from "node:fs";
import { UNKNOWN } from "../plugin.mjs";
import { Draw, isSettable, mended } from "./draw.mjs";
import { applied, Judge, within } from "./judge.mjs";
import { CLOUDS, flatten, typesOf } from "./members.mjs";

/** @import { Type } from "./members.mjs" */

const HEADER =
  "# Written by `mock-providers/measure/plans/volatile.mjs` from the provider's plans. Do not edit it.\n\n";
/** Larger types take most of a second for each plan. */
const MOST_MEMBERS = 400;
/** The chance that a drawn configuration has each optional block. */
const BLOCKS = [1, 0.5, 0.5, 0];

// The other providers have hardly any types of the framework.
for (const { name, version } of CLOUDS.filter(({ name }) => name === "aws")) {
  const judge = await Judge.start(name, version);
  let text = HEADER;
  for (const type of [...typesOf(name).values()].map((read) => read()).filter(({ sdk }) => !sdk)) {
    const paths = await volatile(judge, type);
    if (paths.length > 0) text += `resource.${type.name}\n  ${paths.join(",")} volatile\n`;
  }
  await judge.stop();
  writeFileSync(new URL(`../../providers/${name}/${name}-plans-volatile.rules`, import.meta.url), text);
}

/**
 * @param {Judge} judge
 * @param {Type} type
 */
async function volatile(judge, type) {
  const members = flatten(type.members);
  // An unknown in a member that can force replacement would do so, which these updates have not.
  const forces = (/** @type {string} */ path) =>
    members.some((member) => /[RA]/.test(member.flags) && `${path}.`.startsWith(`${member.path}.`));
  const candidates = members.filter(
    ({ flags, path }) => flags.includes("c") && !flags.includes("U") && !forces(path) && path !== "tags_all",
  );
  const editable = members.filter((member) => isSettable(member) && !member.inner && !forces(member.path));
  if (members.length > MOST_MEMBERS || candidates.length === 0 || editable.length === 0) return [];
  const draw = new Draw(type.name);
  const harmless = editable.find(({ path }) => path === "tags" || path.startsWith("timeouts."));
  const found = new Set();
  const kept = new Set();
  for (const chance of members.some((member) => member.inner && member.name !== "timeouts") ? BLOCKS : [0]) {
    const first = mended(
      draw,
      type,
      draw.object(type.members, ({ inner, flags }) => (inner && !flags.includes("c") ? chance : 0)),
    );
    const created = await judge.real(type, null, first);
    if (!created || !("planned" in created)) continue;
    const prior = applied(type.members, created.planned, false);
    const { path } = harmless ?? draw.pick(editable);
    const updated = await judge.real(type, prior, draw.given(type.members, first, path));
    if (!updated || !("planned" in updated) || within("", prior, updated.planned).length === 0) continue;
    for (const member of candidates.filter(({ path }) => isUnknown(created.planned, path))) {
      (isUnknown(updated.planned, member.path) ? found : kept).add(member.path);
    }
  }
  return [...found].filter((path) => !kept.has(path)).sort();
}

/**
 * Through the first of each kind of block. What lies inside an unknown does not count.
 * @param {any} object
 * @param {string} path
 */
function isUnknown(object, path) {
  return path.split(".").reduce((value, name) => (Array.isArray(value) ? value[0] : value)?.[name], object) === UNKNOWN;
}
