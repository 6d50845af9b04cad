// The seeded run that needs no OpenTofu: its answers are recorded.
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { textOf } from "./expression-grammar.mjs";
import { answers, generate } from "./expressions.mjs";
import { seeded } from "./random.mjs";
import { record } from "./stories.mjs";
import { story } from "./story-grammar.mjs";

const SEED = 1;
export const recorded = (name) => fileURLToPath(new URL(`recorded/${name}`, import.meta.url));

export const shortExpressions = () => generate(seeded(SEED), 1500);

export function shortStories() {
  const random = seeded(SEED);
  return Array.from({ length: 12 }, (_, i) => ({ path: recorded(`story-${i + 1}.case`), text: story(random) }));
}

export async function recordShortForm(oracle) {
  mkdirSync(recorded(""), { recursive: true });
  const expressions = shortExpressions();
  const lines = (await answers(oracle, expressions)).map((answer, i) =>
    JSON.stringify([textOf(expressions[i]), answer]),
  );
  writeFileSync(recorded("expressions.json"), `[\n${lines.join(",\n")}\n]\n`);
  for (const { path, text } of shortStories()) await record(oracle, path, text);
}
