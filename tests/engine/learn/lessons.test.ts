// Each lesson's start fails its check and its solution passes. Other answers are accepted or refused as it says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseScenario, play, type Scenario } from "../../../wasm/js/scenario/index.js";
import { environmentOf } from "../../../wasm/js/scenario/play.js";
import { type Piece, scenarioAfter, sectionOf } from "../../../web/learn/piece.js";
import { destroyedBy, judge, type Unmet } from "../../../web/learn/verdict.js";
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

/** A lesson, what the learner then does, and what the first unmet goal says. `SOLVE` stands for the solution's edits. */
const DETOURS: [slug: string, steps: string[], says: RegExp][] = [
  ["replacement", ["$ apply", "SOLVE"], /^The plan on screen would replace `aws_cloudwatch_log_group.audit`/],
  ["replacement", ["$ apply", "SOLVE", "$ apply"], /already destroyed `aws_cloudwatch_log_group.audit`/],
  ["replacement", ["SOLVE", "$ options -destroy"], /^With `-destroy`, the plan on screen would destroy/],
  ["moved", ["$ apply", "SOLVE"], /already destroyed `random_pet.thing`/],
  ["moved", ["SOLVE", "$ apply", "$ taint random_pet.database"], /would replace `random_pet.database`/],
  ["refactor", ["$ apply", "SOLVE"], /already destroyed `random_pet.site/],
  ["drift", ["$ apply"], /^Your steps changed the plan, but the configuration does not do the task/],
  ["drift", ["$ rm .planpad/cloud.json"], /^Your steps changed the plan/],
  ["drift", ["$ apply", "SOLVE"], /^The plan on screen would update `aws_sqs_queue.jobs`/],
  ["import", ['-- .planpad/cloud.json --\n{"version":1,"objects":{}}', "SOLVE"], /^The plan on screen fails/],
];

for (const [slug, steps, says] of DETOURS) {
  test(`${slug}: the verdict follows the screen after ${steps.join(", ").replace(/\n.*?,/, ",")}`, async () => {
    const lesson = lessons.find((other) => other.slug === slug) ?? assert.fail(slug);
    const solution = sectionOf(lesson, "Solution")?.steps ?? [];
    const taken = steps.flatMap((step) => (step === "SOLVE" ? solution : parseScenario(step).steps));
    const [unmet] = await missing(lesson, { steps: [...lesson.start.steps, ...taken] });
    assert.match(unmet?.text ?? "solved", says);
    assert.equal(unmet?.needsReset, true);
  });
}

test("a plan with a missing module does not show that nothing else changes", async () => {
  const lesson = lessons.find(({ slug }) => slug === "drift") ?? assert.fail();
  const { steps } = scenarioAfter(lesson, sectionOf(lesson, "Solution"));
  const module = parseScenario('-- more.tf --\nmodule "m" { source = "example/queue/aws" }').steps;
  const [unmet] = await missing(lesson, { steps: [...steps, ...module] });
  assert.match(unmet?.text ?? "solved", /incomplete/);
});

async function missing(lesson: Piece, answer: Scenario): Promise<Unmet[]> {
  const atStart = (await play(session, lesson.start)).end.files;
  const { turns, end } = await play(session, answer);
  const destroyed = destroyedBy(turns.flatMap(({ result }) => result ?? []));
  const screen = { files: end.files, options: end.options, env: environmentOf(end), destroyed };
  const verdicts = await judge(session, sectionOf(lesson, "Goals")?.goals ?? [], atStart, screen);
  return verdicts.filter((unmet) => unmet !== undefined);
}
