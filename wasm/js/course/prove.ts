// Proves a lesson: its start is unsolved, its solution passes, and its other answers pass or fail as it says.
// `planpad check`, the page's view for authors and the tests of the tour all use this.
import { firstError, messageOf } from "../diagnostics.js";
import { environmentOf, play } from "../scenario/play.js";
import type { Scenario } from "../scenario/scenario.js";
import type { Engine } from "../types.js";
import { scenarioBeside } from "./find.js";
import type { Goal } from "./goal.js";
import { type Piece, PieceError, type Section, scenarioAfter, sectionOf } from "./piece.js";
import { destroyedBy, judge, type Unmet } from "./verdict.js";

/** What is wrong with the lesson. A page with no task, no solution and no goals is only for reading. */
export async function faultsOf(given: Engine, lesson: Piece): Promise<PieceError[]> {
  // A lesson that names its dialect is judged in it, whichever the engine would choose.
  const dialect = lesson.start.steps.findLast((step) => step.kind === "dialect")?.dialect;
  const engine: Engine = dialect ? { run: (request) => given.run({ dialect, ...request }) } : given;
  const fault = ({ line }: Section, reason: string) => new PieceError(lesson.file, line, reason);
  const failed = (await play(engine, lesson.start)).turns.find(({ result }) => result?.ok === false);
  if (failed?.result) {
    const reason = `This command fails: ${firstError(failed.result.diagnostics)?.summary ?? "see its output"}.`;
    return [new PieceError(scenarioBeside(lesson.file), failed.step.line ?? 1, reason)];
  }
  const missing = ["Task", "Solution", "Goals"].filter((heading) => !sectionOf(lesson, heading));
  if (missing.length === 3) return [];
  const goals = sectionOf(lesson, "Goals");
  if (!goals || missing.length) return [fault(lesson.lead, `The lesson has no \`## ${missing[0]}\` section.`)];
  if (!goals.goals.length || goals.goals.some(({ label }) => !label)) {
    return [fault(goals, "It needs `check` blocks, each with a label on its first line.")];
  }

  const faults: PieceError[] = [];
  try {
    if (!(await unmetBy(engine, lesson, lesson.start)).length)
      faults.push(fault(goals, "The start already meets them."));
    for (const section of lesson.sections.filter(isAnswer)) {
      const [unmet] = await unmetBy(engine, lesson, scenarioAfter(lesson, section));
      const mustFail = section.heading.startsWith("Refuses");
      if (!section.steps.length) faults.push(fault(section, "It needs a `diff PATH` block or a `scenario` block."));
      else if (mustFail && !unmet) faults.push(fault(section, "This answer should be refused, but meets the goals."));
      else if (!mustFail && unmet) faults.push(fault(section, `This answer misses a goal. ${unmet.text}`));
    }
  } catch (error) {
    // A line of a check that is no claim.
    faults.push(fault(goals, `${messageOf(error)}.`));
  }
  return faults;
}

/** Whether it is the solution, or another answer that only the proof uses. */
export function isAnswer({ heading }: Section): boolean {
  return /^(Solution$|Accepts\b|Refuses\b)/.test(heading);
}

/** The goals that the lesson would show as unmet, to a learner who took these steps. */
export function unmetBy(engine: Engine, lesson: Piece, answer: Scenario): Promise<Unmet[]> {
  return unmetGoals(engine, lesson.start, sectionOf(lesson, "Goals")?.goals ?? [], answer);
}

/** `answer` has the steps of `start`, and then the learner's. */
export async function unmetGoals(engine: Engine, start: Scenario, goals: Goal[], answer: Scenario): Promise<Unmet[]> {
  const atStart = (await play(engine, start)).end.files;
  const { turns, end } = await play(engine, answer);
  const destroyed = destroyedBy(turns.flatMap(({ result }) => result ?? []));
  const screen = { files: end.files, options: end.options, env: environmentOf(end), destroyed };
  const verdicts = await judge(engine, goals, atStart, screen);
  return verdicts.filter((unmet) => unmet !== undefined);
}
