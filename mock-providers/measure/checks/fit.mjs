// Chooses the rules that explain a check's refusals.
//
// Invariant: no rule refuses a value that the provider was seen to accept.
import { DETAIL } from "./messages.mjs";
import { literal } from "./pattern.mjs";
import { passes } from "./tests.mjs";
import { RANK } from "./trial.mjs";

/**
 * @typedef {import("./trial.mjs").Trial} Trial
 * @typedef {import("./trial.mjs").Refusal} Refusal
 * @typedef {import("./trial.mjs").Candidate} Candidate
 * @typedef {import("./subject.mjs").Probe} Probe
 * @typedef {Candidate & { explains: Set<Refusal>, gists: Set<string> }} Chosen
 *
 * @typedef {object} Check As it is stored: see `docs/internals/measured-checks.md`.
 * @property {[test: import("./tests.mjs").Test, summary: string, isLater?: 1][]} rules
 * @property {string[]} [except]
 * @property {string} [example]
 * @property {string} [unsure]
 */

/** A check is marked unsure if the provider refused more than this share of the probes that pass its rules. */
const MOST_MISSED = 0.2;
const MOST_ALTERNATIVES = 16;
const MOST_FORMS = 10;

/**
 * @param {Trial} trial
 * @returns {{ check: Check, missed: Refusal[], chosen: Chosen[] }} `chosen` and `missed` are from before the rules of
 *   an unsure check are thinned out.
 */
export function fit(trial) {
  const usual = trial.accepted.filter((value) => !trial.literals.has(String(value)));
  // A rule that nothing was seen to pass may be about something else altogether.
  const isSound = (/** @type {Candidate} */ { test, rank }) => {
    const passing = usual.length > 0 || rank !== RANK.stated ? usual : trial.accepted.filter((value) => value !== "");
    // A list with only spaces between its values shows a value that has a space as words, which are refused.
    if (
      test[0].startsWith("among") &&
      test[1].some((/** @type {string} */ value) => value && trial.verdict(value) === false)
    )
      return false;
    return passing.length > 0 && passing.every((value) => passes(test, value));
  };
  const all = [...trial.candidates.values()];
  const sound = [
    ...all.filter(isSound),
    ...union(
      all.filter((candidate) => !isSound(candidate)),
      usual,
      trial.refusals,
    ),
  ];
  const chosen = choose(sound, trial.refusals);
  const missedBy = (/** @type {Chosen[]} */ rules) =>
    trial.refusals.filter((refusal) => !rules.some(({ explains }) => explains.has(refusal)));
  const missed = missedBy(chosen);

  // Where much is unexplained, the accepted values are likely to be only some of the valid forms.
  const lacksForms = formsFound(trial, chosen, usual) < formsOffered(trial);
  // Few people would write a whole URL or id in capitals, as some probes do.
  const likely = missed.filter(({ value }) => !/^[^a-z]*[A-Z]{2}[^a-z]*[:/][^a-z]*$/.test(String(value))).length;
  const isUnsure = lacksForms || (likely > MOST_MISSED * (likely + trial.accepted.length) && likely > 1);
  const kept = chosen.filter(({ rank }) => !isUnsure || (!lacksForms && rank <= RANK.firm));

  const isRefused = (/** @type {Probe} */ value) => kept.some(({ test }) => !passes(test, value));
  const listed = listedIn(trial).filter((value) => trial.verdict(value) !== false);
  const except = [...new Set([...trial.accepted, ...listed].map(String))].filter(isRefused);
  /** @type {Check} */
  const check = { rules: kept.map((rule, at) => ruleOf(rule, kept.slice(0, at))) };
  if (except.length > 0) check.except = except.sort();
  if (isUnsure) check.unsure = usualForms(trial, missedBy(kept));
  return { check, missed, chosen };
}

/**
 * @param {Trial} trial
 * @returns {string[]}
 */
function listedIn(trial) {
  return [...trial.candidates.values()].flatMap(({ test, rank }) =>
    rank === RANK.stated && test[0] === "among" ? test[1] : [],
  );
}

