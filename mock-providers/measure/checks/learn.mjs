// Works out the rules of one check, by reading its refusals and by asking about values that put each guess to the test.
import {
  exploreAzureId,
  exploreCharacters,
  exploreLength,
  exploreRange,
  exploreReserved,
  exploreWords,
} from "./explore.mjs";
import { fit } from "./fit.mjs";
import { FORMATS, SHAPES, SPECIALS, WORDS } from "./library.mjs";
import { seeded } from "./pattern.mjs";
import { patternGuess, statedIn } from "./stated.mjs";
import { TELLING, UNLIKELY, valuesFor } from "./survey.mjs";
import { RANK, Trial } from "./trial.mjs";

/**
 * @typedef {import("./subject.mjs").Probe} Probe
 *
 * @typedef {object} Lesson
 * @property {import("./fit.mjs").Check} check
 * @property {[Probe, boolean][]} witnesses Values near its limits, and whether each is accepted. Another argument has
 *   the same check if it agrees on all of them.
 * @property {Probe[]} missed What the provider refused, and the rules do not.
 */

/** The libraries' own checks, whose refusal is the whole rule. */
const STANDARD =
  /^expected (length of |value of )?"?\{(path|name)\}"? to (be in the range|be at (least|most)|be one of|not be an empty string,|match regular)|^Attribute must be a whole|^"\{path\}" \(\{quoted\}\) doesn't match regexp|the number of segments|the segment at position|cannot parse an empty string|unexpected segment|^Invalid String Enum|(length|count|value) must be (between|at least|at most|one of)/;

/** Each round tries changed copies of accepted values. It takes another if one of them shows a rule to be wrong. */
const MUTANTS = { rounds: 3, each: 24 };

/**
 * @param {import("./survey.mjs").Place} place
 * @param {import("./binary.mjs").Suggestions} suggestions
 * @returns {Promise<Lesson>}
 */
export async function learn(place, suggestions) {
  const trial = new Trial(place);
  await trial.ask([...valuesFor(place.slot, UNLIKELY), ...valuesFor(place.slot, TELLING)]);
  const read = reader(trial, suggestions);
  await read(false);
  const isStandard = [...trial.templates().values()].every((template) => STANDARD.test(template));
  const stated = fit(trial);
  if (isStandard && stated.missed.length === 0 && !stated.chosen.some(({ rank }) => rank === RANK.union))
    return lessonOf(trial, []);

  if (trial.isNumeric) await exploreRange(trial);
  else await exploreText(trial, read);
  const random = seeded(1);
  for (let round = 0; round < MUTANTS.rounds && !trial.isNumeric; round++) {
    const before = JSON.stringify(fit(trial).check.rules.map(([test]) => test));
    await trial.ask(mutants(trial, random));
    await read(true);
    if (before === JSON.stringify(fit(trial).check.rules.map(([test]) => test))) break;
  }
  return lessonOf(trial, witnessesOf(trial));
}

/**
 * A function that makes guesses from each refusal that it has not seen yet, and tries them.
 * @param {Trial} trial
 * @param {import("./binary.mjs").Suggestions} suggestions
 */
function reader(trial, suggestions) {
  const done = new Set();
  /** @param {boolean} isWide Also guesses from the library and from the provider's binary. */
  return async function read(isWide) {
    for (const [gist, template] of trial.templates()) {
      if (done.size === done.add(`${isWide} ${gist}`).size) continue;
      const guesses = statedIn(template).map((guess) => ({ ...guess, rank: RANK.stated }));
      for (const { literals = [] } of guesses) for (const value of literals) trial.literals.add(String(value));
      if (isWide && !trial.isNumeric && !STANDARD.test(template)) {
        const hinted = FORMATS.filter(({ hint }) => hint.test(`${template.slice(0, 400)} ${trial.slot.member.name}`));
        guesses.push(...hinted.map((format) => ({ ...format, rank: format.isFirm ? RANK.firm : RANK.library })));
        const nearby = suggestions
          .for(template)
          .flatMap((source) => [...patternGuess(source), ...patternGuess(source, "no-match")]);
        guesses.push(...nearby.map((guess) => ({ ...guess, rank: RANK.binary })));
      }
      for (const { test, rank, samples } of guesses) {
        trial.suggest(test, rank, rank === RANK.stated || rank === RANK.binary ? gist : undefined);
        await trial.ask(samples);
      }
      return read(isWide);
    }
    return undefined;
  };
}

/**
 * @param {Trial} trial
 * @param {(isWide: boolean) => Promise<unknown>} read
 */
