// Measures what providers check in a configuration, and writes their `*checks.rules`.
// `docs/internals/measured-checks.md` is the manual.
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { packProviders } from "../../../scripts/providers.mjs";
import { releasesOf } from "../clouds.mjs";
import { binaryOf } from "../plugin.mjs";
import { azureIdTypes } from "./azure-ids.mjs";
import { Suggestions } from "./binary.mjs";
import { checksOf, grouped } from "./classes.mjs";
import { Survey } from "./survey.mjs";
import { entriesOf, rulesText } from "./write.mjs";

/**
 * @typedef {import("./survey.mjs").Place} Place
 * @typedef {import("./learn.mjs").Lesson} Lesson
 * @typedef {{ survey: Survey, checks: Map<Place, Lesson>, idTypes?: string }} Measured
 */

const USAGE = "usage: unshare -n node mock-providers/measure/checks/main.mjs [--newest COUNT] PROVIDER...";

const { values: options, positionals } = parseArgs({ options: { newest: { type: "string" } }, allowPositionals: true });
if (positionals.length === 0) {
  console.error(USAGE);
  process.exit(2);
}
const packed = packProviders();
for (const name of positionals) {
  // An older version starts from the checks of the next, and its file has only what differs.
  const [lessons, names, written] = [new Map(), new Map(), new Map()];
  /** @type {Measured | undefined} */
  let newer;
  for (const release of releasesOf(name).slice(0, Number(options.newest ?? Infinity))) {
    const measured = await measure(release, lessons, newer);
    const table = tableOf(release);
    const entries = entriesOf(measured.survey, measured.checks, table, names);
    if (measured.idTypes) entries.set("functions", measured.idTypes);
    const file = new URL(release.table.href.replace(/\.json$/, "-checks.rules"));
    fs.writeFileSync(
      file,
      rulesText(`${name} ${release.version}`, entries, written, (key) => key.replace(".", " ") in table),
    );
    report(measured.survey, measured.checks);
    newer = measured;
  }
}

/**
 * @param {import("../clouds.mjs").Cloud} release
 * @param {Map<string, Lesson>} lessons
 * @param {Measured | undefined} newer The next major version.
 * @returns {Promise<Measured>}
 */
async function measure({ name, version, hasLater }, lessons, newer) {
  const survey = await Survey.open(name, version);
  // The few recursive types take as long as all the others together.
  if (newer)
    survey.subjects = survey.subjects.filter(({ type }) => !/wafv2_(web_acl|rule_group)|quicksight|lexv2/.test(type));
  const places = await survey.checkedPlaces();
  const keyOf = (/** @type {Place} */ { subject, slot, print }) =>
    `${subject.mode} ${subject.type} ${slot.path} ${print.replace(/( [-x]+)+$/, "")}`;
  const inherited = new Map([...(newer?.checks ?? [])].map(([place, lesson]) => [keyOf(place), lesson]));
  // A later release of this major version may accept more, so only what the next major version still checks is kept.
  const fresh = hasLater ? [] : places.filter((place) => !inherited.has(keyOf(place)));
  const folder = dirname(survey.file);
  const checks =
    fresh.length > 0
      ? await checksOf(survey, fresh, new Suggestions(binaryOf(name, version), folder), lessons)
      : new Map();
  for (const place of places) if (inherited.has(keyOf(place))) checks.set(place, inherited.get(keyOf(place)));
  survey.save();
  if (hasLater) survey.keepRelationsOf(newer?.survey);

  const kept = join(folder, "id-types.txt");
  const hasIdFunctions = "normalise_resource_id" in survey.plugin.schemas.functions;
  if (hasIdFunctions && !fs.existsSync(kept))
    fs.writeFileSync(kept, await azureIdTypes(survey.plugin, binaryOf(name, version)));
  await survey.plugin.stop();
  return { survey, checks, idTypes: hasIdFunctions ? fs.readFileSync(kept, "utf8") : undefined };
}

/**
 * As it is shipped, which for an older version is with its patch applied.
 * @param {import("../clouds.mjs").Cloud} release
 * @returns {Record<string, any>}
 */
function tableOf({ table }) {
  const name = basename(table.pathname, ".json");
  const fetched = packed.files.find(([path]) => path === `tables/${name}.json`)?.[1];
  return JSON.parse(String(fetched ?? JSON.parse(packed.catalog).tables[name]));
}

/**
 * @param {Survey} survey
 * @param {Map<Place, Lesson>} checks
 */
function report({ plugin, subjects, file }, checks) {
  const sum = (/** @type {(subject: (typeof subjects)[number]) => number} */ count) =>
    subjects.reduce((total, subject) => total + count(subject), 0);
  const classes = [...grouped([...checks], ([, lesson]) => lesson)].sort(([, a], [, b]) => b.length - a.length);
  const lines = classes.map(([{ check, missed }, places]) => {
    const { subject, slot } = places.map(([place]) => place).reduce((first) => first);
    const some = missed.slice(-5).map((value) => String(value).slice(0, 40));
    return JSON.stringify({
      places: places.length,
      at: `${subject.mode} ${subject.type} ${slot.path}`,
      check,
      missed: some,
    });
  });
  const listing = join(dirname(file), "checks-found.jsonl");
  fs.writeFileSync(listing, `${lines.join("\n")}\n`);
  console.log(`${plugin.name} ${plugin.version}: each check is in ${listing}`);
  console.log(`  arguments probed: ${sum(({ slots }) => slots.length)}`);
  console.log(`  checked: ${checks.size}, by ${classes.length} checks`);
  console.log(`  marked unsure: ${[...checks.values()].filter(({ check }) => check.unsure).length}`);
  console.log(`  rules on combinations and counts: ${sum(({ saved }) => saved.relations?.length ?? 0)}`);
}
