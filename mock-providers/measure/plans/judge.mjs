// Plans one object with the real provider and with the mock, and says how the two plans differ.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { offlineSettings } from "../plugin/settings.mjs";
import { isError, NoAnswer, Plugin, UNKNOWN } from "../plugin.mjs";

/** @import { Member, Type } from "./members.mjs" */
/** @import { Config } from "./draw.mjs" */

/**
 * What OpenTofu would make of a provider's answer. A replacement throws the planned values away.
 * @typedef {{error: string} | {replacing: string[]} | {planned: any}} Outcome
 */

const NATIVE = fileURLToPath(new URL("../../../target/debug/planpad-native", import.meta.url));
/** A plan that takes longer is waiting for an API. */
const PATIENCE_MS = 2500;
const NEEDS_API = /dial tcp|proxyconnect|connection refused|network is unreachable|retry|send failed/i;

export class Judge {
  #mock = spawn(NATIVE, { stdio: ["pipe", "pipe", "inherit"] });
  #answers = createInterface(this.#mock.stdout)[Symbol.asyncIterator]();

  /** @param {Plugin} plugin */
  constructor(plugin) {
    this.plugin = plugin;
    const all = offlineSettings(plugin.name, plugin.schemas.provider.block);
    /** Those that a plan can show. */
    this.settings = Object.fromEntries(Object.entries(all).filter(([name]) => /^(project|region|zone)$/.test(name)));
  }

  /**
   * @param {string} name
   * @param {string} version
   */
  static async start(name, version) {
    const plugin = await Plugin.start(name, version);
    await plugin.configure();
    plugin.timeoutMs = PATIENCE_MS;
    return new Judge(plugin);
  }

  async stop() {
    this.#mock.stdin.end();
    await this.plugin.stop();
  }

  /**
   * Undefined if the real provider crashes or needs its API.
   * @param {Type} type
   * @param {Config | null} prior
   * @param {Config} config
   */
  async real(type, prior, config) {
    const answer = await this.plugin.plan(type.name, prior, config).catch((error) => {
      if (!(error instanceof NoAnswer)) throw error;
    });
    const error = answer?.diagnostics.find(isError);
    if (!answer || NEEDS_API.test(error?.summary ?? "")) return undefined;
    return outcome(type, prior, { ...answer, error: error?.summary });
  }

  /**
   * Undefined where `real` is.
   * @param {Type} type
   * @param {Config | null} prior
   * @param {Config} config
   */
  async compare(type, prior, config) {
    const real = await this.real(type, prior, config);
    if (!real) return undefined;
    const provider = this.plugin.name;
    this.#mock.stdin.write(
      `${JSON.stringify({ probe: { provider, settings: this.settings, type: type.name, prior, config } })}\n`,
    );
    const ours = JSON.parse((await this.#answers.next()).value);
    if (ours.fault) throw new Error(`${type.name}: ${ours.fault}`);
    const mock = outcome(type, prior, ours);
    return { real, mock, doubt: /** @type {string | null} */ (ours.doubt), differences: differences(real, mock) };
  }
}

/**
 * What an apply might store for a planned object.
 * @param {Member[]} members
 * @param {Config} planned
 * @param {boolean} hasZeros The legacy SDK stores a value for every member of a nested block.
 * @returns {Config}
 */
export function applied(members, planned, hasZeros, isNested = false) {
  const stored = (/** @type {Member} */ { name, kind, flags, inner }) => {
    const value = planned[name];
    const zero = inner ? { list: [], set: [] }[/** @type {"list"} */ (kind)] : zeroOf(kind);
    if (flags.includes("w")) return null;
    if (value === UNKNOWN) return name === "id" || name === "name" ? `the-${name}` : (zero ?? null);
    if (value == null) return hasZeros && isNested ? (zero ?? null) : null;
    if (!inner) return JSON.parse(JSON.stringify(value).replaceAll(UNKNOWN, ""));
    const block = (/** @type {Config} */ object) => applied(inner, object, hasZeros, kind !== "single");
    if (kind === "map") return Object.fromEntries(Object.entries(value).map(([key, object]) => [key, block(object)]));
    return Array.isArray(value) ? value.map(block) : block(value);
  };
  return Object.fromEntries(members.map((member) => [member.name, stored(member)]));
}

/** @param {any} kind */
const zeroOf = (kind) =>
  ({ string: "", number: 0, bool: false, list: [], set: [], map: {} })[/** @type {"bool"} */ ([kind].flat()[0])];

/**
 * @param {Type} type
 * @param {Config | null} prior
 * @param {{error?: string | undefined, planned: any, replacing: (string | number)[][]}} answer
 * @returns {Outcome}
 */
function outcome({ members }, prior, { error, planned, replacing }) {
  if (error) return { error };
  const [before, after] = [prior, planned].map((object) => ordered(members, object));
  const at = (/** @type {any} */ object, /** @type {(string | number)[]} */ path) =>
    JSON.stringify(path.reduce((value, step) => (value === UNKNOWN ? value : value?.[step]), object) ?? null);
  const forcing = prior ? replacing.filter((path) => at(before, path) !== at(after, path)) : [];
  return forcing.length > 0
    ? { replacing: [...new Set(forcing.map((path) => path.join(".")))].sort() }
    : { planned: after };
}

/**
 * With its sets and maps sorted.
 * @param {Member[]} members
 * @param {any} object
 * @returns {any}
 */
function ordered(members, object) {
  if (object == null || object === UNKNOWN) return object;
  const byText = (/** @type {any} */ a, /** @type {any} */ b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1);
  const sorted = (/** @type {Member} */ { name, kind, inner }) => {
    const value = object[name] ?? null;
    // A fraction that has no exact binary form comes back as text.
    if (kind === "number" && typeof value === "string" && value !== UNKNOWN) return Number(value);
    if (value === null || typeof value !== "object") return value;
    if (!Array.isArray(value))
      return inner && kind !== "map" ? ordered(inner, value) : Object.fromEntries(Object.entries(value).sort(byText));
    const items = value.map((item) => (inner ? ordered(inner, item) : item));
    return [kind].flat()[0] === "set" ? items.sort(byText) : items;
  };
  return Object.fromEntries(members.map((member) => [member.name, sorted(member)]));
}

/**
 * Each is a place, and what the real provider and the mock have there. Errors must share their summary only where the
 * real one is a title, as in the conformance cases.
 * @param {Outcome} real
 * @param {Outcome} mock
 * @returns {[string, any, any][]}
 */
function differences(real, mock) {
  const brief = (/** @type {Outcome} */ it) => ("planned" in it ? "in place" : it);
  if ("planned" in real && "planned" in mock) return within("", real.planned, mock.planned);
  const title = (/** @type {string} */ error) => error.match(/^[A-Z].*/)?.[0] ?? "";
  const agree =
    "error" in real
      ? "error" in mock && mock.error.startsWith(title(real.error))
      : JSON.stringify(real) === JSON.stringify(mock);
  return agree ? [] : [["", brief(real), brief(mock)]];
}

/**
 * @param {string} path
 * @param {any} real
 * @param {any} mock
 * @returns {[string, any, any][]}
 */
export function within(path, real, mock) {
  if (JSON.stringify(real) === JSON.stringify(mock)) return [];
  const keys = (/** @type {any} */ value) => (value && typeof value === "object" ? Object.keys(value) : []);
  if (keys(real).length === 0 || keys(real).join() !== keys(mock).join()) return [[path, real, mock]];
  return keys(real).flatMap((key) => within(path ? `${path}.${key}` : key, real[key], mock[key]));
}
