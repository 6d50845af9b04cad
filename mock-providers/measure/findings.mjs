// What has been learnt about one type. `docs/internals/cloud-tables.md` gives the meaning of each field.

/**
 * @typedef {object} Facts For one attribute or block.
 * @property {boolean} [createSeen] A create was planned with this left out.
 * @property {unknown} [default]
 * @property {string} [from]
 * @property {boolean} [unknownOnCreate]
 * @property {boolean} [replaceOnChange]
 * @property {boolean} [replaceOnAdd]
 * @property {boolean} [unknownOnUpdate]
 * @property {string[]} [unknownWhen]
 * @property {(string | number)[]} [among]
 * @property {string} [says]
 * @property {boolean} [anyCase]
 * @property {[number | null, number | null]} [range]
 *
 * @typedef {"exactlyOne" | "atLeastOne" | "conflicts" | "requires"} Relation
 */

export class Findings {
  /** @type {boolean | undefined} */
  sdk;
  /** @type {Set<"create" | "replace" | "update" | "values">} */
  measured = new Set();
  /** @type {Map<string, Facts>} */
  facts = new Map();
  /** @type {Partial<Record<Relation, Set<string>>>} Each entry is paths joined by spaces. */
  relations = {};
  /** @type {string[]} Why a stage fell short, for the report. */
  failures = [];

  /** @param {string} path */
  at(path) {
    const facts = this.facts.get(path) ?? {};
    this.facts.set(path, facts);
    return facts;
  }

  /**
   * @param {Relation} relation
   * @param {string[]} paths
   */
  relate(relation, paths) {
    const ordered = relation === "requires" ? paths : paths.toSorted();
    this.relations[relation] = (this.relations[relation] ?? new Set()).add(ordered.join(" "));
  }
}
