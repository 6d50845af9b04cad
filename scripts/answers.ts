// The plan that the playground and each lesson, example and error start on, which the page shows while the engine loads.
import { plainAnswer } from "../wasm/js/answer.js";
import { readPieces } from "../wasm/js/course/piece.js";
import { scenarioOfFiles } from "../wasm/js/scenario/scenario.js";
import type { Engine } from "../wasm/js/types.js";

/** For the files of a workspace. */
export function answerOf(engine: Engine, files: Record<string, string>): Promise<string> {
  return plainAnswer(engine, scenarioOfFiles(files));
}

/** For the files of a folder of pieces, by slug. */
export async function answersOf(engine: Engine, files: Record<string, string>): Promise<Record<string, string>> {
  const answers: Record<string, string> = {};
  for (const { slug, start } of readPieces(files)) answers[slug] = await plainAnswer(engine, start);
  return answers;
}
