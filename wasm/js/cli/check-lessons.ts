// The part of `check` that proves courses, and examples that are exercises.
import fs from "node:fs";
import { join } from "node:path";
import { type Example, exampleOf } from "../blocks.js";
import { contentOf } from "../content.js";
import { courseFilesIn, readCourse } from "../course/course.js";
import { readGoal } from "../course/goal.js";
import { PieceError } from "../course/piece.js";
import { faultsOf, unmetGoals } from "../course/prove.js";
import { messageOf } from "../diagnostics.js";
import type { Engine } from "../types.js";
import type { ExamplePart } from "./markdown.js";
import { Mismatch } from "./transcript.js";

/** What is wrong with each lesson of the folder. A course that cannot be read counts as one lesson. */
export async function checkCourse(engine: Engine, folder: string): Promise<PieceError[][]> {
  const names = fs.readdirSync(folder).filter((name) => /\.(md|scenario)$/.test(name));
  const files = names.map((name): [string, ReturnType<typeof contentOf>] => [
    name,
    contentOf(fs.readFileSync(join(folder, name))),
  ]);
  try {
    const faults: PieceError[][] = [];
    for (const lesson of readCourse(courseFilesIn(files, "")).lessons) faults.push(await faultsOf(engine, lesson));
    return faults;
  } catch (error) {
    if (error instanceof PieceError) return [[error]];
    throw error;
  }
}

/** Throws a `Mismatch` unless the example misses a goal as it stands, and meets them all with its solution. */
export async function checkExercise(engine: Engine, { line, blocks }: ExamplePart, example: Example): Promise<void> {
  const solution = blocks
    .filter(({ role }) => role === "solution")
    .map((block) => ({ ...block, role: undefined, hidden: false }));
  try {
    const goals = blocks.filter(({ role }) => role === "goal").map(({ text }) => readGoal(text, false));
    const unmetAfter = ({ scenario }: Example) => unmetGoals(engine, example.scenario, goals, scenario);
    if (!(await unmetAfter(example)).length) throw new Error("this exercise meets its goals before any edit");
    const [unmet] = solution.length ? await unmetAfter(exampleOf(solution, example)) : [];
    if (unmet) throw new Error(`the solution misses a goal. ${unmet.text}`);
  } catch (error) {
    throw new Mismatch(line, messageOf(error));
  }
}
