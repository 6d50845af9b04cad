// Reads findings back from a table, so that measuring some types again keeps what is known of the others.
import { Findings } from "../findings.mjs";
import { child } from "../schema.mjs";

/** @typedef {import("./files.mjs").Table} Table */

const RELATIONS = /** @type {const} */ (["atLeastOne", "conflicts", "exactlyOne", "requires"]);

/**
 * Undefined if the table lacks the type, or has only inherited facts for it.
 * @param {Table} table
 * @param {string} key Such as `resource aws_vpc`.
 */
export function findingsIn(table, key) {
  const entry = table[key];
  if (!entry || entry.inherited) return undefined;
  const findings = new Findings();
  findings.sdk = entry.sdk;
  findings.upgrades = entry.upgrades;
  findings.measured = new Set(entry.measured?.split(" "));
  for (const kind of RELATIONS) if (entry[kind]) findings.relations[kind] = new Set(entry[kind]);

  /** @type {(members: any, outer: string) => void} */
  const visit = (members, outer) => {
    for (const [name, [, flags, more = {}]] of Object.entries(table[`pooled ${members}`] ?? members)) {
      const facts = factsOf(findings, flags, more);
      if (Object.keys(facts).length > 0) findings.facts.set(child(outer, name), facts);
      if (more.of) visit(more.of, child(outer, name));
    }
  };
  visit(entry.of, "");
  return findings;
}

/**
 * @param {Findings} findings
 * @param {string} flags
 * @param {any} more
 * @returns {import("../findings.mjs").Facts}
 */
function factsOf({ measured }, flags, more) {
  const has = (/** @type {string} */ flag) => flags.includes(flag);
  const createSeen = measured.has("create") && !has("?") && !has("r") && !more.min;
  const replaceSeen = measured.has("replace") && !has("!") && /[rob]/.test(flags);
  const isUnknown = has("K") || (createSeen && has("c") && !has("N") && more.default === undefined && !more.from);
  const facts = {
    createSeen: createSeen || undefined,
    unknownOnCreate: isUnknown || undefined,
    replaceOnChange: replaceSeen ? has("R") : undefined,
    replaceOnAdd: replaceSeen ? has("A") : undefined,
    unknownOnUpdate: has("U") || undefined,
    anyCase: has("I") || undefined,
    isBare: has("B") || undefined,
    ...Object.fromEntries(["default", "from", "among", "says", "range", "unknownWhen"].map((key) => [key, more[key]])),
  };
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined));
}
