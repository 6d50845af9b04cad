// Each lesson's start fails its check and its solution passes. Other answers are accepted or refused as it says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { play, type Scenario } from "../../../wasm/js/scenario/index.js";
import { filesFor, shortfall } from "../../../web/learn/goal.js";
import { type Piece, scenarioAfter, sectionOf } from "../../../web/learn/piece.js";
import { session } from "../engine.js";
import { lessons } from "./pieces.js";

const PARTS = /^Task,Hint,Solution,Goals(,Accepts [^,]+)*(,Refuses [^,]+)+$/;

for (const lesson of lessons) {
  test(`${lesson.slug}: has its parts, and its start is not solved`, async () => {
    assert.match(lesson.sections.map(({ heading }) => heading).join(), PARTS);
    assert.ok(sectionOf(lesson, "Goals")?.goals.every(({ label }) => label));
    const { turns } = await play(session, lesson.start);
    assert.deepEqual(
      turns.filter(({ result }) => result?.ok === false),
      [],
    );
    assert.notDeepEqual(await missing(lesson, lesson.start), []);
  });

  test(`${lesson.slug}: is not solved by deleting the configuration`, async () => {
    const emptied = lesson.start.steps.flatMap((step) =>
      step.kind === "write" && /\.(tf|hcl)$/.test(step.path) ? { ...step, content: "" } : [],
    );
    assert.notDeepEqual(await missing(lesson, { steps: [...lesson.start.steps, ...emptied] }), []);
  });

  test(`${lesson.slug}: stays solved after an apply`, async () => {
    const { steps } = scenarioAfter(lesson, sectionOf(lesson, "Solution"));
    assert.deepEqual(await missing(lesson, { steps: [...steps, { kind: "run", args: ["apply"] }] }), []);
  });

  for (const section of lesson.sections.filter(({ heading }) => /^(Solution|Accepts|Refuses)/.test(heading))) {
    test(`${lesson.slug}: ${section.heading}`, async () => {
      assert.ok(section.steps.length);
      const found = await missing(lesson, scenarioAfter(lesson, section));
      if (section.heading.startsWith("Refuses")) assert.notDeepEqual(found, []);
      else assert.deepEqual(found, []);
    });
  }
}

async function missing(lesson: Piece, answer: Scenario): Promise<string[]> {
  const [atStart, now] = [(await play(session, lesson.start)).end.files, (await play(session, answer)).end.files];
  const found: (string | undefined)[] = [];
  for (const goal of sectionOf(lesson, "Goals")?.goals ?? []) {
    found.push(await shortfall(session, goal, filesFor(goal, now, atStart)));
  }
  return found.filter((text) => text !== undefined);
}
