// Compares Planpad with the real OpenTofu on generated input. docs/testing.md says how to use it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { check, packagedEngine, recordOf } from "../conformance/lib/check.mjs";
import { nativeEngine } from "../conformance/lib/native.mjs";
import { oracle } from "../conformance/lib/oracle.mjs";
import { compareExpressions } from "./expressions.mjs";
import { seeded } from "./random.mjs";
import { story } from "./story-grammar.mjs";

const BATCH = 500;
const project = fileURLToPath(new URL("../..", import.meta.url));
const { values: options } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    expressions: { type: "string", default: "1000" },
    stories: { type: "string", default: "10" },
    native: { type: "boolean" },
  },
});
const engine = await (options.native ? nativeEngine : packagedEngine)(project);
const random = seeded(Number(options.seed));

const disagreements = [];
for (let done = 0; done < Number(options.expressions); done += BATCH) {
  disagreements.push(
    ...(await compareExpressions(oracle, engine, random, Math.min(BATCH, options.expressions - done))),
  );
}
for (const { text, expected, got } of disagreements.toSorted((a, b) => a.text.length - b.text.length)) {
  console.log(`${text}\n  OpenTofu: ${JSON.stringify(expected)}\n  Planpad:  ${JSON.stringify(got)}`);
}

// A story that disagrees stays here, recorded, ready to be cut down and kept as a case.
const folder = mkdtempSync(join(tmpdir(), "planpad-stories-"));
let failedStories = 0;
for (let number = 0; number < Number(options.stories); number++) {
  const path = join(folder, `${number}.case`);
  writeFileSync(path, story(random));
  execFileSync(process.execPath, [join(project, "tests/conformance/lib/main.mjs"), "record", path]);
  const failures = [];
  for await (const step of check(path, engine))
    failures.push(...step.problems.slice(0, 3).map((line) => `  #${step.number} ${step.step.line}: ${line}`));
  if (failures.length) console.log(`${path}\n${failures.join("\n")}`);
  else for (const file of [path, recordOf(path)]) rmSync(file);
  failedStories += Number(failures.length > 0);
}
if (!failedStories) rmSync(folder, { recursive: true });

engine.close?.();
console.log(
  `seed ${options.seed}: ${disagreements.length} of ${options.expressions} expressions and ${failedStories} of ${options.stories} stories disagree`,
);
process.exitCode = Number(disagreements.length + failedStories > 0);
