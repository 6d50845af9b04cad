// Draws configurations of a resource type at random, and small edits of them.

/** @import { Member, Type } from "./members.mjs" */
/** @typedef {Record<string, any>} Config */

/** Attributes that follow from others, or that say nothing about the object. */
const NEVER_SET = /^(id|tags_all|timeouts|region|project|effective_\w+|terraform_labels)$/;
const DEEPEST = 6;
const ARN = "arn:aws:iam::111122223333:role/";
const UUID = "22222222-2222-2222-2222-22222222222";

/**
 * Strings for a member, by its name. Most lists have two spellings of one value.
 * @type {[RegExp, string[]][]}
 */
const STRINGS = [
  [
    /polic(y|ies)(_document)?$/,
    [
      '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:*","Resource":"*"}]}',
      '{"Statement":{"Action":["s3:*"],"Effect":"Allow","Resource":"*"}, "Version":"2012-10-17"}',
      '{"Version":"2012-10-17","Statement":[]}',
    ],
  ],
  [
    /json|schema$|definition$|document$|policy_data|parameters$|metadata$/,
    ['{"a":1,"b":2}', '{ "b": 2, "a": 1 }', '{"a":3}'],
  ],
  [/(^|_)arns?$|role$/, [`${ARN}one`, `${ARN}two`]],
  [/(tenant|client|principal|object|application)_id$/, [`${UUID}1`, `${UUID}2`]],
  [/^location$/, ["westeurope", "West Europe", "northeurope"]],
  [/cidr|_ranges?$|address_(space|prefix(es)?)$/, ["10.0.0.0/16", "10.0.0.0/20", "10.1.0.0/16"]],
  [/(^|_)ip(_address)?(es|s)?$/, ["10.0.0.4", "10.0.0.5"]],
  [/_(time|date|at|timestamp)$/, ["2030-01-02T03:04:05Z", "2030-01-02T04:04:05+01:00", "2031-01-02T03:04:05Z"]],
  [/duration|timeout|backoff|ttl|deadline|period$/, ["60s", "60.0s", "90s"]],
  [/ur[il]$|endpoint$/, ["https://example.com/a", "https://example.com/a/", "https://example.com/b"]],
  [/email/, ["a@example.com", "A@example.com", "b@example.com"]],
  [/version$/, ["7.1", "6.2", "7.0"]],
  [/network$|link$|template$|image$/, ["projects/p/global/things/one", "one", "projects/p/global/things/two"]],
  [/./, ["alpha", "Alpha", "beta", "gamma"]],
];

export class Draw {
  #state;
  /**
   * Values to try for a path, in place of the usual ones.
   * @type {Map<string, any[]>}
   */
  values = new Map();

  /** @param {string} seed */
  constructor(seed) {
    this.#state = [...seed].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619), 2166136261);
  }

  /** From 0 to 1. */
  chance() {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) | 0;
    return (this.#state >>> 8) / 2 ** 24;
  }

  /**
   * @template T
   * @param {T[]} items Not empty.
   */
  pick(items) {
    return /** @type {T} */ (items[Math.floor(this.chance() * items.length)]);
  }

  /**
   * What is required, and each other member with the probability that `likelihood` gives.
   * @param {Member[]} members
   * @param {(member: Member) => number} likelihood
   * @returns {Config}
   */
  object(members, likelihood) {
    const chosen = members.filter(
      (member) => isRequired(member) || (isSettable(member) && this.chance() < likelihood(member)),
    );
    return Object.fromEntries(chosen.map((member) => [member.name, this.value(member, likelihood)]));
  }

  /**
   * @param {Member} member
   * @param {(member: Member) => number} likelihood
   * @returns {any}
   */
  value(member, likelihood) {
    const { inner, kind, facts } = member;
    if (!inner) return this.#plain(member, kind);
    const block = () => this.object(inner, likelihood);
    if (kind === "single" || kind === "group") return block();
    return kind === "map" ? { one: block() } : Array.from({ length: Math.max(1, facts.min ?? 0) }, block);
  }

