// Finds the arguments of one provider version that are checked at all, and what each says to a few telling values.
import fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Plugin } from "../plugin.mjs";
import { FRACTION, Subject, Templates } from "./subject.mjs";

/**
 * @typedef {import("./subject.mjs").Slot} Slot
 * @typedef {import("./subject.mjs").Probe} Probe
 * @typedef {{ subject: Subject, slot: Slot, print: string }} Place `print` is equal for places that answered alike.
 */

const WORK = process.env.PLANPAD_MEASURE ?? join(homedir(), ".cache/planpad-measure");

const SAVE_EVERY_MS = 60_000;

/** Longer than nearly every limit. */
export const LONG = "qzxv".repeat(4250);

/** Beyond nearly every limit, and yet within 32 bits. */
export const HUGE = 1_987_654_321;

/** Nearly every check refuses one of these. */
export const UNLIKELY = { string: [` Qz!é<"$\n.`, "", LONG], number: [-HUGE, HUGE, 0, FRACTION] };

/** Asked of the arguments that are checked, to tell one check from another. */
export const TELLING = { string: ["qzxvkwjq", "Qz_xv.9"], number: [] };

/** Everything that has been asked of one provider version. */
export class Survey {
  /** @type {Subject[]} */
  subjects = [];
  #savedAt = Date.now();

  /**
   * @param {Plugin} plugin
   * @param {(type: string) => boolean} only
   */
  constructor(plugin, only) {
    this.plugin = plugin;
    this.file = join(WORK, `${plugin.name}-${plugin.version}`, "checks.json");
    this.saved = fs.existsSync(this.file)
      ? JSON.parse(fs.readFileSync(this.file, "utf8"))
      : { templates: [], types: {} };
    const templates = new Templates(this.saved.templates);
    for (const mode of /** @type {const} */ (["resource", "data", "ephemeral"])) {
      for (const type of Object.keys(plugin.schemas[mode]).filter(only)) {
        this.saved.types[`${mode}.${type}`] ??= { answers: {} };
        this.subjects.push(new Subject(plugin, mode, type, this.saved.types[`${mode}.${type}`], templates));
      }
    }
  }

  /**
   * @param {string} name
   * @param {string} version
   * @param {(type: string) => boolean} [only] The types to measure.
   */
  static async open(name, version, only = () => true) {
    return new Survey(await Plugin.start(name, version), only);
  }

  /** Lets a measurement that is stopped go on from about where it was. */
  saveNowAndThen() {
    if (Date.now() - this.#savedAt > SAVE_EVERY_MS) this.save();
  }

  save() {
    this.#savedAt = Date.now();
    fs.writeFileSync(`${this.file}.part`, JSON.stringify(this.saved));
    fs.renameSync(`${this.file}.part`, this.file);
  }

  /**
   * Forgets each rule on combinations that `other` lacks. The saved answers keep it.
   * @param {Survey} other
   */
  keepRelationsOf(other) {
    const gist = (/** @type {import("./relations.mjs").Relation} */ { kind, paths, operand }) =>
      `${kind} ${paths} ${operand}`;
    const theirs = new Map(
      other.subjects.map(({ mode, type, saved }) => [`${mode} ${type}`, saved.relations?.map(gist)]),
    );
    for (const subject of this.subjects) {
      const shared = theirs.get(`${subject.mode} ${subject.type}`);
      subject.saved = {
        ...subject.saved,
        relations: subject.saved.relations?.filter((relation) => shared?.includes(gist(relation))),
      };
    }
  }

  /** @returns {Promise<Place[]>} */
  async checkedPlaces() {
    const places = [];
    for (const subject of this.subjects) {
      this.saveNowAndThen();
      await subject.measureCombinations();
      await subject.ask(new Map(subject.slots.map((slot) => [slot, valuesFor(slot, UNLIKELY)])));
      const checked = subject.slots.filter((slot) =>
        valuesFor(slot, UNLIKELY).some((value) => subject.known(slot, value)?.length),
      );
      await subject.ask(new Map(checked.map((slot) => [slot, valuesFor(slot, TELLING)])));
      for (const slot of checked) {
        const answers = [...valuesFor(slot, UNLIKELY), ...valuesFor(slot, TELLING)].map((value) =>
          subject.known(slot, value),
        );
        places.push({ subject, slot, print: JSON.stringify(answers) });
      }
    }
    return places;
  }
}

/** @param {Slot} slot */
export const isNumeric = ({ member, isKey }) => member.leaf === "number" && !isKey;

/**
 * @param {Slot} slot
 * @param {{ string: string[], number: number[] }} values
 * @returns {Probe[]}
 */
export const valuesFor = (slot, values) => (isNumeric(slot) ? values.number : values.string);
