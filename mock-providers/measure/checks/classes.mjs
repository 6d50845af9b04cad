// Gives each checked argument its rules. Arguments that answer alike are taken to share a check, which is learnt once
// and then tried on the others.
import { learn } from "./learn.mjs";

/**
 * @typedef {import("./survey.mjs").Place} Place
 * @typedef {import("./learn.mjs").Lesson} Lesson
 */

/** If so many arguments of a larger class all agree, the rest are not asked. */
const SAMPLE = 30;

/**
 * @param {import("./survey.mjs").Survey} survey
 * @param {Place[]} places
 * @param {import("./binary.mjs").Suggestions} suggestions
 */
export async function checksOf(survey, places, suggestions) {
  /** @type {Map<Place, Lesson>} */
  const found = new Map();
  for (let open = places; open.length > 0; ) {
    const classes = [];
    for (const members of grouped(open, (place) => place.print).values()) {
      survey.saveNowAndThen();
      // A small type is quicker to ask.
      const [teacher] = members.toSorted((a, b) => a.subject.members.length - b.subject.members.length);
      const lesson = await learn(/** @type {Place} */ (teacher), suggestions);
      const step = Math.ceil(members.length / SAMPLE);
      found.set(/** @type {Place} */ (teacher), lesson);
      const others = members.filter((place) => place !== teacher);
      classes.push({ lesson, members: others, asked: others.filter((_, at) => at % step === 0) });
    }
    await askWitnesses(classes);
    for (const entry of classes)
      if (entry.asked.some((place) => verdicts(place, entry.lesson).includes("x"))) entry.asked = entry.members;
    await askWitnesses(classes);

    open = [];
    for (const { lesson, members, asked } of classes) {
      for (const place of members) {
        const answers = asked.includes(place) ? verdicts(place, lesson) : "";
        if (answers.includes("x")) open.push({ ...place, print: `${place.print} ${answers}` });
        else found.set(place, lesson);
      }
    }
  }
  return found;
}

/** @param {{ lesson: Lesson, asked: Place[] }[]} classes */
async function askWitnesses(classes) {
  const wanted = classes.flatMap(({ lesson, asked }) =>
    asked.map((place) => ({ place, values: lesson.witnesses.map(([value]) => value) })),
  );
  for (const [subject, some] of grouped(wanted, ({ place }) => place.subject)) {
    await subject.ask(new Map(some.map(({ place, values }) => [place.slot, values])));
  }
}

/**
 * A character for each witness, which is `x` where this argument disagrees.
 * @param {Place} place
 * @param {Lesson} lesson
 */
function verdicts({ subject, slot }, { witnesses }) {
  const differs = (/** @type {Lesson["witnesses"][number]} */ [value, isAccepted]) => {
    const answer = subject.known(slot, value);
    return answer && (answer.length === 0) !== isAccepted;
  };
  return witnesses.map((witness) => (differs(witness) ? "x" : "-")).join("");
}

/**
 * @template T, Key
 * @param {T[]} items
 * @param {(item: T) => Key} keyOf
 */
export function grouped(items, keyOf) {
  /** @type {Map<Key, T[]>} */
  const groups = new Map();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}
