// Reads the rule from a refusal that states it. What is read is a guess until probes bear it out.
import { GROUP } from "./library.mjs";
import { DETAIL } from "./messages.mjs";
import { literal, Pattern, seeded } from "./pattern.mjs";

/**
 * @typedef {import("./tests.mjs").Test} Test
 * @typedef {import("./subject.mjs").Probe} Probe
 *
 * @typedef {object} Guess
 * @property {Test} test
 * @property {Probe[]} samples Values that show whether it holds.
 * @property {Probe[]} [literals] The values that it lists.
 */

const QUOTED = '"(?:[^"\\\\]|\\\\.)*"';
const NUMBER = "(-?\\d+(?:\\.\\d+)?)";

/**
 * @param {string} template
 * @returns {Guess[]}
 */
export function statedIn(template) {
  return [lengths, patterns, lists, ranges, azureIds, others].flatMap((read) => read(template));
}

/** @param {string} quoted As Go quotes it. */
function unquoted(quoted) {
  try {
    return /** @type {string} */ (JSON.parse(quoted.replace(/(?<!\\)((?:\\\\)*)\\x/g, "$1\\u00")));
  } catch {
    return quoted.slice(1, -1);
  }
}

/** A bound that stands for none is left out. */
const bound = (/** @type {string | undefined} */ text) =>
  text && Math.abs(Number(text)) < 2 ** 53 ? Number(text) : null;

/**
 * @param {string} text
 * @returns {[number | null, number | null] | undefined}
 */
function boundsIn(text) {
  const [, least, most] = new RegExp(`(?:in the range \\(|between )${NUMBER} (?:-|and) ${NUMBER}`).exec(text) ?? [];
  if (least) return [bound(least), bound(most)];
  const [, above] = new RegExp(`be greater than \\(${NUMBER}`).exec(text) ?? [];
  if (above) return [bound(above), null];
  const [, side, only] = new RegExp(`at (least|most) \\(?${NUMBER}`).exec(text) ?? [];
  if (only) return side === "least" ? [bound(only), null] : [null, bound(only)];
  return undefined;
}

/** @type {(template: string) => Guess[]} */
function lengths(template) {
  const [, unit] = /(expected length of|lengths should|string length must|character count must)/.exec(template) ?? [];
  const bounds = unit && boundsIn(template);
  if (!bounds) return [];
  const units = unit.startsWith("character") ? ["characters"] : ["bytes", "characters"];
  const [least, most] = [bounds[0] || null, bounds[1]];
  const samples = [
    "qzxv".padEnd(least ?? 0, "k").slice(0, most ?? undefined),
    ...(most && most < 300 ? ["é".repeat(most)] : []),
  ];
  return units.map((kind) => ({ test: [kind, least, most], samples }));
}

/**
 * @param {string} source
 * @param {"match" | "no-match"} kind
 * @returns {Guess[]}
 */
export function patternGuess(source, kind = "match") {
  const [pattern, random] = [Pattern.of(source), seeded(source.length)];
  if (!pattern) return [];
  const samples = [true, true, false, false, false].map((isPlain) => pattern.sample(random, isPlain));
  return [{ test: [kind, source], samples }];
}

/** @type {(template: string) => Guess[]} */
function patterns(template) {
  const [, negation, quoted] =
    new RegExp(`(to not match )?(?:regular expression|regexp?|pattern)(?: pattern)?:? \\(?(${QUOTED})`).exec(
      template,
    ) ?? [];
  if (quoted) return patternGuess(unquoted(quoted), negation ? "no-match" : "match");
  const [, whole] = /regex used for validation is '(.*)'\)/.exec(template) ?? [];
  if (whole) return patternGuess(`^(?:${whole})$`);
  const [, bare, anchored] =
    /(?:regular expression '|must match (?=\S*[[\\]))(.*)(?:', got|\)\p{Cc})|(\^\S.*\$)/u.exec(template) ?? [];
  return bare || anchored ? patternGuess(bare ?? anchored ?? "") : [];
}

/** @type {(template: string) => Guess[]} */
function lists(template) {
  const [, negation, list] =
    /(not be |none |not to be )?(?:one of|any of|(?<=none )of|Valid [vV]alues(?: are)?):? \[(.*)\](?=, got|,? but|\.?\s*\W?$)/s.exec(
      template,
    ) ?? [];
  if (list === undefined) return [];
  const words = list.startsWith('"') ? (list.match(new RegExp(QUOTED, "g")) ?? []).map(unquoted) : list.split(/,? /);
  const literals = [...new Set(words.map((word) => word.replace(/^"(.*)"$/, "$1")))];
  const swapped = literals.map((word) => (word === word.toUpperCase() ? word.toLowerCase() : word.toUpperCase()));
  // With only spaces between the values, one that has a space in it shows as words that are refused.
  const samples = [
    ...(list.startsWith('"') ? literals.slice(0, 2) : literals.slice(0, 60)),
    ...swapped.filter((word) => !literals.includes(word)).slice(0, 1),
  ];
  if (negation) return [{ test: ["not-among", literals], samples }];
  return ["among", "among-any-case"].map((kind) => ({ test: [kind, literals], samples, literals }));
}

