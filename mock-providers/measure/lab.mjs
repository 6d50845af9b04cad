// Puts probes to one real provider, and answers as OpenTofu would after its own part of a plan.
//
// Invariant: one call runs at a time, so a crash is blamed on the probe that caused it.
import { isDeepStrictEqual } from "node:util";
import { isError, NoAnswer, UNKNOWN } from "./plugin.mjs";

/**
 * @typedef {{ summary: string, detail: string, path: string }} Complaint `path` is empty for the whole block.
 *
 * @typedef {object} Change
 * @property {"none" | "create" | "update" | "replace"} action
 * @property {any} planned
 * @property {string[]} replacePaths Without indexes and keys.
 * @property {boolean} sdk
 *
 * @typedef {{ errors: Complaint[], change?: Change }} Outcome
 */

export const CRASH = "The provider crashed or did not answer";

/** A restart takes seconds, so a type that keeps crashing its provider is given up. */
const MOST_CRASHES = 3;

export class Lab {
  #plugin;
  /** @type {Promise<unknown>} */
  #latest = Promise.resolve();
  /** @type {Map<string, number>} By type. */
  #crashes = new Map();

  /** @param {import("./plugin.mjs").Plugin} plugin */
  constructor(plugin) {
    this.#plugin = plugin;
  }

  /**
   * @param {"resource" | "data"} mode
   * @param {string} type
   * @param {object} config
   */
  async validate(mode, type, config) {
    const ask = async () => ({ errors: complaints(await this.#plugin.validate(mode, type, config)) });
    return (await this.#inTurn(`validate ${type}`, ask)).errors;
  }

  /**
   * @param {string} type
   * @param {object | null} prior Null to create.
   * @param {object} config
   */
  plan(type, prior, config) {
    return this.#inTurn(`plan ${type}`, async () => {
      const { planned, replacing, sdk, diagnostics } = await this.#plugin.plan(type, prior, config);
      const errors = complaints(diagnostics);
      if (errors.length > 0 || !planned) return { errors };
      if (!prior) return { errors, change: { action: "create", planned, replacePaths: [], sdk } };
      const changed = replacing.filter((path) => differs(valueAt(prior, path), valueAt(planned, path)));
      const replacePaths = [...new Set(changed.map((path) => this.#names(type, path)))].sort();
      const action = replacePaths.length > 0 ? "replace" : differs(prior, planned) ? "update" : "none";
      return { errors, change: { action, planned, replacePaths, sdk } };
    });
  }

  /**
   * The object that the provider makes of a stored one, or undefined if it fails.
   * @param {string} type
   * @param {number} version
   * @param {object} attributes
   */
  async upgrade(type, version, attributes) {
    /** @type {Record<string, any> | undefined} */
    let upgraded;
    await this.#inTurn(`upgrade ${type}`, async () => {
      const { state, diagnostics } = await this.#plugin.upgrade(type, version, attributes);
      if (!diagnostics.some(isError)) upgraded = state ?? undefined;
      return { errors: [] };
    });
    return upgraded;
  }

  /**
   * @param {string} subject
   * @param {() => Promise<Outcome>} ask
   * @returns {Promise<Outcome>}
   */
  #inTurn(subject, ask) {
    const crashed = (/** @type {string} */ detail) => ({ errors: [{ summary: CRASH, detail, path: "" }] });
    const outcome = this.#latest.then(async () => {
      const crashes = this.#crashes.get(subject) ?? 0;
      if (crashes === MOST_CRASHES) return crashed("It was given up.");
      try {
        return await ask();
      } catch (error) {
        if (!(error instanceof NoAnswer)) throw error;
        this.#crashes.set(subject, crashes + 1);
        console.error(`  ${subject}: ${error.message}`);
        // A call that is still running would slow down all that follow.
        await this.#plugin.stop();
        return crashed(error.message);
      }
    });
    this.#latest = outcome.catch(() => undefined);
    return outcome;
  }

  /**
   * The names on a path, up to and including the first plain attribute's and those of its objects.
   * @param {string} type
   * @param {import("./plugin.mjs").Path} path
   */
  #names(type, path) {
    /** @type {import("./schema.mjs").Block | undefined} */
    let block = this.#plugin.block("resource", type);
    const names = [];
    for (const step of path.filter((step) => typeof step === "string")) {
      if (!block) break;
      names.push(step);
      block = block.block_types?.[step]?.block;
    }
    return names.join(".");
  }
}

/** @param {import("./plugin.mjs").Diagnostic[]} diagnostics */
function complaints(diagnostics) {
  const named = (/** @type {import("./plugin.mjs").Path} */ path) => path.filter((step) => typeof step === "string");
  return diagnostics
    .filter(isError)
    .map(({ summary, detail, path }) => ({ summary, detail, path: named(path).join(".") }));
}

/**
 * @param {any} value
 * @param {import("./plugin.mjs").Path} path
 */
const valueAt = (value, path) => path.reduce((outer, step) => (outer === UNKNOWN ? outer : outer?.[step]), value);

/**
 * An invented state leaves out what is null, and a block that it has none of.
 * @param {any} before
 * @param {any} after
 * @returns {boolean}
 */
function differs(before, after) {
  if (before === undefined) return after != null && !isDeepStrictEqual(after, []);
  if (typeof before !== "object" || typeof after !== "object" || !before || !after) return before !== (after ?? null);
  return Object.keys({ ...before, ...after }).some((key) => differs(before[key], after[key]));
}
