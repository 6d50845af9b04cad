// Each lesson's start fails its check and its solution passes. Other answers are accepted or refused as it says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type Piece, scenarioAfter, sectionOf } from "../../../wasm/js/course/piece.js";
import { faultsOf, unmetBy } from "../../../wasm/js/course/prove.js";
import { parseScenario, type Scenario } from "../../../wasm/js/scenario/index.js";
import { session } from "../engine.js";
import { enginesFor, lessons } from "./pieces.js";

const PARTS = /^Task,Hint,Solution,Goals(,Accepts [^,]+)*(,Refuses [^,]+)+$/;

for (const lesson of lessons) {
  test(`${lesson.slug}: has its parts, and its start, solution and other answers do as it says`, async () => {
    assert.match(lesson.sections.map(({ heading }) => heading).join(), PARTS);
    for (const [dialect, engine] of enginesFor(lesson)) assert.deepEqual(await faultsOf(engine, lesson), [], dialect);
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

function missing(lesson: Piece, answer: Scenario) {
  return unmetBy(session, lesson, answer);
}