/** @type {(template: string) => Guess[]} */
function ranges(template) {
  const [, bits] = /network Value with (between .*) significant bits/.exec(template) ?? [];
  const bounds = /length|character/.test(template) ? undefined : boundsIn(bits ?? template);
  if (!bounds) return [];
  const edges = bounds.flatMap((edge) => (edge === null ? [] : [edge - 1, edge, edge + 1]));
  if (bits)
    return [
      {
        test: ["prefix-length", ...bounds],
        samples: edges.map((edge) => (edge > 32 ? `fd00::/${edge}` : `0.0.0.0/${edge}`)),
      },
    ];
  return [{ test: ["range", ...bounds], samples: edges }];
}

/** @type {(template: string) => Guess[]} */
function azureIds(template) {
  const [, noun, example] = /Expected an? (.+?) ID that matched.*\s+> (\S+)/.exec(template) ?? [];
  const [, scoped] = new RegExp(`scope prefix .* with the regex (${QUOTED})`).exec(template) ?? [];
  if (scoped) {
    const tail = unquoted(scoped).replace("^((.){1,})", "").replaceAll("(.){1,}", "example");
    const wanted = `be an Azure id that ends as \`…${tail}\` does`;
    const samples = [GROUP + tail, GROUP + tail.toLowerCase(), tail];
    return ["", "(?i)"].map((flag) => ({
      test: ["match", `${flag}${literal(tail).replaceAll("example", ".*")}`, wanted],
      samples,
    }));
  }
  if (!noun || !example || example.startsWith("/some-resource-id")) return [];
  const expected = template.split("Segments were parsed")[0] ?? "";
  const fixed = [...expected.matchAll(/^\* Segment \d+ - (.*)/gm)].map(
    ([, said]) => /(?:literal value "|Resource Provider \[for example ')([^"']*)/.exec(said ?? "")?.[1],
  );
  const shown = fixed.map((word) => word ?? "…").join("/");
  const wanted = `be the whole id of an Azure ${noun.replace(/(?<=[a-z])(?=[A-Z])/g, " ")}: \`/${shown}\``;
  const body = fixed
    .map((word) => (word ? literal(word) : "[^/]*"))
    .join("/")
    .replace(/\*$/, "+");
  const samples = [
    example,
    example.toLowerCase(),
    `${example}/`,
    example.slice(1),
    `${example}/qz/xv`,
    GROUP,
    example.replace(/[^/]*$/, ""),
  ];
  const sources = [`^/*[^/]*(/[^/]*){${fixed.length - 1}}/*$`, `^/*${body}/*$`, `(?i)^/*${body}/*$`];
  return sources.map((source) => ({ test: ["match", source, wanted], samples }));
}

/** @type {(template: string) => Guess[]} */
function others(template) {
  if (/whole number|is not an integer|as a 64-bit integer|as a 32-bit integer/.test(template))
    return [{ test: ["multiple", 1], samples: [] }];
  if (/to not be an empty string(?! or)|must not be empty/.test(template))
    return [{ test: ["bytes", 1, null], samples: [" "] }];
  const [, factor] = /(?:divisible by|multiple of) (\d+)/.exec(template) ?? [];
  if (factor)
    return [
      {
        test: ["multiple", Number(factor)],
        samples: [1, 2, 3, 10].flatMap((times) => [times * Number(factor), times * Number(factor) + 1]),
      },
    ];
  const [, banned] = new RegExp(`to not contain any of (${QUOTED})`).exec(template) ?? [];
  if (banned)
    return [
      {
        test: ["no-match", `[${literal(unquoted(banned))}]`, `have none of the characters \`${unquoted(banned)}\``],
        samples: [`qz${unquoted(banned)[0]}xv`],
      },
    ];
  return [];
}

/**
 * What a refusal quotes or capitalises, which may be a value, a prefix or a suffix.
 * @param {string} template
 */
export function wordsIn(template) {
  const text = (template.split("\n")[0] ?? "")
    .slice(0, 500)
    .replace(/"?\{\w+\}"?/g, " ")
    .replace(/^Invalid[\w ]*(?=\p{Cc})/u, "");
  const quoted = [...text.matchAll(/(?<!\w)(["'`])([^\s"'`]{1,80})\1(?!\w)/g)].map(([, , word]) => word ?? "");
  const affixes = [
    ...text.matchAll(
      /(?:(?:begin|start|end)s? with|prefix(?:ed with)?|suffix|example:?|e\.g\.:?|like) ([^\s"'`,]*[^\s"'`,a-z)][^\s"'`,)]*)/g,
    ),
  ];
  const marked = text.replaceAll(DETAIL, " ").match(/(?<=[a-zA-Z,:] \[?)[A-Z][\w.]*\w/g) ?? [];
  return {
    quoted: [...new Set([...quoted, ...affixes.map(([, word]) => word ?? "")])].slice(0, 14),
    marked: [...new Set(marked)].slice(0, 30),
  };
}
