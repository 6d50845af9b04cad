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
 * @property {boolean} [isBare]
 * @property {(string | number)[] | "any"} [later]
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
  /** Its defaults or its replacement rules are those of a later major version. */
  inherited = false;
  /** @type {Record<string, import("./stages/upgrade.mjs").Upgrade> | undefined} By the stored version. */
  upgrades;

  /** @param {ReturnType<Findings["toJSON"]>} json */
  static fromJSON({ measured, facts, relations, ...rest }) {
    return Object.assign(new Findings(), rest, {
      measured: new Set(measured),
      facts: new Map(facts),
      relations: Object.fromEntries(relations.map(([kind, groups]) => [kind, new Set(groups)])),
    });
  }

  toJSON() {
    const { sdk, failures, upgrades } = this;
    const relations = Object.entries(this.relations).map(
      ([kind, groups]) => /** @type {const} */ ([kind, [...groups]]),
    );
    return { sdk, failures, upgrades, measured: [...this.measured], facts: [...this.facts], relations };
  }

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
