// Compares Planpad's native build with the real providers on values that the checks were not measured from.
//
// It draws a resource type that no written rules name, one of its arguments whether checked or not, and a value of the
// kind that people write. It goes on until the provider has refused enough of them.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { releasesOf } from "../clouds.mjs";
import { constraints } from "./combinations.mjs";
import { filler } from "./members.mjs";
import { seeded } from "./pattern.mjs";
import { isNumeric, Survey } from "./survey.mjs";

/**
 * @typedef {import("./members.mjs").Member} Member
 * @typedef {import("./subject.mjs").Subject} Subject
 * @typedef {{ subject: Subject, slot: import("./subject.mjs").Slot, value: string | number, isRefused: boolean }} Draw
 */

const PROVIDERS = ["aws", "azurerm", "google", "kubernetes"];
const NATIVE =
  process.env.PLANPAD_NATIVE ?? fileURLToPath(new URL("../../../target/debug/planpad-native", import.meta.url));

const { values: options } = parseArgs({ options: { seed: { type: "string" }, bad: { type: "string" } } });
const random = seeded(Number(options.seed ?? 1));
/** @type {<T>(list: T[]) => T} */
const pick = (list) => /** @type {any} */ (list[Math.floor(random() * list.length)]);
const noun = () => pick(["billing", "orders", "frontend", "backup", "staging", "reports", "gateway"]);
const capital = (/** @type {string} */ word) => word.charAt(0).toUpperCase() + word.slice(1);

const TEXTS = [
  () => `${capital(noun())} ${noun()} (${pick(["old", "v2"])})`,
  () => capital(noun()) + capital(noun()),
  () => `${noun()}_${noun()}`.toUpperCase(),
  () => `${noun()}-${noun()}-${Math.floor(random() * 100)}`,
  () => `${Math.floor(random() * 100)}${noun()}`,
  () => `${noun()}${pick(["-", "_", ".", " ", "\n", "/"])}`,
  () => `${noun()}${pick(["--", "..", "__", "::", " & "])}${noun()}`,
  () => `<your-${noun()}>`,
  () => noun().slice(0, 1 + Math.floor(random() * 2)),
  () => Array.from({ length: pick([4, 7, 10, 20, 45, 170, 700]) }, noun).join("-"),
  () => pick(["größe", "名前", "отчёт"]) + noun(),
  () => `www.${noun()}.org/${noun()}`,
  () => `C:\\${noun()}\\${noun()}.txt`,
  () => pick(["12/31/2031", "10 minutes", "172.16.5.9/12", "172.16.300.1", "42", "true", "8 GB"]),
  () => `arn:aws:${pick(["iam", "sqs"])}:${noun()}/${noun()}`,
  () =>
    `/subscriptions/0a1b2c3d-0000-4000-8000-5e6f7a8b9c0d/resourcegroups/${noun()}/providers/microsoft.web/sites/${noun()}`,
];
const NUMBERS = [
  () => Math.floor(10 ** (random() * 7)),
  () => -Math.floor(10 ** (random() * 3)),
  () => Math.floor(random() * 4000) / 8,
];

const outcomes = [];
for (const name of PROVIDERS) {
  const draws = await drawFrom(name, Number(options.bad ?? 100) / PROVIDERS.length);
  const verdicts = planpadVerdicts(draws);
  outcomes.push(...draws.map((draw, at) => ({ ...draw, verdict: verdicts[at] })));
}
for (const isRefused of [true, false]) {
  const some = outcomes.filter((outcome) => outcome.isRefused === isRefused);
  const counts = ["refuses", "flags", "accepts"].map(
    (word) => `${word} ${some.filter(({ verdict }) => verdict === word).length}`,
  );
  console.log(
    `Of ${some.length} values that the provider ${isRefused ? "refuses" : "accepts"}, Planpad ${counts.join(", ")}`,
  );
  for (const { subject, slot, value } of some.filter(
    ({ verdict }) => verdict === (isRefused ? "accepts" : "refuses"),
  )) {
    console.log(`  wrong: ${subject.type} ${slot.path} = ${JSON.stringify(value).slice(0, 100)}`);
  }
}

