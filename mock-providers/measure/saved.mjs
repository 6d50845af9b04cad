// Keeps what has been measured of one release outside the repository, so that a run can be stopped and resumed.
import fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Findings } from "./findings.mjs";

const WORK = process.env.PLANPAD_MEASURE ?? join(homedir(), ".cache/planpad-measure");

/** @param {import("./clouds.mjs").Cloud} cloud */
export function workFolder(cloud) {
  const folder = join(WORK, `${cloud.name}-${cloud.version}`);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

/**
 * By key, such as `resource aws_vpc`. Of two results for one key, the later counts.
 * @param {import("./clouds.mjs").Cloud} cloud
 * @returns {Map<string, Findings>}
 */
export function savedFindings(cloud) {
  const file = join(workFolder(cloud), "findings.jsonl");
  const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n") : [];
  // An interrupted write leaves a line without its last word.
  const whole = lines.filter((line) => line.endsWith(',"end"]')).map((line) => JSON.parse(line));
  return new Map(whole.map(([key, json]) => [key, Findings.fromJSON(json)]));
}

/**
 * @param {import("./clouds.mjs").Cloud} cloud
 * @param {string} key
 * @param {Findings} findings
 */
export function save(cloud, key, findings) {
  fs.appendFileSync(join(workFolder(cloud), "findings.jsonl"), `\n${JSON.stringify([key, findings, "end"])}`);
}
