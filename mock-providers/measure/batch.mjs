// Validates or plans many probes in one run of OpenTofu, since starting a provider costs more than hundreds of probes.
//
// Each probe is one resource in a file of its own, so a diagnostic's file names its probe.
import fs from "node:fs";
import { join } from "node:path";
import { readChanges } from "./plan-file.mjs";
import { freshConfiguration, tofu } from "./tofu.mjs";

/**
 * @typedef {object} Probe
 * @property {"resource" | "data"} mode
 * @property {string} type
 * @property {string} body Its first line is line 2 of the file. `local.u` is an unknown of any type.
 * @property {{ schema_version: number, attributes: object }} [state]
 *
 * @typedef {{ summary: string, detail: string, line?: number }} Complaint
 * @typedef {{ errors: Complaint[], change?: import("./plan-file.mjs").Change }} Outcome
 */

export const CRASH = "The provider crashed";

const DEATH = /Plugin did not respond|Plugin error|Request cancelled/;
// `tofu validate` has no -parallelism, without which a crash cannot be blamed. This stops a plan at the same point.
const STOP = 'output "stop" {\nvalue = local.u.x + []\n}\n';

/**
 * A crash takes the probes after it along. They get no outcome, and must be run again.
 * @param {import("./clouds.mjs").Cloud} cloud
 * @param {"validate" | "plan"} kind Probes to plan must be valid, or none is planned.
 * @param {Probe[]} probes
 * @returns {Promise<(Outcome | undefined)[]>}
 */
export async function runBatch(cloud, kind, probes) {
  const folder = freshConfiguration(cloud);
  const write = (/** @type {string} */ name, /** @type {string} */ text) => fs.writeFileSync(join(folder, name), text);
  write("unknown.tf", `locals {\nu = jsondecode(timestamp())\n}\n${kind === "validate" ? STOP : ""}`);
  for (const [n, { mode, type, body }] of probes.entries())
    write(`p${n}.tf`, `${mode} "${type}" "p${n}" {\n${body}\n}\n`);
  write("terraform.tfstate", stateText(cloud, probes));

  const done = tofu(folder, ["plan", "-json", "-refresh=false", "-lock=false", "-parallelism=1", "-out=plan"]);
  const { errors, strays } = complaints(done.stdout, probes.length);
  const changes = fs.existsSync(join(folder, "plan")) ? await readChanges(join(folder, "plan")) : undefined;
  const culprit = blame(done.stderr);
  const wasStopped = strays.some((stray) => stray.includes('"unknown.tf"'));

  const outcomes = probes.map(({ type }, n) => {
    const [complaints, change] = [errors[n] ?? [], changes?.get(`${type}.p${n}`)];
    if (n === culprit) return { errors: [{ summary: CRASH, detail: panicText(done.stderr) }] };
    if (complaints.some(({ summary }) => DEATH.test(summary))) return undefined;
    return complaints.length > 0 || change || wasStopped ? { errors: complaints, change } : undefined;
  });
  if (!outcomes.some(Boolean)) throw new Error(`no probe ran in ${folder}:\n${strays.join("\n")}${done.stderr}`);
  return outcomes;
}

/**
 * @param {import("./clouds.mjs").Cloud} cloud
 * @param {Probe[]} probes
 */
function stateText(cloud, probes) {
  const provider = `provider["registry.opentofu.org/hashicorp/${cloud.name}"]`;
  const resources = probes.flatMap(({ type, state }, n) =>
    state ? [{ mode: "managed", type, name: `p${n}`, provider, instances: [state] }] : [],
  );
  return JSON.stringify({ version: 4, terraform_version: "1.11.5", serial: 1, lineage: "probes", resources });
}

/**
 * @param {string} stdout
 * @param {number} count
 */
function complaints(stdout, count) {
  const errors = Array.from({ length: count }, () => /** @type {Complaint[]} */ ([]));
  const strays = [];
  for (const line of stdout.split("\n")) {
    if (!line.startsWith('{"@level":"error"')) continue;
    const { summary, detail, range, address } = JSON.parse(line).diagnostic;
    const [, n] = /^p(\d+)\.tf$/.exec(range?.filename) ?? /\.p(\d+)\b/.exec(`${address} ${summary} ${detail}`) ?? [];
    if (n) errors[Number(n)]?.push({ summary, detail, line: range?.start.line });
    else strays.push(line);
  }
  return { errors, strays };
}

/**
 * The first probe that found the provider dead.
 * @param {string} log
 */
function blame(log) {
  const first = log
    .split("[ERROR] vertex ")
    .find((entry, at) => at > 0 && DEATH.test(entry.split(/^\S+ \[ERROR\]/m)[0] ?? ""));
  const [, n] = /^"[^"]*\.p(\d+)\b/.exec(first ?? "") ?? [];
  return n ? Number(n) : undefined;
}

/** @param {string} log */
function panicText(log) {
  const [reason] = /panic: .*/.exec(log) ?? [];
  const [place] = /(?<=\/)services?\/\S+\.go:\d+/.exec(log) ?? [];
  return `${reason ?? ""} ${place ?? ""}`;
}
