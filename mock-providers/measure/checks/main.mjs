// Measures what providers check in a configuration, and writes their `*-checks.rules`.
// `docs/internals/measured-checks.md` is the manual.
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { packProviders } from "../../../scripts/providers.mjs";
import { releasesOf } from "../clouds.mjs";
import { binaryOf } from "../plugin.mjs";
import { azureIdTypes } from "./azure-ids.mjs";
import { Suggestions } from "./binary.mjs";
import { checksOf, grouped } from "./classes.mjs";
import { Survey } from "./survey.mjs";
import { entriesOf, readEntries, rulesText } from "./write.mjs";

/**
 * @typedef {import("./survey.mjs").Place} Place
 * @typedef {import("./learn.mjs").Lesson} Lesson
 * @typedef {import("../clouds.mjs").Cloud} Release
 */

const USAGE = "usage: unshare -n node mock-providers/measure/checks/main.mjs PROVIDER[@MAJOR]...";

/** These few recursive types take as long as all the others together, so only the newest version has their checks. */
const SLOW = /wafv2_(web_acl|rule_group)|quicksight|lexv2/;

const wanted = process.argv.slice(2).map((argument) => {
  const [name = "", major] = argument.split("@");
  const releases = releasesOf(name);
  return { releases, at: major ? releases.findIndex(({ version }) => version.startsWith(`${major}.`)) : 0 };
});
if (wanted.length === 0 || wanted.some(({ at }) => at < 0)) {
  console.error(USAGE);
  process.exit(2);
}
const packed = packProviders();
for (const { releases, at } of wanted) await measure(/** @type {Release} */ (releases[at]), releases.slice(0, at));

/**
 * @param {Release} release
 * @param {Release[]} newer Newest first. Their files are written already, and this one gets only what differs.
 */
async function measure(release, newer) {
  const { name, version, hasLater } = release;
  const earlier = new Map(newer.flatMap((other) => readEntries(fs.readFileSync(fileOf(other), "utf8"))));
  const survey = await Survey.open(name, version, (type) => newer.length === 0 || !SLOW.test(type));
  const places = await survey.checkedPlaces();
  survey.save();

  const next = newer.at(-1);
  const nextSurvey = next && (await Survey.open(name, next.version, (type) => !SLOW.test(type)));
  const inherited = nextSurvey ? await lessonsIn(nextSurvey, earlier) : new Map();
  // A later release of this major version may accept more, so only what the next major version still checks is kept.
  const fresh = hasLater && next ? [] : places.filter((place) => !inherited.has(keyOf(place)));
  const folder = dirname(survey.file);
  const checks =
    fresh.length > 0 ? await checksOf(survey, fresh, new Suggestions(binaryOf(name, version), folder)) : new Map();
  for (const place of places) if (inherited.has(keyOf(place))) checks.set(place, inherited.get(keyOf(place)));
  survey.save();
  if (hasLater && nextSurvey) survey.keepRelationsOf(nextSurvey);

  const table = tableOf(release);
  const entries = entriesOf(survey, checks, table, earlier);
  if ("normalise_resource_id" in survey.plugin.schemas.functions) {
    const kept = join(folder, "id-types.txt");
    if (!fs.existsSync(kept)) fs.writeFileSync(kept, await azureIdTypes(survey.plugin, binaryOf(name, version)));
    entries.set("functions", fs.readFileSync(kept, "utf8"));
  }
  await survey.plugin.stop();
  const hasType = (/** @type {string} */ key) => key.replace(".", " ") in table;
  fs.writeFileSync(fileOf(release), rulesText(`${name} ${version}`, entries, earlier, hasType));
  report(survey, checks);
}

/**
 * The checks that were written for a version, by the argument and its first answers.
 * @param {Survey} survey
 * @param {import("./write.mjs").Entries} entries
 * @returns {Promise<Map<string, Lesson>>}
 */
async function lessonsIn(survey, entries) {
  const places = await survey.checkedPlaces();
  await survey.plugin.stop();
  const [lessons, byName] = [new Map(), new Map()];
  for (const [{ mode, type }, some] of grouped(places, ({ subject }) => subject)) {
    const { of } = JSON.parse(entries.get(`${mode}.${type}`) ?? "{}");
    for (const place of some) {
      const name = `check.${place.slot.path.split(".").reduce((outer, step) => outer?.[step], of)}`;
      if (!entries.has(name)) continue;
      if (!byName.has(name))
        byName.set(name, { check: JSON.parse(entries.get(name) ?? ""), witnesses: [], missed: [] });
      lessons.set(keyOf(place), byName.get(name));
    }
  }
  return lessons;
}

/** @param {Place} place */
function keyOf({ subject, slot, print }) {
  return `${subject.mode} ${subject.type} ${slot.path} ${print}`;
}

/** @param {Release} release */
function fileOf({ table }) {
  return new URL(table.href.replace(/\.json$/, "-checks.rules"));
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