/**
 * A check that takes any of several forms gives a plain word one refusal for each. Several refusals show that it is such
 * a check only if a list of values or an id is among them, since neither is ever asked for together with another form.
 * @param {Trial} trial
 */
function formsOffered(trial) {
  const said = [...(trial.refusals.find(({ value }) => value === "qzxvkwjq")?.said.values() ?? [])];
  return said.some((template) => /be one of|(as an?|parsing the) \w+ ID/.test(template)) ? said.length : 0;
}

/**
 * @param {Trial} trial
 * @param {Chosen[]} chosen
 * @param {Probe[]} usual
 */
function formsFound(trial, chosen, usual) {
  const alternatives = Math.max(1, ...chosen.map(({ test, rank }) => (rank === RANK.union ? test.length - 1 : 0)));
  const lists = [...trial.candidates.values()].filter(({ test, rank }) => rank === RANK.stated && test[0] === "among");
  const isOnlyRecased = usual.every((value) => passes(["among-any-case", listedIn(trial)], value));
  return (
    lists.length + (isOnlyRecased ? 0 : alternatives) + Number(trial.verdict("") === true && formsOffered(trial) > 1)
  );
}

/**
 * A pattern for values that look like those that were accepted, and unlike most of those that the rules miss.
 * @param {Trial} trial
 * @param {Refusal[]} missed
 */
function usualForms(trial, missed) {
  const formOf = (/** @type {Probe} */ value) =>
    String(value).replace(/\w[\w-]*|./gs, (run) =>
      /^\d+$/.test(run) ? "\\d+" : /^\w/.test(run) ? "[\\w-]+" : literal(run),
    );
  const [good, bad] = [trial.accepted.map(formOf), missed.map(({ value }) => formOf(value))];
  const count = (/** @type {string[]} */ forms, /** @type {string} */ form) =>
    forms.filter((other) => other === form).length;
  const forms = [...new Set(good)].filter((form) => form.length < 120 && count(good, form) > count(bad, form));
  // A pattern that only accepted values match says more than their looks do.
  const isSafe = (/** @type {Candidate} */ { test }) =>
    test[0] === "match" &&
    trial.accepted.filter((value) => passes(test, value)).length > 1 &&
    !missed.some(({ value }) => passes(test, value));
  const safe = [...trial.candidates.values()].filter(isSafe).map(({ test }) => `|(?:${test[1]})`);
  return `^(${forms.slice(0, MOST_FORMS).join("|")})$${safe.slice(0, 2).join("")}`;
}

/**
 * A check may accept any of several forms, none of which then holds for all that it accepts.
 * @param {Candidate[]} candidates
 * @param {Probe[]} accepted
 * @param {Refusal[]} refusals
 * @returns {Candidate[]}
 */
function union(candidates, accepted, refusals) {
  const isForm = (/** @type {Candidate} */ { test, rank }) =>
    rank < RANK.probed && !/^(no|first|prefix|multiple)/.test(test[0]);
  const forms = candidates
    .filter(isForm)
    .map((form) => ({ ...form, wrong: refusals.filter(({ value }) => passes(form.test, value)).length }));
  const tests = [];
  for (let left = accepted; left.length > 0; ) {
    const gains = forms.map((form) => ({ ...form, gain: left.filter((value) => passes(form.test, value)).length }));
    const merit = (/** @type {(typeof gains)[number]} */ { gain, wrong }) => gain / (1 + wrong);
    const [best] = gains
      .filter(({ gain, wrong }) => gain > 0 && wrong < refusals.length / 2)
      .sort((a, b) => merit(b) - merit(a) || a.rank - b.rank);
    if (!best || tests.length === MOST_ALTERNATIVES) return [];
    tests.push(best.test);
    left = left.filter((value) => !passes(best.test, value));
  }
  return tests.length > 1 ? [{ test: ["any", ...tests], rank: RANK.union }] : [];
}

/**
 * For each kind of refusal, the rule that explains the most of them, and the fewest others. They are put in the order
 * in which the provider seems to try them.
 * @param {Candidate[]} candidates
 * @param {Refusal[]} refusals
 */
