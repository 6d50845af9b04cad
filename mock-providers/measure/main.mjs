// Measures providers and writes their tables. `docs/internals/cloud-tables.md` is the manual.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { majorOf, NAMES, releasesOf } from "./clouds.mjs";
import { holdOut } from "./hold-out.mjs";
import { Lab } from "./lab.mjs";
import { Plugin } from "./plugin.mjs";
import { coverage, failures } from "./report.mjs";
import { save, savedFindings, workFolder } from "./saved.mjs";
import { measureCreate } from "./stages/create.mjs";
import { measureReplace } from "./stages/replace.mjs";
import { measureUpdate } from "./stages/update.mjs";
import { measureUpgrades } from "./stages/upgrade.mjs";
import { measureValues } from "./stages/values.mjs";
import { Subject } from "./subject.mjs";
import { buildTables, keyed } from "./tables/build.mjs";
import { readTables, writeTables } from "./tables/files.mjs";
import { isAlike } from "./tables/inherit.mjs";
import { findingsIn } from "./tables/read.mjs";

/** @typedef {import("./tables/build.mjs").Release} Release */

const USAGE = `usage: unshare -n node mock-providers/measure/main.mjs [--saved] [--only REGEX] [--upgrades] [--hold-out] [NAME[@MAJOR]]...
NAME is one of: ${NAMES.join(" ")}`;

/** The hold-out check takes one in so many of the measured resource types. */
const SAMPLE = 6;

const { values: options, positionals } = parseArgs({
  options: {
    saved: { type: "boolean" },
    only: { type: "string" },
    upgrades: { type: "boolean" },
    "hold-out": { type: "boolean" },
  },
  allowPositionals: true,
});
const wanted = (positionals.length > 0 ? positionals : NAMES).map((word) => word.split("@"));
if (wanted.some(([name = ""]) => !NAMES.includes(name))) {
  console.error(USAGE);
  process.exit(2);
}
for (const [name = "", major] of wanted) {
  const releases = await loadReleases(name);
  for (const [at, release] of releases.entries()) {
    if (major === undefined || major === majorOf(release.cloud)) await measureRelease(release, releases, at);
  }
  // A run for one release may be one of many, and the last of them is followed by `--saved`.
  if (major === undefined) writeTables(releasesOf(name), buildTables(releases));
}

/**
 * @param {string} name
 * @returns {Promise<Release[]>}
 */
async function loadReleases(name) {
  const clouds = releasesOf(name);
  const tables = readTables(clouds);
  const releases = [];
  for (const [at, cloud] of clouds.entries()) {
    const plugin = await Plugin.start(name, cloud.version);
    await plugin.stop();
    const table = tables[at]?.about?.version === cloud.version ? tables[at] : {};
    const found = savedFindings(cloud);
    for (const key of keyed(plugin.schemas).keys()) {
      const findings = found.get(key) ?? findingsIn(table, key);
      if (findings) found.set(key, findings);
    }
    releases.push({ cloud, schemas: plugin.schemas, found, table });
  }
  return releases;
}

/**
 * @param {Release} release
 * @param {Release[]} releases
 * @param {number} at
 */
async function measureRelease({ cloud, schemas, found }, releases, at) {
  const plugin = Object.assign(new Plugin(cloud.name, cloud.version), { schemas });
  const lab = new Lab(plugin);
  const subjects = /** @type {const} */ (["resource", "data"]).flatMap((mode) =>
    Object.entries(schemas[mode])
      .filter(([type]) => new RegExp(options.only ?? "").test(type))
      .map(([type, schema]) => new Subject(lab, cloud, mode, type, schema)),
  );
  const canPlan = !options.saved && (await configure(plugin, cloud));

  for (const subject of subjects.toSorted((a, b) => a.rank - b.rank)) {
    const known = found.get(subject.key);
    const isTried = known && known.measured.size + known.failures.length > 0;
    const isDue = !options.saved && !options.upgrades && (options.only !== undefined || !isTried);
    if (isDue) await measureType(subject, canPlan, releases[at - 1]?.schemas.resource[subject.type]?.block);
    else if (known) subject.findings = known;
    if (subject.mode === "resource" && subject.version > 0 && (isDue || options.upgrades)) {
      const earlier = releases.slice(at + 1).flatMap((older) => older.schemas.resource[subject.type] ?? []);
      await measureUpgrades(subject, earlier);
    } else if (!isDue) continue;
    found.set(subject.key, subject.findings);
    save(cloud, subject.key, subject.findings);
  }

  const report = join(workFolder(cloud), "failures.txt");
  fs.writeFileSync(report, failures(subjects));
  console.log(`${cloud.name} ${cloud.version}: what failed is in ${report}`);
  for (const [what, figure] of Object.entries(coverage(subjects))) console.log(`  ${what}: ${figure}`);
  if (options["hold-out"] && canPlan) await checkSample(subjects);
  await plugin.stop();
}

/**
 * False for a release that cannot be configured offline. It can still validate.
 * @param {Plugin} plugin
 * @param {import("./clouds.mjs").Cloud} cloud
 */
async function configure(plugin, cloud) {
  try {
    await plugin.configure(cloud.markers);
    return true;
  } catch (error) {
    console.error(`${cloud.name} ${cloud.version} plans nothing: ${error}`);
    return false;
  }
}

/**
 * Each stage builds its states from what the earlier ones found.
 * @param {Subject} subject
 * @param {boolean} canPlan
 * @param {import("./schema.mjs").Block | undefined} next The type's schema in the next major version.
 */
async function measureType(subject, canPlan, next) {
  await measureValues(subject);
  // Planning a data source would read it. Each plan of a giant takes seconds, so it inherits where it can.
  if (subject.mode === "data" || !canPlan || (subject.isGiant && next)) return;
  const created = await measureCreate(subject);
  if (created.length === 0) return;
  await measureReplace(subject);
  // This stage takes most of the probes. A default can change where no schema shows it, so the others always run.
  if (subject.findings.measured.has("replace") && !subject.isGiant && !isAlike(subject.root, next)) {
    await measureUpdate(subject, created);
  }
}

/** @param {Subject[]} subjects */
async function checkSample(subjects) {
  const isDrawn = (/** @type {string} */ type) =>
    createHash("sha1").update(type).digest().readUInt32BE() % SAMPLE === 0;
  const sample = subjects.filter(({ type, findings }) => isDrawn(type) && findings.measured.has("replace"));
  const trials = [];
  for (const subject of sample.filter(({ isGiant }) => !isGiant)) {
    trials.push(...(await holdOut(subject)).map((trial) => ({ ...trial, type: subject.type })));
  }
  for (const check of ["create", "replace"]) {
    const ofCheck = trials.filter((trial) => trial.check === check);
    const missed = ofCheck.filter(({ miss }) => miss);
    console.log(`  hold-out, ${check}: ${ofCheck.length - missed.length} of ${ofCheck.length} as predicted`);
    for (const { type, miss } of missed) console.log(`    ${type}: ${miss}`);
  }
}
