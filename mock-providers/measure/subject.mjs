// One type that is being measured: which of its members are probed, and how a probe of it is made valid and run.
import { needs, relation } from "./complaints.mjs";
import { Findings } from "./findings.mjs";
import { UNKNOWN } from "./msgpack.mjs";
import { attributeAt, attributesOf, blocksOf, child, isWithin, lastName, nestedAt } from "./schema.mjs";
import { fitted, POPULAR, SEEDS } from "./seeds/index.mjs";
import { configOf, extended } from "./shape.mjs";

/**
 * @typedef {import("./shape.mjs").Shape} Shape
 * @typedef {import("./lab.mjs").Outcome} Outcome
 */

/** A few recursive types have more members than this, and each probe of one takes seconds. */
const GIANT = 2000;
const LEVELS_OF_GIANT = 1;
const MOST_REPAIRS = 8;

export class Subject {
  findings = new Findings();

  /**
   * @param {import("./lab.mjs").Lab} lab
   * @param {import("./clouds.mjs").Cloud} cloud
   * @param {"resource" | "data"} mode
   * @param {string} type
   * @param {import("./schema.mjs").Schema} schema
   */
  constructor(lab, cloud, mode, type, schema) {
    this.lab = lab;
    this.cloud = cloud;
    this.mode = mode;
    this.type = type;
    this.version = schema.version;
    this.root = schema.block;
    this.seed = fitted((mode === "resource" && SEEDS[type]) || {}, this.root);
    this.key = `${mode} ${type}`;
    this.isGiant = size(this.root) > GIANT;
    /** Lower ones are measured first. */
    this.rank = this.isGiant ? 2 : Number(!POPULAR.test(type));
    /** The paths of the blocks that probes write, by depth. */
    this.levels = this.#findLevels(this.isGiant ? LEVELS_OF_GIANT : Infinity);
  }

  /** The paths of all the arguments and blocks that probes write. */
  members() {
    const blocks = this.levels.flat();
    const inside = (/** @type {string} */ path) =>
      attributesOf(nestedAt(this.root, path)?.block ?? this.root).map(([name]) => child(path, name));
    return [...blocks, ...["", ...blocks].flatMap(inside).filter((path) => this.#isProbed(path))];
  }

  /** @param {string} path */
  attribute(path) {
    return attributeAt(this.root, path);
  }

  /**
   * What the seed asks for, and `paths` as unknowns.
   * @param {string[]} paths
   */
  shapeWith(paths) {
    const { set = {}, blocks = [], together = [], fill = {} } = this.seed;
    const partners = together.flatMap(([first, second]) =>
      paths.some((path) => isWithin(path, first)) ? [second] : [],
    );
    const all = [...blocks, ...paths, ...partners];
    return extended(this.root, new Map(Object.entries(set)), all, (path) => fill[path] ?? UNKNOWN);
  }

  /** @param {Shape} shape */
  async validate(shape) {
    const errors = await this.lab.validate(this.mode, this.type, configOf(this.root, shape));
    for (const found of errors.map(relation)) if (found) this.findings.relate(found.kind, found.paths);
    return errors;
  }

  /**
   * A shape with `paths`, and with whatever the provider then asks for. It is valid if there are no errors.
   * @param {string[]} paths
   */
  async repaired(paths) {
    const all = [...paths];
    for (let round = 0; ; round++) {
      const shape = this.shapeWith(all);
      const errors = await this.validate(shape);
      const missing = this.missing(shape, errors);
      if (missing.length === 0 || round === MOST_REPAIRS) return { shape, errors };
      all.push(...missing);
    }
  }

  /**
   * @param {Shape} shape
   * @param {import("./lab.mjs").Complaint[]} errors
   */
  missing(shape, errors) {
    // Setting a string seldom hides a default, and a block brings needs of its own.
    const cost = (/** @type {string} */ path) => {
      const attribute = this.attribute(path);
      return attribute ? Number(attribute.type !== "string") * 2 + Number(Boolean(attribute.computed)) : 4;
    };
    /** @type {string[]} */
    const added = [];
    for (const group of errors.flatMap(needs)) {
      if (group.some((path) => added.includes(path))) continue;
      const choices = group.filter((path) => !shape.has(path) && this.#isProbed(path));
      added.push(...choices.sort((a, b) => cost(a) - cost(b)).slice(0, 1));
    }
    return added;
  }

  /**
   * @param {Shape} shape It must be valid.
   * @param {object} [prior] The object in the state, for anything but a create.
   * @param {string[]} [ignored] Paths that keep their values in `prior`, as under `ignore_changes`.
   * @returns {Promise<Outcome>}
   */
  plan(shape, prior, ignored = []) {
    const stored = (/** @type {string} */ path) =>
      path.split(".").reduce((/** @type {any} */ outer, name) => [outer].flat()[0]?.[name], prior);
    const settled = new Map(shape);
    for (const path of ignored) settled.set(path, stored(path));
    return this.lab.plan(this.type, prior ?? null, configOf(this.root, settled));
  }

  /**
   * @param {string} stage
   * @param {import("./lab.mjs").Complaint[]} errors
   */
  fail(stage, errors) {
    const said = errors.slice(0, 2).map(({ summary, detail }) => `${summary} ${detail}`.replace(/\s+/g, " ").trim());
    this.findings.failures.push(`${stage}: ${said.join(" | ").slice(0, 400)}`);
  }

  /** @param {string} path */
  #isProbed(path) {
    if (this.seed.omit?.some((outer) => isWithin(path, outer))) return false;
    const attribute = this.attribute(path);
    if (!attribute) return path !== "timeouts" && nestedAt(this.root, path) !== undefined;
    if (attribute.required) return true;
    // The version of a write-only argument needs that argument, which a plan never shows.
    if (!attribute.optional || attribute.write_only || /_wo_(version|revision)$/.test(lastName(path))) return false;
    const isInjected = path === "id" || (path === "region" && this.cloud.name === "aws" && attribute.computed);
    return !isInjected && !this.cloud.derived.includes(path);
  }

  /** @param {number} most */
  #findLevels(most) {
    const levels = [];
    for (let level = [{ path: "", block: this.root }]; ; ) {
      level = level.flatMap(({ path, block }) =>
        blocksOf(block).map(([name, nested]) => ({ path: child(path, name), block: nested.block })),
      );
      level = level.filter(({ path }) => this.#isProbed(path));
      if (level.length === 0 || levels.length === most) return levels;
      levels.push(level.map(({ path }) => path));
    }
  }
}

/**
 * @param {import("./schema.mjs").Block} block
 * @returns {number}
 */
function size(block) {
  return blocksOf(block).reduce((sum, [, nested]) => sum + 1 + size(nested.block), attributesOf(block).length);
}
