// One type under test: asks the provider about a value of any of its arguments, many arguments in each call.
//
// Invariant: an answer is kept, so a measurement that is run again asks only what is new.
import { createHash } from "node:crypto";
import { NoAnswer } from "../plugin.mjs";
import { constraints, measureCombinations } from "./combinations.mjs";
import { configOf, filler, lineage, membersOf } from "./members.mjs";
import { DETAIL, mentionsOf, templateOf } from "./messages.mjs";
import { isOfSchema, relationsIn, withoutSetElements } from "./relations.mjs";

/**
 * @typedef {import("./members.mjs").Member} Member
 * @typedef {import("../plugin.mjs").Diagnostic} Diagnostic
 * @typedef {string | number} Probe
 * @typedef {string[] | null} Answer The templates of the errors, or null if the provider did not get to the value.
 *
 * @typedef {object} Slot A place for one string or number: an argument, its elements, or the keys of a map.
 * @property {Member} member
 * @property {boolean} isKey
 * @property {string} path The member's, with `#` after it for keys.
 *
 * @typedef {object} Saved What is known of one type.
 * @property {import("./relations.mjs").Relation[]} [relations]
 * @property {string[]} [unread]
 * @property {Record<string, Record<string, number[] | null>>} answers By path and value: positions in the templates.
 */

/** Templates are kept once each, since most recur thousands of times. */
export class Templates {
  /** @param {string[]} all */
  constructor(all) {
    this.all = all;
    this.positions = new Map(all.map((text, at) => [text, at]));
  }

  /** @param {string} text */
  positionOf(text) {
    if (!this.positions.has(text)) this.positions.set(text, this.all.push(text) - 1);
    return /** @type {number} */ (this.positions.get(text));
  }
}

/** A type that has crashed the provider is left alone, since each start takes seconds. */
const MOST_CRASHES = 1;

/** The SDK's paths share memory, so that a longer one often ends in the name of a neighbour. */
const RELIABLE_NAMES = 3;

/** Refusals that depend on other arguments, which a probe leaves out. */
const OF_CONTEXT = /\b(set|specified|required) when\b|must have a duration between|<unexpected index/;

/** Stands for a fraction. Each member of a batch gets another, because the refusal of one names no member. */
export const FRACTION = 7.5;

/** @type {Map<string, string>} */
const DIGESTS = new Map();

/** @param {Probe} value */
function keyOf(value) {
  if (typeof value === "number" || value.length <= 60) return String(value);
  if (!DIGESTS.has(value)) DIGESTS.set(value, `#${createHash("sha1").update(value).digest("base64url").slice(0, 12)}`);
  return /** @type {string} */ (DIGESTS.get(value));
}

export class Subject {
  crashes = 0;
  /** @type {Map<Slot, number>} Slots whose errors could not be told apart are put in different batches from then on. */
  #lanes = new Map();
  #lastLane = 0;
  /** @type {ReturnType<typeof constraints> | undefined} */
  #constraints;

  /**
   * @param {import("../plugin.mjs").Plugin} plugin
   * @param {import("../schema.mjs").Mode} mode
   * @param {string} type
   * @param {Saved} saved
   * @param {Templates} templates
   */
  constructor(plugin, mode, type, saved, templates) {
    this.plugin = plugin;
    this.mode = mode;
    this.type = type;
    this.saved = saved;
    this.templates = templates;
    this.members = membersOf(plugin.block(mode, type), mode);
    /** @type {Slot[]} */
    this.slots = this.members.flatMap((member) => [
      ...(member.leaf === "string" || member.leaf === "number" ? [{ member, isKey: false, path: member.path }] : []),
      ...(member.holds === "map" && member.leaf === "string" ? [{ member, isKey: true, path: `${member.path}#` }] : []),
    ]);
  }

  /** Needed before any value is asked about. */
  async measureCombinations() {
    if (this.saved.relations) return;
    Object.assign(
      this.saved,
      await measureCombinations(this.members, async (config) => (await this.validate(config)) ?? []),
    );
  }

  /**
   * @param {Slot} slot
   * @param {Probe} value
   * @returns {Answer | undefined} Undefined if it was never asked.
   */
  known(slot, value) {
    const positions = this.saved.answers[slot.path]?.[`=${keyOf(value)}`];
    if (!positions) return positions;
    return positions.map((at) => this.templates.all[at] ?? "").filter((template) => !OF_CONTEXT.test(template));
  }

  /**
   * Afterwards, `known` has each answer.
   * @param {Map<Slot, Probe[]>} wanted
   */
  async ask(wanted) {
    const queues = [...wanted].map(([slot, values]) => ({
      slot,
      values: [...new Set(values)].filter((value) => this.known(slot, value) === undefined),
    }));
    for (let open = queues; (open = open.filter(({ values }) => values.length > 0)).length > 0; ) {
      for (const batch of this.#batches(open.map(({ slot }) => slot))) {
        const taken = open.filter(({ slot }) => batch.includes(slot));
        await this.#run(new Map(taken.map(({ slot, values }) => [slot, /** @type {Probe} */ (values.shift())])));
      }
    }
  }

  /**
   * Undefined if the provider crashed.
   * @param {object} config
   */
  async validate(config) {
    if (this.crashes >= MOST_CRASHES) return undefined;
    try {
      return await this.plugin.validate(this.mode, this.type, config);
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      console.error(`  ${this.type}: ${error.message.slice(0, 200)}`);
      this.crashes++;
      return undefined;
    }
  }

