// Compares many expressions in one plan: each is the input of its own resource, on its own line.
import { isDeepStrictEqual } from "node:util";
import { expression, PRELUDE } from "./expression-grammar.mjs";

const FIRST_LINE = PRELUDE.split("\n").length;
/** Planpad shows only so many errors in one result. */
const ENGINE_BATCH = 10;

/** Gives `{ text, expected, got }` for each of `count` expressions on which the two disagree. */
export async function compareExpressions(oracle, engine, random, count) {
  const texts = Array.from({ length: count }, () => expression(random, 1 + random.below(3)));
  const expected = await outcomes(oracle, texts);
  const got = [];
  for (let at = 0; at < count; at += ENGINE_BATCH)
    got.push(...(await outcomes(engine, texts.slice(at, at + ENGINE_BATCH))));
  const agree = (a, b) =>
    a.errors ? a.errors.every((summary) => b.errors?.includes(summary)) : isDeepStrictEqual(a, b);
  return texts
    .map((text, i) => ({ text, expected: expected[i], got: got[i] }))
    .filter((own) => !agree(own.expected, own.got));
}

/** One error hides every result, so the expressions that fail are taken out and the rest planned again. */
async function outcomes(engine, texts) {
  const found = texts.map(() => undefined);
  for (;;) {
    const lines = texts.map((text, i) => (found[i] ? "" : `resource "terraform_data" "e${i}" { input = [${text}] }`));
    const result = await engine.run({ files: { "main.tf": `${PRELUDE}${lines.join("\n")}\n` }, args: ["plan"] });
    if (result.ok) {
      for (const { name, change } of result.plan.resource_changes.filter(({ name }) => name !== "u")) {
        found[name.slice(1)] = {
          value: change.after.input,
          unknown: change.after_unknown.input,
          sensitive: change.after_sensitive.input,
        };
      }
      return found;
    }
    const placed = result.diagnostics.filter(({ severity, range }) => severity === "error" && range);
    if (!placed.length)
      throw new Error(`the plan failed at no place: ${JSON.stringify(result.diagnostics).slice(0, 600)}`);
    for (const { range, summary } of placed)
      (found[range.start.line - FIRST_LINE] ??= { errors: [] }).errors.push(summary);
  }
}
