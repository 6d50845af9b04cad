// Measures cloud providers and writes their tables. `docs/internals/cloud-tables.md` is the manual.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CLOUDS } from "./clouds.mjs";
import { holdOut } from "./hold-out.mjs";
import { Lab, NotMeasured } from "./lab.mjs";
import { coverage, failures } from "./report.mjs";
import { loadSchemas } from "./schema.mjs";
import { measureCreate } from "./stages/create.mjs";
import { measureReplace } from "./stages/replace.mjs";
import { measureUpdate } from "./stages/update.mjs";
import { measureValues } from "./stages/values.mjs";
import { Subject } from "./subject.mjs";
import { tableText } from "./table.mjs";
import { workFolder } from "./tofu.mjs";

const USAGE = `usage: node mock-providers/measure/main.mjs [--saved] [--only REGEX] [--hold-out] [${CLOUDS.map(({ name }) => name).join("|")}]...`;

/** The hold-out check takes one in so many of the measured resource types. */
const SAMPLE = 6;

const { values: options, positionals } = parseArgs({
  options: { saved: { type: "boolean" }, only: { type: "string" }, "hold-out": { type: "boolean" } },
  allowPositionals: true,
});
const chosen = CLOUDS.filter(({ name }) => positionals.length === 0 || positionals.includes(name));
if (chosen.length < new Set(positionals).size) {
  console.error(USAGE);
  process.exit(2);
}
for (const cloud of chosen) await measureCloud(cloud);

/** @param {import("./clouds.mjs").Cloud} cloud */
async function measureCloud(cloud) {
  const schemas = loadSchemas(cloud);
  const lab = new Lab(cloud, options.saved ?? false);
  const subjects = /** @type {const} */ (["resource", "data"]).flatMap((mode) =>
    Object.entries(schemas[mode])
      .filter(([type]) => new RegExp(options.only ?? "").test(type))
      .map(([type, schema]) => new Subject(lab, cloud, mode, type, schema)),
  );
  await Promise.all([...subjects.map((subject) => measureType(subject).catch(unlessNotMeasured)), lab.work()]);

  const report = join(workFolder(cloud), "failures.txt");
  fs.writeFileSync(report, failures(subjects));
  console.log(`${cloud.name} ${cloud.version}: what failed is in ${report}`);
  for (const [what, figure] of Object.entries(coverage(subjects))) console.log(`  ${what}: ${figure}`);
  if (options["hold-out"]) await checkSample(lab, subjects);
  if (options.only !== undefined) return;
  const found = new Map(subjects.map(({ mode, type, findings }) => [`${mode} ${type}`, findings]));
  fs.writeFileSync(
    new URL(`../providers/${cloud.name}/${cloud.name}.json`, import.meta.url),
    tableText(cloud, schemas, found),
  );
}

/**
 * Each stage builds its states from what the earlier ones found.
 * @param {Subject} subject
 */
async function measureType(subject) {
  // Planning a data source would read it.
  if (subject.mode === "data") return measureValues(subject);
  const [created] = await Promise.all([measureCreate(subject), measureValues(subject)]);
  if (created.length === 0) return;
  await measureReplace(subject);
  if (!subject.findings.measured.has("replace")) return;
  subject.rank += 2;
  await measureUpdate(subject, created);
}

/** @param {unknown} error */
function unlessNotMeasured(error) {
  if (!(error instanceof NotMeasured)) throw error;
}

/**
 * @param {Lab} lab
 * @param {Subject[]} subjects
 */
async function checkSample(lab, subjects) {
  const isDrawn = (/** @type {string} */ type) =>
    createHash("sha1").update(type).digest().readUInt32BE() % SAMPLE === 0;
  const sample = subjects.filter(({ type, findings }) => isDrawn(type) && findings.measured.has("replace"));
  const ofType = async (/** @type {Subject} */ subject) =>
    (await holdOut(subject)).map((trial) => ({ ...trial, type: subject.type }));
  const [trials] = await Promise.all([Promise.all(sample.map(ofType)), lab.work()]);
  for (const check of ["create", "replace"]) {
    const ofCheck = trials.flat().filter((trial) => trial.check === check);
    const missed = ofCheck.filter(({ miss }) => miss);
    console.log(`  hold-out, ${check}: ${ofCheck.length - missed.length} of ${ofCheck.length} as predicted`);
    for (const { type, miss } of missed) console.log(`    ${type}: ${miss}`);
  }
}