  /**
   * `config` with one member set, changed or removed. The blocks around it are added where they are missing.
   * @param {Member[]} members
   * @param {Config} config
   * @param {string} path
   * @returns {Config}
   */
  edited(members, config, path, canRemove = true) {
    const [name = "", ...rest] = path.split(".");
    const member = members.find((member) => member.name === name);
    if (!member) return config;
    const { [name]: before, ...others } = config;
    if (rest.length === 0) {
      const isRemoved =
        canRemove && before !== undefined && !isRequired(member) && this.chance() < (member.inner ? 0.7 : 0.35);
      return isRemoved ? others : { ...config, [name]: this.value(member, () => 0.2) };
    }
    const held = before ?? this.value(member, () => 0);
    const edit = (/** @type {Config} */ block) => this.edited(member.inner ?? [], block, rest.join("."), canRemove);
    if (member.kind === "map") return { ...config, [name]: { one: edit(held.one) } };
    return { ...config, [name]: Array.isArray(held) ? [edit(held[0]), ...held.slice(1)] : edit(held) };
  }

  /**
   * `config` with a new value for one member.
   * @param {Member[]} members
   * @param {Config} config
   * @param {string} path
   */
  given(members, config, path) {
    return this.edited(members, config, path, false);
  }

  /**
   * @param {Member} member
   * @param {any} kind
   * @returns {any}
   */
  #plain(member, kind) {
    const { among, range = [] } = member.facts;
    const given = this.values.get(member.path)?.filter((value) => typeof value === kind);
    if (kind === "bool") return this.chance() < 0.5;
    if (kind === "number" || kind === "string") {
      const least = range[0] ?? 1;
      const numbers = [least, least + 1, least + 9].map((number) => Math.min(number, range[1] ?? number));
      const usual = kind === "number" ? numbers : (STRINGS.find(([pattern]) => pattern.test(member.name))?.[1] ?? []);
      return this.pick(among ?? (given?.length ? given : usual));
    }
    const [collection, element] = Array.isArray(kind) ? kind : [];
    const count = this.chance() < 0.6 ? 1 : 2;
    if (collection === "list" || collection === "set") {
      return [...new Set(Array.from({ length: count }, () => this.#plain(member, element)))];
    }
    const keys = among ? [this.pick(among)] : ["one", "two"].slice(0, count);
    const entry = () => this.#plain({ ...member, facts: {} }, element);
    return collection === "map" ? Object.fromEntries(keys.map((key) => [key, entry()])) : null;
  }
}

/**
 * `config` without what the type's relations forbid, and with what they ask for. Only the top level is mended.
 * @param {Draw} draw
 * @param {Type} type
 * @param {Config} config
 * @param {string} [keep] A name that must stay as it is.
 */
export function mended(draw, { entry, members }, config, keep) {
  const result = { ...config };
  const groups = (/** @type {string} */ key) =>
    /** @type {string[]} */ (entry[key] ?? []).filter((group) => !group.includes(".")).map((group) => group.split(" "));
  const set = (/** @type {string} */ name) => {
    const member = members.find((member) => member.name === name);
    if (member && name !== keep) result[name] ??= draw.value(member, () => 0);
  };
  for (const group of [...groups("exactlyOne"), ...groups("conflicts")]) {
    const given = group.filter((name) => name in result);
    const stays = given.find((name) => name === keep) ?? given[0];
    for (const name of given) if (name !== stays) delete result[name];
  }
  for (const group of [...groups("exactlyOne"), ...groups("atLeastOne")]) {
    if (!group.some((name) => name in result)) set(draw.pick(group));
  }
  for (const [first = "", ...rest] of groups("requires")) if (first in result) rest.forEach(set);
  return result;
}

/** @param {Member} member */
export const isSettable = ({ flags, path }) =>
  /[rob]/.test(flags) && !NEVER_SET.test(path) && path.split(".").length <= DEEPEST;

/** @param {Member} member */
const isRequired = ({ flags, facts }) => flags.includes("r") || facts.min > 0;
