// Finds rules that no refusal states, by changing a value that is accepted until it is not.
import { GROUP, RESERVED } from "./library.mjs";
import { literal } from "./pattern.mjs";
import { wordsIn } from "./stated.mjs";
import { HUGE, LONG } from "./survey.mjs";
import { RANK } from "./trial.mjs";

/** @typedef {import("./trial.mjs").Trial} Trial */

/** One character stands for each of these. */
const GROUPS = [
  { sample: "k", range: "a-z", noun: "lowercase letters" },
  { sample: "K", range: "A-Z", noun: "capitals" },
  { sample: "7", range: "0-9", noun: "digits" },
  { sample: " ", range: " ", noun: "spaces" },
  { sample: "\n", range: "\\n\\r\\t", noun: "line breaks" },
  { sample: "é", range: "\\x{80}-\\x{10ffff}", noun: "characters outside ASCII" },
  ...[..."-_.!\"#$%&'()*+,/:;<=>?@[\\]^`{|}~"].map((sample) => ({ sample, range: literal(sample), noun: "" })),
].map((group) => ({ ...group, has: new RegExp(`[${group.range.replace(/\\x/g, "\\u")}]`, "u") }));

/** @typedef {(typeof GROUPS)[number]} Group */

/**
 * @param {Group[]} groups
 * @param {string} word
 */
function named(groups, word) {
  const marks = groups.flatMap(({ noun, sample }) => (noun ? [] : sample)).join("");
  const names = [
    ...groups.flatMap(({ noun }) => noun || []),
    ...(marks ? [marks.includes("`") ? marks : `\`${marks}\``] : []),
  ];
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} ${word} ${names.at(-1)}` : names.join("");
}

const setOf = (/** @type {Group[]} */ groups) => `[${groups.map(({ range }) => range).join("")}]`;

/** The accepted values, but for those that may be exceptions. */
const usual = (/** @type {Trial} */ trial) => trial.accepted.map(String).filter((text) => !trial.literals.has(text));

/**
 * Which characters may stand in the middle, at the start and at the end, and which may not be doubled.
 * @param {Trial} trial
 * @param {string} word It is accepted, and has `qzx` in it.
 */
export async function exploreCharacters(trial, word) {
  const inside = (/** @type {string} */ text) => word.replace(/(?<=q)z/i, () => text);
  /** @type {[RegExp, (set: string) => string, string, (text: string) => string][]} */
  const places = [
    [/.*/s, (set) => set, "have", inside],
    [/^./s, (set) => `^${set}`, "start with", (text) => text + word.slice(1)],
    [/.$/s, (set) => `${set}$`, "end with", (text) => word.slice(0, -1) + text],
  ];
  // Where the length is part of the form, as in Base64, a change at an end may be refused for another reason.
  const isFree = await trial.accepts(inside("zz"));
  let groups = GROUPS;
  for (const [part, anchored, verb, probe] of isFree ? places : places.slice(0, 1)) {
    await trial.ask(groups.map(({ sample }) => probe(sample)));
    const seen = usual(trial)
      .map((text) => part.exec(text)?.[0] ?? "")
      .join("");
    const banned = groups.filter(({ sample, has }) => trial.verdict(probe(sample)) === false && !has.test(seen));
    const saidOf = (/** @type {Group} */ { sample }) =>
      trial.refusals.find(({ value }) => value === probe(sample))?.said;
    for (const gist of new Set(banned.flatMap((group) => [...(saidOf(group)?.keys() ?? [])]))) {
      const refused = banned.filter((group) => saidOf(group)?.has(gist));
      const allowed = groups.filter((group) => !refused.includes(group));
      const wanted =
        refused.length > allowed.length
          ? `${verb} only ${named(allowed, verb === "have" ? "and" : "or")}`
          : `not ${verb} ${named(refused, "or")}`;
      const isAll = groups === GROUPS && refused.length > allowed.length;
      trial.suggest(
        ["no-match", anchored(isAll ? setOf(allowed).replace("[", "[^") : setOf(refused)), wanted],
        RANK.probed,
        gist,
      );
    }
    if (groups === GROUPS) groups = groups.filter((group) => !banned.includes(group));
  }
  for (const { sample } of groups.filter((group) => isFree && "-_./ ".includes(group.sample))) {
    const isBanned = (await trial.accepts(inside(sample))) && !(await trial.accepts(inside(sample + sample)));
    if (isBanned) trial.suggest(["no-match", literal(sample + sample), `not have \`${sample}${sample}\``], RANK.probed);
  }
}