function choose(candidates, refusals) {
  /** @type {Chosen[]} */
  const all = candidates.map((candidate) => ({
    ...candidate,
    explains: new Set(refusals.filter(({ value }) => !passes(candidate.test, value))),
    gists: new Set(),
  }));
  const having = (/** @type {string} */ gist) => refusals.filter(({ said }) => said.has(gist));
  const gists = [...new Set(refusals.flatMap(({ said }) => [...said.keys()]))].sort(
    (a, b) => having(b).length - having(a).length,
  );
  /** @type {Set<Chosen>} */
  const chosen = new Set();
  for (const gist of gists) {
    const isOwn = (/** @type {Chosen} */ rule) => rule.gist === gist;
    const isExplained = (/** @type {Refusal} */ refusal) => [...chosen].some(({ explains }) => explains.has(refusal));
    let left = having(gist);
    if (!all.some((rule) => isOwn(rule) && !chosen.has(rule))) left = left.filter((refusal) => !isExplained(refusal));
    while (left.length > 0) {
      const scored = all.map((rule) => ({ rule, gain: left.filter((refusal) => rule.explains.has(refusal)).length }));
      const isStated = (/** @type {Chosen} */ rule) => Number(isOwn(rule) && rule.rank === RANK.stated);
      // Any pattern in the binary refuses some values by chance when it is turned round.
      const isLucky = (/** @type {Chosen} */ rule, /** @type {number} */ gain) =>
        rule.rank === RANK.binary && rule.test[0] === "no-match" && gain < having(gist).length;
      const [best] = scored
        .filter(({ rule, gain }) => gain > 0 && !isLucky(rule, gain))
        .sort(
          (a, b) =>
            b.gain - a.gain ||
            isStated(b.rule) - isStated(a.rule) ||
            a.rule.explains.size - b.rule.explains.size ||
            a.rule.rank - b.rule.rank,
        );
      if (!best) break;
      chosen.add(best.rule);
      best.rule.gists.add(gist);
      left = left.filter((refusal) => !best.rule.explains.has(refusal) && !isExplained(refusal));
    }
  }
  return [...chosen].sort((a, b) => shareOwn(b, [...b.explains]) - shareOwn(a, [...a.explains]));
}

/**
 * The share of these refusals that have one of the rule's messages.
 * @param {Chosen} rule
 * @param {Refusal[]} refusals
 */
function shareOwn(rule, refusals) {
  return refusals.filter(({ said }) => [...rule.gists].some((gist) => said.has(gist))).length / refusals.length;
}

/**
 * @param {Chosen} rule
 * @param {Chosen[]} earlier
 * @returns {Check["rules"][number]}
 */
function ruleOf(rule, earlier) {
  const [gist = ""] = rule.gists;
  const shown = [...rule.explains].filter(({ said }) => said.has(gist));
  // An empty or odd value leaves no sign in a template of where it stood, or is spelt in Go's own way.
  const plain = shown.filter(({ value }) => /^[\w./:-]{4,}$/.test(String(value)));
  const summaries = (plain.length > 0 ? plain : shown).map(
    ({ said }) => said.get(gist)?.split(DETAIL)[0]?.split("\n")[0] ?? "",
  );
  const most = Math.max(...summaries.map(placeholdersIn));
  const summary = commonStart(summaries.filter((text) => placeholdersIn(text) === most)).replace(
    /got:? $/,
    "$&{value}",
  );
  const shared = [...rule.explains].filter((refusal) => earlier.some(({ explains }) => explains.has(refusal)));
  const isRepeat = earlier.some(({ gists }) => gists.has(gist));
  return isRepeat || shareOwn(rule, shared) < 0.5 ? [rule.test, summary, 1] : [rule.test, summary];
}

const placeholdersIn = (/** @type {string} */ text) => text.split(/\{\w+\}/).length;

/**
 * What all the texts start with, cut back to the end of a clause if they differ.
 * @param {string[]} texts
 */
function commonStart([first = "", ...rest]) {
  let length = first.length;
  for (const text of rest) while (!text.startsWith(first.slice(0, length))) length--;
  if (length === first.length) return first;
  const start = first.slice(0, length);
  return /^(.*)[:,] /s.exec(start)?.[1] ?? (start.replace(/\W*\S*$/, "") || "invalid value for {path}");
}
