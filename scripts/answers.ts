// The plan that each lesson, example and error starts on, which the page shows while the engine loads.
import { plainAnswer } from "../wasm/js/answer.js";
import { readPieces } from "../wasm/js/course/piece.js";
import type { Engine } from "../wasm/js/types.js";

/** By slug. */
export async function answersOf(engine: Engine, files: Record<string, string>): Promise<Record<string, string>> {
  const answers: Record<string, string> = {};
  for (const { slug, start } of readPieces(files)) answers[slug] = await plainAnswer(engine, start);
  return answers;
}