  /** @param {Slot[]} slots */
  #batches(slots) {
    this.#constraints ??= constraints(this.members, this.saved.relations ?? []);
    const { needs, fits } = this.#constraints;
    /** @type {{ slots: Slot[], chosen: Set<Member>, names: Set<string>, lane: number }[]} */
    const batches = [];
    for (const slot of slots) {
      const [needed, lane] = [needs(slot.member), this.#lanes.get(slot) ?? 0];
      // Inside a set, only its name in the message tells which member an error is about.
      const name = `${(slot.member.set ?? slot.member).path} ${slot.member.name}`;
      let batch = batches.find((open) => open.lane === lane && !open.names.has(name) && fits(needed, open.chosen));
      if (!batch) batches.push((batch = { slots: [], chosen: new Set(), names: new Set(), lane }));
      batch.slots.push(slot);
      batch.names.add(name);
      for (const member of needed) batch.chosen.add(member);
    }
    return batches.map((batch) => batch.slots);
  }

  /** @param {Map<Slot, Probe>} probes */
  async #run(probes) {
    const slots = [...probes.keys()];
    const chosen = [...new Set(slots.flatMap(({ member }) => this.#constraints?.needs(member) ?? []))];
    const distinct = (/** @type {Probe} */ value, /** @type {number} */ at) =>
      value === FRACTION ? Number(`${value}${1000 + at}1`) : value;
    const sent = new Map([...probes].map(([{ member }, value], at) => [member, distinct(value, at)]));
    const values = new Map(slots.map((slot) => [slot.member, this.#whole(slot, sent.get(slot.member) ?? "")]));
    const diagnostics = await this.validate(configOf(chosen, values));

    /** @type {Map<Member, Diagnostic[]>} */
    const said = new Map();
    /** @type {Set<string>[]} */
    const [hidden, unclear] = [new Set(), new Set()];
    for (const diagnostic of diagnostics ?? []) {
      if (diagnostic.severity !== "error" || isOfSchema(diagnostic)) continue;
      const [relation] = relationsIn(diagnostic);
      // The SDK checks nothing more of that member.
      if (relation && !relation.isFramework) hidden?.add(relation.paths[0] ?? "");
      if (relation || /Combination|^Missing/.test(diagnostic.summary)) continue;
      const suspects = suspectsOf(diagnostic, chosen, sent);
      const [only] = suspects;
      if (only && suspects.length === 1) said.set(only, [...(said.get(only) ?? []), diagnostic]);
      else for (const { path } of suspects) unclear?.add(path);
    }

    const again = slots.filter(({ member }) => (diagnostics ? unclear?.has(member.path) : this.crashes < MOST_CRASHES));
    for (const [slot, value] of probes) {
      if (again.length > 1 && again.includes(slot)) continue;
      const isLost = !diagnostics || again.includes(slot) || lineage(slot.member).some(({ path }) => hidden?.has(path));
      const templates = new Set(
        said.get(slot.member)?.map((diagnostic) => templateOf(diagnostic, slot.member, sent.get(slot.member) ?? value)),
      );
      this.saved.answers[slot.path] ??= {};
      const answers = this.saved.answers[slot.path] ?? {};
      answers[`=${keyOf(value)}`] = isLost ? null : [...templates].map((text) => this.templates.positionOf(text));
    }
    if (again.length < 2) return;
    const [first, second] = [again.slice(0, again.length >> 1), again.slice(again.length >> 1)];
    this.#lastLane++;
    for (const slot of second) this.#lanes.set(slot, this.#lastLane);
    for (const half of [first, second]) await this.#run(new Map([...probes].filter(([slot]) => half.includes(slot))));
  }

  /**
   * @param {Slot} slot
   * @param {Probe} value
   */
  #whole({ member, isKey }, value) {
    if (member.holds === "map") return isKey ? { [value]: filler(member) } : { key0: value };
    if (member.holds === "one") return value;
    const least = this.saved.relations?.find(({ kind, paths }) => kind === "least" && paths[0] === member.path);
    return Array(member.holds === "list" ? Math.max(1, Number(least?.operand ?? 1)) : 1).fill(value);
  }
}

/**
 * The members that an error can be about.
 * @param {Diagnostic} diagnostic
 * @param {Member[]} chosen
 * @param {Map<Member, Probe>} sent
 */
function suspectsOf({ path, summary, detail }, chosen, sent) {
  const names = path.filter((step) => typeof step === "string");
  const blamed = names.slice(0, RELIABLE_NAMES).join(".");
  const leaves = chosen.filter(({ inner, leaf }) => !inner && leaf !== "bool");
  const exact = leaves.filter((member) => blamed === member.path || blamed.startsWith(`${member.path}.`));
  if (exact.length > 0) return exact;
  const isCut = (/** @type {Member} */ member) => names.length > RELIABLE_NAMES || member.set?.path === blamed;
  const inside = leaves.filter((member) => isCut(member) && member.path.startsWith(`${blamed}.`));
  if (inside.length < 2) return inside;
  const text = `${summary}${DETAIL}${withoutSetElements(detail)}`;
  const flat = /\b(?:\w+(?:\.\d+|\[\d+\])\.)+\w+/.exec(text)?.[0].replace(/\.\d+|\[\d+\]/g, "");
  /** @type {((member: Member) => boolean)[]} */
  const clues = [
    (member) => member.path === flat,
    (member) =>
      !Number.isInteger(sent.get(member)) &&
      typeof sent.get(member) === "number" &&
      text.includes(`${sent.get(member)}`),
    (member) => text.includes(member.name) && text.search(mentionsOf(member).name) >= 0,
  ];
  for (const clue of clues) {
    const named = inside.filter(clue);
    if (named.length > 0) return named;
  }
  return inside;
}
