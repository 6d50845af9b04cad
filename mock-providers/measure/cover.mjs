// Gets as many members as possible into probes that work: all in one if it can, and otherwise in ever smaller groups.
import { isWithin, parent } from "./schema.mjs";

/**
 * @template Result
 * @param {import("./subject.mjs").Subject} subject
 * @param {string[]} paths
 * @param {(paths: string[]) => Promise<Result | undefined>} attempt
 * @returns {Promise<Result[]>} In an order that does not depend on how the probes were batched.
 */
export async function cover(subject, paths, attempt) {
  const whole = await attempt(paths);
  if (whole !== undefined) return [whole];
  if (paths.length <= 1) return [];

  let outer = parent(paths[0] ?? "");
  while (!paths.every((path) => isWithin(path, outer))) outer = parent(outer);
  let groups = byBranch(subject, paths, outer);
  if (groups.length === 1) {
    // These are arguments of one block. If it fails without them too, none of them is to blame.
    if ((await attempt(outer ? [outer] : [])) === undefined) return [];
    const size = Math.ceil(paths.length / 4);
    groups = [0, 1, 2, 3].map((at) => paths.slice(at * size, (at + 1) * size)).filter((group) => group.length > 0);
  }
  return (await Promise.all(groups.map((group) => cover(subject, group, attempt)))).flat();
}

/**
 * A group for each block directly in `outer`, and one for `outer` itself and its arguments.
 * @param {import("./subject.mjs").Subject} subject
 * @param {string[]} paths
 * @param {string} outer
 * @returns {string[][]}
 */
function byBranch(subject, paths, outer) {
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const path of paths) {
    let branch = path;
    while (branch !== outer && parent(branch) !== outer) branch = parent(branch);
    if (subject.attribute(branch)) branch = outer;
    groups.set(branch, [...(groups.get(branch) ?? []), path]);
  }
  const [first = outer] = groups.keys();
  return groups.size === 1 && first !== outer ? byBranch(subject, paths, first) : [...groups.values()];
}
