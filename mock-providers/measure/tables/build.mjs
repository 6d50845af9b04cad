// Puts together the tables of all of a provider's releases, from their schemas and from what was measured.
import { majorOf } from "../clouds.mjs";
import { Findings } from "../findings.mjs";
import { history } from "./history.mjs";
import { withInherited } from "./inherit.mjs";
import { tableOf } from "./write.mjs";

/**
 * @typedef {object} Release
 * @property {import("../clouds.mjs").Cloud} cloud
 * @property {import("../schema.mjs").Schemas} schemas
 * @property {Map<string, Findings>} found What was measured on this very release, by key.
 * @property {import("./files.mjs").Table} table As it was before this run.
 */

/** Lines that another tool writes. */
const FOREIGN = /^(action|identity|list) /;

/**
 * The schema of each type and of the `provider` block, by the key of its line.
 * @param {import("../schema.mjs").Schemas} schemas
 * @returns {Map<string, import("../schema.mjs").Schema>}
 */
export function keyed(schemas) {
  const all = new Map([["provider", withEnvironment(schemas.provider)]]);
  for (const mode of /** @type {const} */ (["resource", "data", "ephemeral"])) {
    for (const [name, schema] of Object.entries(schemas[mode])) all.set(`${mode} ${name}`, schema);
  }
  return all;
}

/**
 * The legacy SDK calls a setting required only while its environment variable is unset, as all are here. Someone who
 * leaves one out has set that variable.
 * @param {import("../schema.mjs").Schema} provider
 * @returns {import("../schema.mjs").Schema}
 */
function withEnvironment(provider) {
  const attributes = Object.entries(provider.block.attributes ?? {}).map(([name, { required, ...rest }]) => [
    name,
    required ? { ...rest, optional: true } : rest,
  ]);
  return { ...provider, block: { ...provider.block, attributes: Object.fromEntries(attributes) } };
}

/** @param {Release[]} releases Newest first. */
export function buildTables(releases) {
  /** @type {Map<string, import("./inherit.mjs").Known>[]} */
  const known = [];
  for (const { cloud, schemas, found } of releases) {
    const types = new Map();
    for (const [key, { block }] of keyed(schemas)) {
      const next = known.at(-1)?.get(key);
      const findings = withInherited({ block, findings: found.get(key) ?? new Findings() }, next);
      if (cloud.hasLater && next) noteLaterLimits(findings, next.findings);
      types.set(key, { block, findings });
    }
    known.push(types);
  }

  /** @type {Record<string, object>} */
  const histories = {};
  for (const key of new Set(known.flatMap((types) => [...types.keys()]))) {
    const versions = releases.flatMap(({ cloud }, at) =>
      [known[at]?.get(key) ?? []].flat().map((type) => ({ ...type, major: majorOf(cloud) })),
    );
    const traits = history(versions.toReversed(), releases.length);
    if (Object.keys(traits).length > 0) histories[`versions ${key}`] = traits;
  }

  return releases.map(({ cloud, schemas, table }, at) => {
    const found = new Map([...(known[at] ?? [])].map(([key, { findings }]) => [key, findings]));
    const foreign = Object.entries(table).filter(([key]) => (at === 0 && FOREIGN.test(key)) || key.startsWith("twin "));
    return { ...tableOf(cloud, keyed(schemas), found), ...Object.fromEntries(foreign), ...histories };
  });
}

/**
 * A later release of the same major version may allow whatever the next major version does.
 * @param {Findings} findings
 * @param {Findings} next
 */
function noteLaterLimits(findings, next) {
  for (const [path, facts] of findings.facts) {
    const { among, range } = next.facts.get(path) ?? {};
    if (!next.facts.has(path)) continue;
    const added = among?.filter((value) => !facts.among?.includes(value));
    if (facts.among && added?.length !== 0) facts.later = added ?? "any";
    if (facts.range && `${facts.range}` !== `${range}`) facts.later = "any";
  }
}
