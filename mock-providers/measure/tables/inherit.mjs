// Fills the gaps in what was measured of an older major version with what is known of the next.
//
// Invariant: a fact passes only to a member that both schemas declare alike. Allowed values and combinations never
// pass, since a wrong one would refuse a valid configuration.
import { isDeepStrictEqual } from "node:util";
import { Findings } from "../findings.mjs";
import { attributeAt, nestedAt } from "../schema.mjs";

/**
 * @typedef {import("../schema.mjs").Block} Block
 * @typedef {{ block: Block, findings: Findings }} Known One type in one release.
 */

/** @type {Record<"create" | "replace" | "update", (keyof import("../findings.mjs").Facts)[]>} */
const FACTS_OF_STAGE = {
  create: ["createSeen", "default", "from", "unknownOnCreate"],
  replace: ["replaceOnChange", "replaceOnAdd"],
  update: ["unknownOnUpdate", "unknownWhen"],
};

/**
 * `own.findings` with each stage that it lacks taken from `next`.
 * @param {Known} own
 * @param {Known | undefined} next
 */
export function withInherited(own, next) {
  const lacking = /** @type {const} */ (["create", "replace", "update"]).filter(
    (stage) => !own.findings.measured.has(stage) && next?.findings.measured.has(stage),
  );
  // The two plugin libraries plan so differently that nothing carries over from one to the other.
  if (!next || lacking.length === 0 || isSdk(own) !== isSdk(next)) return own.findings;

  const findings = Findings.fromJSON(structuredClone(own.findings.toJSON()));
  findings.sdk ??= next.findings.sdk;
  findings.inherited = lacking.some((stage) => stage !== "update");
  for (const stage of lacking) findings.measured.add(stage);
  const names = lacking.flatMap((stage) => FACTS_OF_STAGE[stage]);
  for (const [path, facts] of next.findings.facts) {
    const given = names.filter((name) => facts[name] !== undefined);
    if (given.length === 0 || !isDeepStrictEqual(declaration(own.block, path), declaration(next.block, path))) continue;
    Object.assign(findings.at(path), Object.fromEntries(given.map((name) => [name, facts[name]])));
  }
  return findings;
}

/**
 * Whether two releases declare a type alike, apart from the `region` that aws 6 adds to nearly all.
 * @param {Block} own
 * @param {Block | undefined} next
 */
export function isAlike(own, next) {
  if (!next) return false;
  const { region, ...others } = next.attributes ?? {};
  const attributes = own.attributes?.region ? next.attributes : others;
  return isDeepStrictEqual(own, { ...next, attributes });
}

/** @param {Known} known */
function isSdk({ block, findings }) {
  const id = block.attributes?.id;
  return findings.sdk ?? Boolean(id?.optional && id.computed);
}

/**
 * What a member's facts depend on.
 * @param {Block} root
 * @param {string} path
 */
function declaration(root, path) {
  const attribute = attributeAt(root, path);
  return attribute ? [attribute.type, attribute.computed] : nestedAt(root, path)?.nesting_mode;
}