/**
 * The greatest whole number from `good` towards `bad` that is accepted, trying first those near the hints.
 * @param {number} good
 * @param {number} bad
 * @param {number[]} hints
 * @param {(count: number) => Promise<boolean>} accepts
 */
async function edge(good, bad, hints, accepts) {
  const step = Math.sign(bad - good);
  const queue = hints.toSorted((a, b) => step * (b - a)).flatMap((hint) => [hint, hint + step, hint - step]);
  let [inner, outer] = [good, bad];
  while (Math.abs(outer - inner) > 1) {
    const next =
      queue.find((count) => (count - inner) * step > 0 && (outer - count) * step > 0) ??
      Math.trunc((inner + outer) / 2);
    if (await accepts(next)) inner = next;
    else outer = next;
  }
  return inner;
}

/** @param {Trial} trial */
function numbersIn(trial) {
  const text = [...trial.templates().values()].map((template) => template.slice(0, 500)).join(" ");
  return [
    ...new Set(
      text
        .replace(/(?<=\d),(?=\d{3})/g, "")
        .match(/(?<![\w.])-?\d{1,15}(?!\d)/g)
        ?.map(Number),
    ),
  ].slice(0, 12);
}

/**
 * @param {Trial} trial
 * @param {string} word As for `exploreCharacters`.
 */
export async function exploreLength(trial, word) {
  const [, start = "", run = "", end = ""] = /^(.*?q)(z[a-z]*)(.*)$/is.exec(word) ?? [];
  const fixed = start.length + end.length;
  const sized = (/** @type {number} */ length, fill = run[0] ?? "") =>
    length < fixed ? word.slice(0, length) : start + fill.repeat(length - fixed) + end;
  const accepts = (/** @type {number} */ length) => trial.accepts(sized(length));
  if (!(await accepts(word.length))) return;
  const hints = numbersIn(trial);
  const most = (await accepts(LONG.length)) ? null : await edge(word.length, LONG.length, [...hints, 256, 64], accepts);
  // A shorter word must keep its form, or else it is the form that is refused.
  const shortest = await edge(word.length, Math.max(0, fixed - 1), hints, accepts);
  const least = shortest > fixed ? shortest : null;
  const isBytes =
    most !== null &&
    (await trial.accepts(sized(fixed + 1, "é").padEnd(least ?? 0, "k"))) &&
    !(await trial.accepts(sized(most, "é")));
  for (const bounds of [
    [least, most],
    [least, null],
    [null, most],
  ]) {
    if (bounds.some((bound) => bound !== null))
      trial.suggest([isBytes || bounds[1] === null ? "bytes" : "characters", ...bounds], RANK.probed);
  }
}

/**
 * The least and the greatest number that is accepted.
 * @param {Trial} trial
 */
export async function exploreRange(trial) {
  const hints = numbersIn(trial);
  await trial.ask([1, 2, 10, 100, 1000, -1, ...hints, -HUGE, HUGE, 2 ** 32 - 2]);
  const whole = trial.accepted.filter((value) => /^-?\d{1,15}$/.test(String(value))).map(Number);
  if (whole.length === 0) return;
  /** @type {(number | null)[]} */
  const bounds = [];
  for (const step of [-1, 1]) {
    const furthest = step * Math.max(...whole.map((number) => step * number));
    const likely = [...hints, 0, 65_535];
    const end =
      step * furthest >= HUGE ? null : await edge(furthest, step * HUGE, likely, (number) => trial.accepts(number));
    // An end that no refusal names may be that of one range among several.
    const found = likely.some((hint) => end !== null && Math.abs(hint - end) <= 1) ? end : null;
    // A gap in the allowed numbers looks like their end, so some beyond it are tried.
    if (found !== null)
      await trial.ask(
        [0.25, 2, 5, 10, 30, 60, 100, 128, 512, 1024].flatMap((offset) => [found + step * offset, step * offset]),
      );
    bounds.push(found);
  }
  for (const factor of hints.filter((hint) => hint > 1)) {
    if (/increments|multiple/.test([...trial.templates().values()].join()))
      trial.suggest(["multiple", factor], RANK.probed);
  }
  for (const some of [bounds, [bounds[0], null], [null, bounds[1]]]) {
    if (some.some((bound) => bound !== null)) trial.suggest(["range", ...some], RANK.probed);
  }
}