/**
 * @param {string} name
 * @param {number} bad How many values the provider must refuse.
 */
async function drawFrom(name, bad) {
  const survey = await Survey.open(name, releasesOf(name)[0]?.version ?? "");
  const folder = new URL(`../../providers/${name}/`, import.meta.url);
  const written = fs.readdirSync(folder).filter((file) => file.endsWith(".rules") && !file.endsWith("-checks.rules"));
  const named = new Set(written.flatMap((file) => fs.readFileSync(new URL(file, folder), "utf8").split(/[\s.]/)));
  const subjects = survey.subjects.filter(({ mode, type }) => mode === "resource" && !named.has(type));
  /** @type {Draw[]} */
  const draws = [];
  while (draws.filter(({ isRefused }) => isRefused).length < bad) {
    const subject = pick(subjects);
    const slot = pick(subject.slots.filter(({ path }) => !path.startsWith("timeouts.")));
    if (!slot) continue;
    const value = pick(/** @type {(() => string | number)[]} */ (isNumeric(slot) ? NUMBERS : TEXTS))();
    await subject.measureCombinations();
    await subject.ask(new Map([[slot, [value]]]));
    const answer = subject.known(slot, value);
    if (answer) draws.push({ subject, slot, value, isRefused: answer.length > 0 });
  }
  await survey.plugin.stop();
  return draws;
}

/**
 * The other arguments of a block hold fillers, which may be refused too. So only a diagnostic that names the drawn
 * argument counts, and no filler has the same name.
 * @param {Draw[]} draws
 */
function planpadVerdicts(draws) {
  const input = draws
    .map((draw) => `${JSON.stringify({ files: { "main.tf": blockOf(draw) }, args: ["validate"] })}\n`)
    .join("");
  const done = spawnSync(NATIVE, { input, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (done.status !== 0) throw new Error(`${NATIVE} failed: ${done.error ?? done.stderr}`);
  const responses = done.stdout.trimEnd().split("\n");
  return draws.map(({ slot }, at) => {
    const { diagnostics, advice } = JSON.parse(responses[at] ?? "");
    const isAbout = (/** @type {{ code: string, detail: string }} */ { code, detail }) =>
      detail.includes(`\`${slot.member.name}\``) && !/Deprecat|Combination|Missing|Conflict|Items/.test(code);
    if (diagnostics.some(isAbout)) return "refuses";
    return advice.some(isAbout) ? "flags" : "accepts";
  });
}

/**
 * A block with the drawn value, and with all that OpenTofu and the provider require before they look at it.
 * @param {Draw} draw
 */
function blockOf({ subject, slot, value }) {
  const { needs } = constraints(subject.members, subject.saved.relations ?? []);
  const chosen = new Set(needs(slot.member));
  /** @type {(members: Member[], isObject: boolean) => string} */
  const body = (members, isObject) =>
    members
      .map((member) =>
        chosen.has(member) || member.required ? line(member) : isObject ? `${member.name} = null\n` : "",
      )
      .join("");
  /** @type {(member: Member) => string} */
  const line = (member) => {
    if (member.isBlock)
      return `${member.name} {\n${body(member.inner ?? [], false)}}\n`.repeat(Math.max(1, member.least));
    const isDrawn = member === slot.member;
    if (!isDrawn && member.name === slot.member.name) return `${member.name} = null\n`;
    const drawn = JSON.stringify(value);
    const element = member.inner
      ? `{\n${body(member.inner, true)}}`
      : isDrawn && !slot.isKey
        ? drawn
        : JSON.stringify(filler(member));
    const key = isDrawn && slot.isKey ? drawn : "key0";
    return `${member.name} = ${{ one: element, map: `{ ${key} = ${element} }`, list: `[${element}]`, set: `[${element}]` }[member.holds]}\n`;
  };
  return `resource "${subject.type}" "drawn" {\n${body(
    subject.members.filter(({ parent }) => !parent),
    false,
  )}}\n`;
}
