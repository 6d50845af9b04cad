// Reads what the two plugin libraries say about members that do not go together, and about the size of a collection.

/**
 * @typedef {import("../plugin.mjs").Diagnostic} Diagnostic
 *
 * @typedef {object} Relation
 * @property {string} kind See "Combinations" in `docs/internals/measured-checks.md`.
 * @property {string[]} paths The first is the member whose check it is, unless the check is of the whole type.
 * @property {number | string} [operand]
 * @property {boolean} [isFramework]
 */

/** The SDK's. Each is about the quoted member at its start. */
const SDK = { "conflicts with": "conflicts", "only one of": "exactly-one", "one of": "any-of", "all of": "requires" };

/**
 * The framework's checks of one member, which capture that member if they name it, and then the others.
 * @type {[RegExp, string][]}
 */
const OF_MEMBER = [
  [/^Attribute "(?<others>\S+)" cannot be specified when "(?<own>\S+)" is specified\.?$/, "conflicts"],
  [/^Attribute "(?<others>\S+)" must be specified when "(?<own>\S+)" is specified\.?$/, "requires"],
  [/specified when one \(and only one\) of \[(?<others>\S*)\] is required/, "exactly-one"],
  [/^At least one attribute out of \[(?<others>\S*)\] must be specified/, "any-of"],
  [/^Block (?<own>\S+) must have a configuration value/, "present"],
  [/^(?:Attribute|Block) (?<own>\S+) \w+ must contain at least (?<operand>\d+) elements/, "least"],
  [/^(?:Attribute|Block) (?<own>\S+) \w+ must contain .*at most (?<operand>\d+) elements/, "most"],
  [/^Attribute (?<own>\S+) requires (?<operand>\d+) item minimum/, "least"],
  [/^Attribute (?<own>\S+) supports (?<operand>\d+) item maximum/, "most"],
];

/**
 * The framework's checks of a whole type.
 * @type {[RegExp, string][]}
 */
const OF_TYPE = [
  [/^Exactly one of these attributes must be configured: \[(.*)\]/, "type-exactly-one"],
  [/^At least one of these attributes must be configured: \[(.*)\]/, "type-any-of"],
  [/^These attributes cannot be configured together: \[(.*)\]/, "type-apart"],
  [/^These attributes must be configured together: \[(.*)\]/, "type-together"],
];

/** Said of a member whatever its value is, and known from the schema. */
const OF_SCHEMA =
  /^(Missing Configuration for Required Attribute|Value for unconfigurable attribute|Invalid or unknown key|Invalid Configuration for Read-Only Attribute)$|[dD]eprecated/;

/** @param {Diagnostic} diagnostic */
export const isOfSchema = ({ summary, detail }) =>
  OF_SCHEMA.test(summary) || detail.endsWith("no definition was found.");

/**
 * None if the diagnostic is about something else.
 * @param {Diagnostic} diagnostic
 * @returns {Relation[]}
 */
export function relationsIn({ severity, summary, detail, path }) {
  const blamed = path.filter((step) => typeof step === "string").join(".");
  if (severity === "warning") {
    const [, better] = /write-only alternative (\w+) available/.exec(detail) ?? [];
    return better ? [{ kind: "prefers", paths: [blamed], operand: better }] : [];
  }
  const [, own, rule, listed] =
    /^"([\w.]+)": (conflicts with|only one of|one of|all of) `?([\w.,]+)/.exec(detail) ?? [];
  if (own && listed) {
    const kind = SDK[/** @type {keyof typeof SDK} */ (rule)];
    const isExact = kind === "any-of" && summary !== "Missing required argument";
    return [{ kind: isExact ? "exactly-one" : kind, paths: [...new Set(pathsIn(`${own},${listed}`))] }];
  }
  const text = withoutSetElements(detail);
  for (const [pattern, kind] of OF_TYPE) {
    const [, list] = pattern.exec(text) ?? [];
    if (list) return [{ kind, paths: pathsIn(list), isFramework: true }];
  }
  return OF_MEMBER.flatMap(([pattern, kind]) => {
    const found = pattern.exec(text)?.groups;
    if (!found) return [];
    // The list leaves out the member whose check it is, but relative paths in it start from that member.
    const start = found.own ?? /^([^<,]*?)\.</.exec(found.others ?? "")?.[1] ?? blamed;
    const paths = [...new Set(pathsIn([start, found.others].filter(Boolean).join(",")))];
    const operand = found.operand === undefined ? undefined : Number(found.operand);
    return [{ kind, paths, operand, isFramework: !summary.endsWith("items") }];
  });
}

/**
 * The framework names an element of a set by all of its values.
 * @param {string} text
 */
export const withoutSetElements = (text) =>
  text.includes("[Value(") ? text.replace(/\[Value\((?:\{.*?\}|".*?"|[\d.-]+)\)\](?![,\]}]\\?["}\]])/gs, "[0]") : text;

/**
 * From the SDK's `a.0.b,c` or the framework's `a[0].x.<.b,c`, where `<` is a step up, from an element too.
 * @param {string} list
 */
function pathsIn(list) {
  return list.split(",").map((path) => {
    /** @type {string[]} */
    const steps = [];
    for (const step of path.replace(/\[[^[\]]*\]/g, ".0").split(".")) {
      if (step === "<") steps.pop();
      else steps.push(step);
    }
    return steps.filter((step) => !/^\d*$/.test(step)).join(".");
  });
}