/**
 * Tries the words of each refusal as values, prefixes and suffixes.
 * @param {Trial} trial
 */
export async function exploreWords(trial) {
  for (const [gist, template] of trial.templates()) {
    const { quoted, marked } = wordsIn(template);
    const isList =
      /\bor\b|one of|either|[vV]alid values|supported|can only be/.test(template) &&
      !/example|e\.g|such as|like/i.test(template);
    const words = [...quoted, ...(isList && usual(trial).length === 0 ? marked : [])];
    for (const word of words) trial.literals.add(word);
    await trial.ask(words);
    const listed = words.filter((word) => trial.verdict(word));
    if (isList && listed.length > 1) {
      await trial.ask(listed.slice(0, 1).flatMap((word) => [word.toLowerCase(), word.toUpperCase()]));
      for (const kind of ["among", "among-any-case"]) trial.suggest([kind, listed], RANK.stated, gist);
    }
    if (!/(begin|start|end)s? (with|in)|prefix|suffix/i.test(template)) continue;
    for (const word of quoted) {
      await trial.ask(["qzxvkwjq", "qzxvkwjq".repeat(3)].flatMap((rest) => [word + rest, rest + word]));
      if (trial.verdict(`${word}qzxvkwjq`))
        trial.suggest(["match", `^${literal(word)}`, `start with \`${word}\``], RANK.probed, gist);
      if (trial.verdict(`qzxvkwjq${word}`))
        trial.suggest(["match", `${literal(word)}$`, `end with \`${word}\``], RANK.probed, gist);
    }
  }
}

/**
 * @param {Trial} trial
 * @param {string} word As for `exploreCharacters`.
 */
export async function exploreReserved(trial, word) {
  const prefixes =
    trial.subject.plugin.name === "azurerm"
      ? []
      : RESERVED.filter((prefix) => /^\w+-?$/.test(prefix) || prefix.startsWith(word.slice(0, 3)));
  await trial.ask(prefixes.map((prefix) => prefix + word.slice(word.search(/qzx/i))));
  for (const { value, said } of trial.refusals) {
    const prefix = prefixes.find((start) => value === start + word.slice(word.search(/qzx/i)));
    if (prefix && [...said.values()].some((template) => template.includes(prefix.replace(/\W$/, "")))) {
      trial.suggest(["no-match", `^${literal(prefix)}`, `not start with \`${prefix}\``], RANK.probed);
    }
  }
}

/**
 * The older parsers of Azure ids name one missing part at a time, and take the parts in any order.
 * @param {Trial} trial
 */
export async function exploreAzureId(trial) {
  let [id, keys] = [`${GROUP}/providers/Microsoft.Qz`, ["subscriptions"]];
  const missing = () => {
    const said = [...(trial.refusals.find(({ value }) => value === id)?.said.values() ?? [])].join(" ");
    return /was missing the [`'"](\w+)[`'"] element/.exec(said)?.[1];
  };
  while (!(await trial.accepts(id))) {
    const key = missing();
    if (!key || keys.includes(key)) return;
    [id, keys] = [`${id}/${key}/example`, [...keys, key]];
  }
  if (keys.length === 1) return;
  await trial.ask([
    id.toLowerCase(),
    `${id}/qz/xv`,
    `${id}/`,
    id.replace("/resourceGroups/example", ""),
    id.replace("resourceGroups", "resourcegroups"),
  ]);
  const wanted = `be a whole Azure id that ends as \`${keys
    .slice(1)
    .map((key) => `/${key}/…`)
    .join("")}\` does`;
  for (const key of [...keys, "resourceGroups"]) {
    await trial.ask([id.replace(`/${key}/`, "/qz/"), id.replace(`/${key}/`, `/${key.toUpperCase()}/`)]);
    for (const flag of ["", "(?i)"])
      trial.suggest(
        [
          "match",
          `${flag}/${key}/[^/]`,
          keys.indexOf(key) > 0 ? wanted : `be a whole Azure id, with \`/${key}/\` in it`,
        ],
        RANK.library,
      );
  }
  trial.suggest(["no-match", `^(/[^/]+){${id.split("/").length + 1}}`, wanted], RANK.library);
}