async function exploreText(trial, read) {
  for (const value of SPECIALS) trial.literals.add(value);
  trial.suggest(["bytes", 1, null], RANK.probed);
  await trial.ask([...SHAPES, ...SPECIALS, ...WORDS]);
  await read(true);
  if ([...trial.templates().values()].some((template) => /Azure ID/.test(template))) await exploreAzureId(trial);
  await exploreWords(trial);
  const word =
    WORDS.find((text) => trial.verdict(text)) ?? trial.accepted.map(String).find((text) => text.includes("qzxvkwjq"));
  // Where the rules so far explain every refusal of these, a closer look at single characters rarely adds one.
  if (word) await trial.ask([...commonChanges(word), `${word}-`, `-${word}`, `${word}.`, word.replace("z", "--")]);
  if (word && fit(trial).missed.length > 0) await exploreCharacters(trial, word);
  if (word) await exploreLength(trial, word);
  if (word && trial.slot.member.name.includes("name")) await exploreReserved(trial, word);
  if (!word && ["1", "10", "80"].some((text) => trial.verdict(text))) await exploreRange(trial);
  await read(true);
}

/**
 * @param {Trial} trial
 * @param {import("./pattern.mjs").Random} random
 */
function mutants(trial, random) {
  const pick = (/** @type {string | string[]} */ list) => list[Math.floor(random() * list.length)] ?? "";
  const parents = trial.accepted.map(String).filter((text) => text && text.length < 300);
  return Array.from({ length: parents.length > 0 ? MUTANTS.each : 0 }, () => {
    const text = pick(parents);
    const at = Math.floor(random() * text.length);
    const [before, after, other] = [text.slice(0, at), text.slice(at), pick("kK07-_./: ,*")];
    return pick([
      before + other + after,
      before + other + after.slice(1),
      before + after.slice(1),
      before || text,
      after,
      other + text,
      text + other,
      text.toUpperCase(),
      text.toLowerCase(),
      text + pick(parents),
    ]);
  });
}

/** @param {string} word */
function commonChanges(word) {
  return [`7${word}`, ...[" ", "_", ".", "K"].map((character) => word.replace("z", character))];
}

/**
 * For each rule a value that only it refuses, and the accepted values that between them show the most.
 * @param {Trial} trial
 * @returns {[Probe, boolean][]}
 */
function witnessesOf(trial) {
  const { chosen } = fit(trial);
  const refused = chosen.flatMap((rule) => {
    const own = [...rule.explains].filter((refusal) =>
      chosen.every((other) => other === rule || !other.explains.has(refusal)),
    );
    return own.slice(-2).map(({ value }) => value);
  });
  const traitsOf = (/** @type {Probe} */ value) => {
    const text = String(value).slice(-200).replace(/[a-z]/g, "a").replace(/[A-Z]/g, "A").replace(/\d/g, "0");
    return [...new Set(text), `^${text[0]}`, `${text.at(-1)}$`];
  };
  const size = (/** @type {Probe} */ value) => (typeof value === "number" ? value : value.length);
  const bySize = trial.accepted.filter((value) => value !== "").sort((a, b) => size(a) - size(b));
  const accepted = [...bySize.slice(0, 1), ...bySize.slice(-1)];
  for (let more = 0; more < 4; more++) {
    const seen = new Set(accepted.flatMap(traitsOf));
    const gain = (/** @type {Probe} */ value) => traitsOf(value).filter((trait) => !seen.has(trait)).length;
    accepted.push(
      ...bySize
        .filter((value) => gain(value) > 0)
        .sort((a, b) => gain(b) - gain(a))
        .slice(0, 1),
    );
  }
  // Checks of names that are worded alike often differ in just one of these characters.
  const word = WORDS.find((text) => trial.verdict(text));
  const common = word ? commonChanges(word).filter((text) => trial.verdict(text) === false) : [];
  return [...new Set([...accepted, ...refused.slice(0, 8), ...common])].map((value) => [
    value,
    trial.verdict(value) === true,
  ]);
}

/**
 * @param {Trial} trial
 * @param {[Probe, boolean][]} witnesses
 * @returns {Lesson}
 */
function lessonOf(trial, witnesses) {
  const { check, missed } = fit(trial);
  const readable = trial.accepted
    .filter((value) => typeof value === "string" && /^[!-~]{2,300}$/.test(value))
    .map(String);
  const isFormatted = check.rules.some(([[kind]]) => !/^(bytes|characters|among|not-)/.test(kind));
  if (isFormatted && !trial.verdict("example") && !trial.verdict("qzxvkwjq"))
    check.example = readable.find((text) => !/qz/i.test(text) && !trial.literals.has(text)) ?? readable[0];
  return { check, witnesses, missed: missed.map(({ value }) => value) };
}
