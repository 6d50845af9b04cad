// Lets the measuring of each type read as a plain sequence of questions, while they are run in large batches.
//
// Invariant: every outcome is saved under the hash of its probe as soon as its batch ends. A later run asks the provider
// only what is new, so it resumes, and an edit to one seed measures only that type again.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { setImmediate as settle } from "node:timers/promises";
import { CRASH, runBatch } from "./batch.mjs";
import { workFolder } from "./tofu.mjs";

/**
 * @typedef {import("./batch.mjs").Probe} Probe
 * @typedef {import("./batch.mjs").Outcome} Outcome
 * @typedef {"validate" | "plan"} Kind
 * @typedef {{ key: string, probe: Probe, rank: number, answer: (outcome: Outcome) => void }} Question
 */

/** A crash in a plan costs the validation of all that come after it, so those batches are smaller. */
const BATCH = { validate: 1500, plan: 1000 };

/** Thrown for a probe that has no saved outcome, where no provider may run. */
export class NotMeasured extends Error {}

export class Lab {
  #cloud;
  #file;
  #savedOnly;
  /** @type {Map<string, Outcome | Promise<Outcome>>} */
  #outcomes = new Map();
  /** @type {Record<Kind, Question[]>} */
  #waiting = { validate: [], plan: [] };
  /** @type {Set<string>} Types that are very slow or have crashed the provider. They wait until the others are done. */
  #postponed = new Set();

  /**
   * @param {import("./clouds.mjs").Cloud} cloud
   * @param {boolean} savedOnly No provider runs.
   */
  constructor(cloud, savedOnly) {
    this.#cloud = cloud;
    this.#savedOnly = savedOnly;
    this.#file = join(workFolder(cloud), "outcomes.jsonl");
    const lines = fs.existsSync(this.#file) ? fs.readFileSync(this.#file, "utf8").split("\n") : [];
    // An interrupted write leaves a line without its last word.
    for (const line of lines.filter((line) => line.endsWith(',"end"]'))) {
      const [key, outcome] = JSON.parse(line);
      this.#outcomes.set(key, outcome);
    }
  }

  /**
   * @param {Kind} kind
   * @param {Probe} probe
   * @param {number} rank Lower ones are run first.
   * @returns {Promise<Outcome>}
   */
  async ask(kind, probe, rank) {
    const key = createHash("sha1")
      .update(JSON.stringify([kind, probe]))
      .digest("base64");
    const known = this.#outcomes.get(key);
    if (known && "errors" in known && known.errors[0]?.summary === CRASH) this.postpone(probe.type);
    if (known) return known;
    if (this.#savedOnly) throw new NotMeasured();
    const outcome = new Promise((answer) => this.#waiting[kind].push({ key, probe, rank, answer }));
    this.#outcomes.set(key, outcome);
    return outcome;
  }

  /** @param {string} type */
  postpone(type) {
    this.#postponed.add(type);
  }

  /** Runs batches until nothing is waiting. */
  async work() {
    await settle();
    while (this.#waiting.validate.length + this.#waiting.plan.length > 0) {
      // Each run has a high fixed cost, so the fuller batch goes first and the other fills up meanwhile.
      const fullness = (/** @type {Kind} */ kind) => Math.min(1, this.#due(kind).length / BATCH[kind]);
      await this.#runNext(fullness("plan") > fullness("validate") ? "plan" : "validate");
    }
  }

  /** @param {Kind} kind */
  #due(kind) {
    const isSafe = (/** @type {Question} */ { probe }) => !this.#postponed.has(probe.type);
    return Object.values(this.#waiting).flat().some(isSafe) ? this.#waiting[kind].filter(isSafe) : this.#waiting[kind];
  }

  /** @param {Kind} kind */
  async #runNext(kind) {
    const batch = this.#due(kind)
      .toSorted((a, b) => a.rank - b.rank)
      .slice(0, BATCH[kind]);
    if (batch.length === 0) return;
    const started = Date.now();
    const probes = batch.map(({ probe }) => probe);
    const outcomes = await runBatch(this.#cloud, kind, probes);
    const answered = new Set(batch.filter((_, at) => outcomes[at]));
    this.#waiting[kind] = this.#waiting[kind].filter((question) => !answered.has(question));
    const lines = [];
    for (const [at, question] of batch.entries()) {
      const outcome = outcomes[at];
      if (!outcome) continue;
      lines.push(`\n${JSON.stringify([question.key, outcome, "end"])}`);
      question.answer(outcome);
      if (outcome.errors[0]?.summary !== CRASH) continue;
      this.postpone(question.probe.type);
      console.error(`  ${question.probe.type} crashed the provider: ${outcome.errors[0].detail}`);
    }
    fs.appendFileSync(this.#file, lines.join(""));
    await settle();
    const left = this.#waiting.validate.length + this.#waiting.plan.length;
    const seconds = Math.round((Date.now() - started) / 1000);
    console.error(`${this.#cloud.name}: ${kind} ${lines.length} of ${batch.length} in ${seconds} s, ${left} waiting`);
  }
}
