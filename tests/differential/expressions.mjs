// Compares many expressions in one plan: each is on its own line, in the input of a resource.
import { isDeepStrictEqual } from "node:util";
import { plain } from "../conformance/lib/check.mjs";
import { expression, PRELUDE, smaller, textOf } from "./expression-grammar.mjs";

/** OpenTofu's time goes to resources, so many expressions share one. Planpad shows only so many errors in one result. */
const SHAPES = { oracle: { perPlan: 500, perResource: 50 }, engine: { perPlan: 10, perResource: 10 } };
const CUTS_TRIED = 40;

export const generate = (random, count) => Array.from({ length: count }, () => expression(random, 1 + random.below(3)));

/** An expression that fails may fail in further ways in Planpad, which does not stop at the first. */
export const agree = (expected, got) =>
  expected.errors
    ? expected.errors.every((summary) => got.errors?.includes(summary))
    : isDeepStrictEqual(expected, got);

/** For each expression its errors, or its value with what is unknown and sensitive in it. */
export async function answers(engine, expressions) {
  const { perPlan, perResource } = SHAPES[engine.isOracle ? "oracle" : "engine"];
  const found = [];
  for (let at = 0; at < expressions.length; at += perPlan)
    found.push(...(await outcomes(engine, expressions.slice(at, at + perPlan).map(textOf), perResource)));
  return found;
}

/** Gives `{ marked, expected, got }` for each expression on which the two disagree. */
export async function disagreements(oracle, engine, expressions) {
  const [expected, got] = [await answers(oracle, expressions), await answers(engine, expressions)];
  return expressions
    .map((marked, i) => ({ marked, expected: expected[i], got: got[i] }))
    .filter((outcome) => !outcome.expected.crashed && !agree(outcome.expected, outcome.got));
}

/** Cuts each disagreement down for as long as it remains one. All of them share each round's plan. */
export async function shrink(oracle, engine, found) {
  const smallest = new Map();
  for (let open = found; open.length; ) {
    const cuts = open.map(({ marked }) => smaller(marked).slice(0, CUTS_TRIED));
    const failing = await disagreements(oracle, engine, [...new Set(cuts.flat())]);
    const byText = new Map(failing.map((disagreement) => [disagreement.marked, disagreement]));
    open = open.flatMap((disagreement, i) => {
      const cut = cuts[i].find((marked) => byText.has(marked));
      if (!cut) smallest.set(textOf(disagreement.marked), disagreement);
      return cut ? [byText.get(cut)] : [];
    });
  }
  return [...smallest]
    .map(([text, disagreement]) => ({ ...disagreement, text }))
    .sort((a, b) => a.text.length - b.text.length);
}

/** One error hides every result, so the expressions that fail are taken out and the rest planned again. */
async function outcomes(engine, texts, perResource) {
  const found = texts.map(() => undefined);
  for (;;) {
    const lines = PRELUDE.trimEnd().split("\n");
    const atLine = new Map();
    for (const [i, text] of texts.entries()) {
      if (i % perResource === 0) lines.push(`resource "terraform_data" "e${i}" {`, "input = [");
      atLine.set(lines.push(found[i] ? "[]," : `[${text}],`), i);
      if ((i + 1) % perResource === 0 || i + 1 === texts.length) lines.push("]", "}");
    }
    const result = await engine.run(
      { files: { "main.tf": `${lines.join("\n")}\n` }, args: ["plan"] },
      { withText: false },
    );
    if (result.ok) {
      for (const { name, change } of plain(result.plan.resource_changes).filter(({ name }) => name !== "u")) {
        for (const [i, value] of change.after.input.entries()) {
          const [unknown, sensitive] = [change.after_unknown.input?.[i], change.after_sensitive.input?.[i]];
          found[Number(name.slice(1)) + i] ??= { value, unknown, sensitive };
        }
      }
      return found;
    }
    const placed = result.diagnostics.filter(
      ({ severity, range }) => severity === "error" && atLine.has(range?.start.line),
    );
    for (const { range, summary } of placed)
      (found[atLine.get(range.start.line)] ??= { errors: [] }).errors.push(summary);
    if (!placed.length) return halves(engine, texts, found, result, perResource);
  }
}

/** Finds the expression behind a failure that has no line of its own, such as a crash or an infinity in the plan. */
async function halves(engine, texts, found, result, perResource) {
  const open = [...texts.keys()].filter((i) => !found[i]);
  if (open.length === 1) {
    const errors = result.diagnostics.map(({ summary }) => summary);
    return found.with(open[0], { errors, crashed: errors.length === 0 });
  }
  for (const half of [open.slice(0, open.length >> 1), open.slice(open.length >> 1)]) {
    const results = await outcomes(
      engine,
      half.map((i) => texts[i]),
      perResource,
    );
    for (const [at, i] of half.entries()) found[i] = results[at];
  }
  return found;
}
