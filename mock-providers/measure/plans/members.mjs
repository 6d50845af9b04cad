// Reads the resource types of a provider's table as trees of members.
import { readFileSync } from "node:fs";
import { NAMES, releasesOf } from "../clouds.mjs";

/**
 * @typedef {object} Member
 * @property {string} name
 * @property {string} path Names from the top of the type, joined by dots.
 * @property {any} kind A type in OpenTofu's JSON notation or, if it has `inner`, a nesting mode.
 * @property {string} flags As in the table.
 * @property {Record<string, any>} facts
 * @property {Member[]} [inner] For a block, a nested attribute, or an attribute that holds objects.
 */

/** @typedef {{name: string, sdk: boolean, entry: Record<string, any>, members: Member[]}} Type */

/** The newest release of each measured provider. */
export const CLOUDS = NAMES.flatMap((name) => releasesOf(name).slice(0, 1));

/** The recursive types have tens of thousands of members, nearly all of them deeper than this. */
const DEEPEST = 9;

/**
 * @param {string} provider
 * @returns {Map<string, () => Type>}
 */
export function typesOf(provider) {
  const table = JSON.parse(
    readFileSync(new URL(`../../providers/${provider}/${provider}.json`, import.meta.url), "utf8"),
  );
  const pooled = (/** @type {any} */ of) => (typeof of === "string" ? table[`pooled ${of}`] : of);
  /** @type {(of: any, prefix: string) => Member[]} */
  const members = (of, prefix) =>
    Object.entries(pooled(of)).map(([name, [kind, flags, facts = {}]]) => {
      const path = prefix + name;
      const holdsObjects = Array.isArray(kind) && ["list", "set"].includes(kind[0]) && kind[1][0] === "object";
      const given = flags
        .replace(/[^roc]/g, "")
        .replace("r", "o")
        .replace("oc", "o");
      const fields = () => Object.entries(pooled(kind[1][1])).map(([field, type]) => [field, [type, given]]);
      const inner = holdsObjects ? Object.fromEntries(fields()) : facts.of;
      if (!inner) return { name, path, kind, flags, facts };
      /** @type {Member[] | undefined} */
      let built;
      return {
        name,
        path,
        kind: holdsObjects ? kind[0] : kind,
        flags,
        facts,
        get inner() {
          built ??= members(inner, `${path}.`);
          return built;
        },
      };
    });
  const names = Object.keys(table).flatMap((key) => key.match(/^resource (.*)/)?.[1] ?? []);
  const type = (/** @type {string} */ name) => {
    const entry = table[`resource ${name}`];
    return {
      name,
      sdk: entry.sdk ?? entry.of.id?.[1].startsWith("oc") ?? false,
      entry,
      members: members(entry.of, ""),
    };
  };
  return new Map(names.map((name) => [name, () => type(name)]));
}

/**
 * These members and all inside them, level by level, up to about `most`.
 * @param {Member[]} members
 */
export function flatten(members, most = 2500) {
  let all = members;
  for (let level = members, depth = 1; depth < DEEPEST; depth++) {
    level = level.flatMap((member) => member.inner ?? []);
    if (all.length + level.length > most) break;
    all = all.concat(level);
  }
  return all;
}

/**
 * The lines of a rules file that are about a resource type.
 * @param {string} rules
 * @param {string} type
 */
export function linesAbout(rules, type) {
  const fits = (/** @type {string} */ pattern) => {
    const [start = "", end] = pattern.replace(/^resource\./, "").split("*");
    return end === undefined ? start === type : type.startsWith(start) && type.endsWith(end);
  };
  const sections = rules
    .replace(/^#.*\n/gm, "")
    .split(/\n(?=\S)/)
    .map((section) => section.trim().split("\n  "));
  return sections.flatMap(([types = "", ...lines]) => (types.split(" ").some(fits) ? lines : []));
}
