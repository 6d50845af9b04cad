// Measures allowed values and ranges, by giving every argument a value that nothing accepts and reading the refusals.
//
// Nothing in these probes is unknown, because the SDK checks nothing in a block that holds an unknown.
import { needs, relation } from "../complaints.mjs";
import { CRASH } from "../lab.mjs";
import { isWithin, lastName, parent } from "../schema.mjs";
import { extended } from "../shape.mjs";

/**
 * @typedef {import("../subject.mjs").Subject} Subject
 * @typedef {import("../shape.mjs").Shape} Shape
 * @typedef {import("../lab.mjs").Complaint} Complaint
 * @typedef {Pick<import("../findings.mjs").Facts, "among" | "says" | "isBare" | "range">} Limit
 */

/** Each argument's bad value holds a number of its own from here up, which a refusal quotes. */
const FIRST_MARK = 98_700_000;

/** @param {Subject} subject */
export async function measureValues(subject) {
  const members = subject.members();
  const fill = (/** @type {string} */ path) =>
    badValue(subject.attribute(path)?.type, FIRST_MARK + 1 + members.indexOf(path));

  /** @type {(focus: string) => Promise<boolean>} */
  const probe = async (focus) => {
    const inside = members.filter((path) => isWithin(path, focus));
    let shape = extended(subject.root, new Map(), inside, fill);
    let errors = await subject.validate(shape);
    const missing = focus ? subject.missing(shape, errors.filter(isAbout(focus))) : [];
    if (missing.length > 0) {
      shape = extended(subject.root, shape, missing, fill);
      errors = await subject.validate(shape);
    }
    if (errors.some(({ summary }) => summary === CRASH)) {
      subject.fail(`values ${focus}`.trim(), errors);
      return false;
    }
    const limited = inside.filter((path) => record(subject, path, FIRST_MARK + 1 + members.indexOf(path), errors));
    // The SDK says nothing more about a member that clashes with another, so each such is tried without the rest.
    const hidden = new Set(errors.flatMap((error) => relation(error)?.paths[0] ?? []));
    const retried = [...hidden].filter((path) => path !== focus && inside.includes(path));
    await Promise.all([measureCase(subject, shape, limited), ...retried.map(probe)]);
    return true;
  };
  if (await probe("")) subject.findings.measured.add("values");
}

/**
 * @param {string} focus
 * @returns {(error: Complaint) => boolean}
 */
const isAbout = (focus) => (error) => isWithin(focus, relation(error)?.paths[0] ?? "?");

/**
 * @param {import("../schema.mjs").Type | undefined} type
 * @param {number} mark
 * @returns {unknown}
 */
function badValue(type, mark) {
  if (!Array.isArray(type)) return { string: `zz!${mark}`, number: -mark, bool: true }[type ?? ""] ?? null;
  const [kind, inner] = type;
  if (kind === "object") return Object.fromEntries(Object.keys(inner).map((name) => [name, null]));
  return kind === "map" ? { key: badValue(inner, 1) } : [badValue(inner, mark)];
}

/**
 * A limit is kept only if it is all that was said about the value: a second refusal can be another way to be valid.
 * @param {Subject} subject
 * @param {string} path
 * @param {number} mark
 * @param {Complaint[]} errors
 */
function record(subject, path, mark, errors) {
  const type = subject.attribute(path)?.type;
  if (!type) return false;
  const named = new RegExp(`\\b${lastName(path)}\\b`);
  const relevant = errors.filter((error) => {
    // The framework names an element of a set by all of its values.
    const said = `${error.summary} ${error.detail}`.replace(/\[Value\(\{.*\}\)\]/gs, "");
    if (relation(error) || needs(error).length > 0 || /Combination/.test(error.summary)) return false;
    if (/987\d{5}/.test(said)) return said.includes(`${mark}`);
    // Three levels down, the SDK often gives a neighbour's path.
    if (path.split(".").length > 2 && !/^Invalid /.test(error.summary))
      return named.test(said) && isWithin(error.path, parent(path));
    return error.path === path || (isWithin(path, error.path) && named.test(said));
  });
  const isNumber = (Array.isArray(type) ? type[1] : type) === "number";
  const [limit, ...others] = relevant.map((error) => readLimit(error, path, isNumber));
  const gist = (/** @type {Limit | undefined} */ found) => JSON.stringify([found?.among?.toSorted(), found?.range]);
  if (!limit || others.some((other) => gist(other) !== gist(limit))) return false;
  Object.assign(subject.findings.at(path), limit);
  return !isNumber && limit.among !== undefined;
}

/**
 * @param {Complaint} complaint
 * @param {string} path
 * @param {boolean} isNumber
 * @returns {Limit | undefined}
 */
function readLimit({ summary, detail }, path, isNumber) {
  const said = `${summary}\n${detail}`;
  const [, list] = /(?:be one of:?|Valid Values:|Valid values are:) \[(.*)\](?:, got|\s*$)/s.exec(said) ?? [];
  if (list !== undefined) {
    const words = list.startsWith('"')
      ? (list.match(/"(?:[^"\\]|\\.)*"/g) ?? []).map((word) => JSON.parse(word))
      : list.split(" ");
    const says = wording(summary, path);
    const isBare = (!isNumber && !list.startsWith('"') && says !== "enum" && says !== "match") || undefined;
    return { among: [...new Set(isNumber ? words.map(Number) : words)], says, isBare };
  }
  const [, choices] = /match the pattern '\^\(([\w|-]+)\)\$'/.exec(said) ?? [];
  if (choices && !isNumber) return { among: choices.split("|") };
  const [, least, most] =
    /(?:in the range \(|must be between )(-?[\d.]+) (?:-|and) (-?[\d.]+)/.exec(said) ??
    /(?:be at least \(?|cannot be lower than )(-?[\d.]+)/.exec(said) ??
    [];
  if (!isNumber || !least) return undefined;
  return { range: [Number(least), most && Number.isSafeInteger(Math.trunc(Number(most))) ? Number(most) : null] };
}

/**
 * @param {string} summary
 * @param {string} path
 */
function wording(summary, path) {
  if (summary === "Invalid Attribute Value Match") return "match";
  if (summary === "Invalid String Enum Value") return "enum";
  return path.includes(".") && summary.startsWith(`expected ${lastName(path)} `) ? "name" : undefined;
}

/**
 * A refusal reads the same whether or not case counts, so an allowed value is tried in the other case.
 * @param {Subject} subject
 * @param {Shape} shape
 * @param {string[]} paths
 */
async function measureCase(subject, shape, paths) {
  const swap = (/** @type {string} */ text) => (text === text.toUpperCase() ? text.toLowerCase() : text.toUpperCase());
  const trials = paths.flatMap((path) => {
    const among = subject.findings.at(path).among?.map(String) ?? [];
    const text = among.map(swap).find((swapped) => !among.includes(swapped));
    return text ? [{ path, text }] : [];
  });
  if (trials.length === 0) return;
  const swapped = new Map(shape);
  for (const { path, text } of trials) swapped.set(path, Array.isArray(shape.get(path)) ? [text] : text);
  const errors = await subject.validate(swapped);
  if (errors.some(({ summary }) => summary === CRASH)) return;
  for (const { path, text } of trials) {
    // By its text, since the SDK often blames a neighbour's line for an argument deep in a block.
    const facts = subject.findings.at(path);
    const quoted = errors.filter(({ summary, detail }) => `${summary} ${detail}`.includes(text));
    facts.anyCase = !quoted.some((error) => error.path === path || readLimit(error, path, false));
  }
}
