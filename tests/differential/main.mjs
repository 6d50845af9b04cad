// Compares Planpad with the real OpenTofu or Terraform on generated input. docs/internals/testing.md says how to use it.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { recordOf } from "../conformance/lib/case.mjs";
import { packagedEngine } from "../conformance/lib/check.mjs";
import { nativeEngine } from "../conformance/lib/native.mjs";
import { oracle } from "../conformance/lib/oracle.mjs";
import { textOf } from "./expression-grammar.mjs";
import * as expressions from "./expressions.mjs";
import { seeded } from "./random.mjs";
import { recordShortForm } from "./short-form.mjs";
import * as stories from "./stories.mjs";
import { story } from "./story-grammar.mjs";

const project = fileURLToPath(new URL("../..", import.meta.url));
const { values: options } = parseArgs({
  options: {
    dialect: { type: "string", default: "opentofu" },
    seed: { type: "string", default: "1" },
    expressions: { type: "string", default: "1000" },
    stories: { type: "string", default: "10" },
    native: { type: "boolean" },
    "no-shrink": { type: "boolean" },
    record: { type: "boolean" },
  },
});

const product = { opentofu: "OpenTofu", terraform: "Terraform" }[options.dialect];
if (!product) throw new Error("--dialect is opentofu or terraform");
const inDialect = (engine) => ({
  ...engine,
  run: (request, extras) => engine.run({ ...request, dialect: options.dialect }, extras),
});

async function compareExpressions(anyEngine) {
  const [tool, engine] = [oracle, anyEngine].map(inDialect);
  const generated = expressions.generate(seeded(Number(options.seed)), Number(options.expressions));
  const found = await expressions.disagreements(tool, engine, generated);
  const shown = options["no-shrink"]
    ? found.map((one) => ({ ...one, text: textOf(one.marked) }))
    : await expressions.shrink(tool, engine, found);
  for (const { text, expected, got } of shown)
    console.log(`${text}\n  ${product}: ${JSON.stringify(expected)}\n  Planpad:  ${JSON.stringify(got)}`);
  return found.length;
}

/** A story that disagrees stays on disk with its record, ready to be kept as a case. */
async function compareStories(engine) {
  const random = seeded(Number(options.seed));
  const folder = mkdtempSync(join(tmpdir(), "planpad-stories-"));
  let failed = 0;
  for (let number = 0; number < Number(options.stories); number++) {
    const path = join(folder, `${number}.case`);
    const problemsOf = (text) => stories.record(oracle, path, text).then(() => stories.problemsOf(engine, path));
    const text = story(random, options.dialect);
    let problems = await problemsOf(text);
    if (!problems.length) {
      for (const file of [path, recordOf(path)]) rmSync(file);
      continue;
    }
    failed += 1;
    if (!options["no-shrink"])
      problems = await problemsOf(await stories.shrink(text, async (cut) => (await problemsOf(cut)).length > 0));
    console.log([path, ...problems].join("\n  "));
  }
  if (!failed) rmSync(folder, { recursive: true });
  return failed;
}

if (options.record) {
  await recordShortForm(oracle);
} else {
  const engine = await (options.native ? nativeEngine : packagedEngine)(project);
  const failed = [await compareExpressions(engine), await compareStories(engine)];
  engine.close?.();
  console.log(
    `${product}, seed ${options.seed}: ${failed[0]} of ${options.expressions} expressions and ${failed[1]} of ${options.stories} stories disagree`,
  );
  process.exitCode = Number(failed.some(Boolean));
}
