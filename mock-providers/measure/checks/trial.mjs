// The answers of one check to the values that it was asked about, and the guesses at its rules.
import { DETAIL } from "./messages.mjs";
import { isNumeric } from "./survey.mjs";

/**
 * @typedef {import("./subject.mjs").Probe} Probe
 * @typedef {import("./tests.mjs").Test} Test
 * @typedef {{ value: Probe, said: Map<string, string> }} Refusal Its templates, by their gist.
 * @typedef {{ test: Test, rank: number, gist?: string }} Candidate A lower rank is trusted more.
 */

/** Where a guess comes from. `firm` is a format of the library that no valid value of such a check can lack. */
export const RANK = { stated: 0, firm: 1, library: 2, binary: 3, probed: 4, union: 5 };

export class Trial {
  /** @type {Probe[]} */
  accepted = [];
  /** @type {Refusal[]} */
  refusals = [];
  /** @type {Map<string, Candidate>} */
  candidates = new Map();
  /** @type {Set<string>} Values that may be accepted as exceptions to every rule. */
  literals = new Set([""]);
  /** @type {Map<Probe, boolean | undefined>} */
  #verdicts = new Map();

  /** @param {import("./survey.mjs").Place} place */
  constructor({ subject, slot }) {
    this.subject = subject;
    this.slot = slot;
    this.isNumeric = isNumeric(slot);
  }

  /** @param {Probe[]} values */
  async ask(values) {
    // A provider gets text in composed form, and what is not of the argument's type never reaches it.
    const fitting = values.map((value) => this.#typed(value)).filter((value) => !Number.isNaN(value));
    const fresh = [...new Set(fitting)].filter((value) => !this.#verdicts.has(value));
    await this.subject.ask(new Map([[this.slot, fresh]]));
    for (const value of fresh) {
      const said = this.subject.known(this.slot, value);
      // Where the framework cannot convert a fraction it may blame no member, which looks as if it were accepted.
      const isDoubtful =
        typeof value === "number" && !Number.isInteger(value) && said?.length === 0 && this.#isFramework();
      const templates = isDoubtful ? undefined : said?.map((template) => general(template, value));
      this.#verdicts.set(value, templates && templates.length === 0);
      if (templates?.length)
        this.refusals.push({ value, said: new Map(templates.map((template) => [gistOf(template), template])) });
      else if (templates) this.accepted.push(value);
    }
  }

  /**
   * Undefined if it was not asked, or the provider did not get to it.
   * @param {Probe} value
   */
  verdict(value) {
    return this.#verdicts.get(this.#typed(value));
  }

  /** @param {Probe} value */
  async accepts(value) {
    await this.ask([value]);
    return this.verdict(value) === true;
  }

  /**
   * @param {Test} test
   * @param {number} rank
   * @param {string} [gist] Of the refusal that suggested it.
   */
  suggest(test, rank, gist) {
    const key = JSON.stringify(test);
    if (!this.candidates.has(key)) this.candidates.set(key, { test, rank, gist });
  }

  /** One template for each gist. */
  templates() {
    return new Map(this.refusals.toReversed().flatMap(({ said }) => [...said]));
  }

  /** Only the framework's refusals of a number have a detail. */
  #isFramework() {
    return this.refusals.some(({ said }) => [...said.values()].some((template) => !template.endsWith(DETAIL)));
  }

  /** @param {Probe} value */
  #typed(value) {
    if (!this.isNumeric) return String(value).normalize();
    return value === "" ? Number.NaN : Number(value);
  }
}

/**
 * Replaces what a message works out from the value.
 * @param {string} template
 * @param {Probe} value
 */
function general(template, value) {
  const length = typeof value === "string" ? Buffer.byteLength(value) : -1;
  return template
    .replace(`value ${value} `, "value {value} ")
    .replace(new RegExp(`(?<=(?:got:?|is|was|\\{quoted\\}|\\{value\\}) |\\{quoted\\}\\()${length}\\b`), "{length}")
    .replace(/(?<=did you mean "|network Value, expected )[\da-f.:]+\/\d+/, "{network}")
    .replace(/(?<=significant bits, got: )\d+/, "{prefix}")
    .replaceAll("key0", "{key}");
}

/**
 * What is left of a template without the parts that vary with the value, so that two refusals by one rule agree.
 * @param {string} template
 */
export function gistOf(template) {
  const [summary = "", detail = ""] = template.split(DETAIL);
  const text = `${summary.split("\n")[0]} ${detail}`.replace(
    /(invalid character|parsing time|invalid duration|segment ").*/s,
    "$1",
  );
  return text.replace(/\{\w+\}|[^A-Za-z\d]/g, "").slice(0, 160);
}
