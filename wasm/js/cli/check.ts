// `check`: runs the examples in Markdown files and proves courses, and fails where one no longer gives what is stated.
//
// Invariant: it writes nothing, and an example sees neither the environment nor any file that it does not name.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { isLesson } from "../course/find.js";
import { firstError } from "../diagnostics.js";
import { DEFAULT_DIALECT, DIALECTS } from "../dialect.js";
import * as Code from "../generated/codes.js";
import { play, requestOf, type Situation } from "../scenario/index.js";
import type { Dialect, Engine, Request, Result } from "../types.js";
import { checkCourse, checkExercise } from "./check-lessons.js";
import { type Command, Refusal } from "./command.js";
import { Document, dialectOf, documentsAt } from "./documents.js";
import { type Setting, withWritten } from "./folder.js";
import type { Part } from "./markdown.js";
import { checkRendered } from "./render.js";
import { harmless } from "./terminal.js";
import { type Exchange, exchangesOf, Mismatch, verify } from "./transcript.js";

const OUTPUT_LINES = 40;

/** Reports every example that fails, not only the first. Gives the exit code. */
export async function check(
  { engine, terminal, dialect = DEFAULT_DIALECT }: Setting,
  command: Command,
): Promise<number> {
  const siteRoot = command.takeValue("site-root") ?? ".";
  const paths = documentsAt(command.operands);
  const courses = new Set<string>();
  let [examples, failures] = [0, 0];
  for (const path of paths) {
    const document = new Document(path, siteRoot);
    // A page can have a scenario of its own name beside it, for an embed. A lesson also has goals.
    if (isLesson(path, fs.existsSync) && /^## Goals\s*$/m.test(document.text)) courses.add(dirname(path));
    for (const story of storiesOf(document.parts)) {
      examples += 1;
      try {
        await checkStory(engine, document, story, dialect);
      } catch (error) {
        if (!(error instanceof Mismatch)) throw error;
        failures += 1;
        process.stderr.write(harmless(`${path}:${error.line}: ${error.message}\n${quotedOutput(error.output)}`));
      }
    }
  }
  for (const folder of courses) {
    for (const faults of await checkCourse(speaking(engine, dialect), folder)) {
      examples += 1;
      failures += Number(faults.length > 0);
      for (const { file, line, reason } of faults)
        process.stderr.write(harmless(`${join(folder, file)}:${line}: ${reason}\n`));
    }
  }
  if (!examples) {
    throw new Refusal(
      Code.NoExamplesFound,
      "Name Markdown files that have a `<plan-pad>` element, or a fence with `planpad` after its language, or the folder of a course.",
      "`planpad check 'docs/**/*.md'` checks all under `docs`.",
    );
  }
  const files = `${paths.length} file${paths.length === 1 ? "" : "s"}`;
  const conclusion = `${failures ? "Failure" : "Success"}! ${examples - failures} passed, ${failures} failed, in ${files}.`;
  terminal.text(`${conclusion}\n`, [[0, conclusion.length, failures ? "bad" : "good"]]);
  return failures ? 1 : 0;
}

function speaking(engine: Engine, dialect: Dialect): Engine {
  return { run: (request: Request) => engine.run({ dialect, ...request }) };
}

/** Each is an example with all that follows it, up to the next one that does not continue it. */
function storiesOf(parts: Part[]): Part[][] {
  const stories: Part[][] = [];
  for (const part of parts) {
    const last = stories.at(-1);
    if (last && (part.kind !== "example" || part.continues)) last.push(part);
    else stories.push([part]);
  }
  return stories;
}

/** `dialect` holds until an example names its own. */
async function checkStory(engine: Engine, document: Document, story: Part[], dialect: Dialect): Promise<void> {
  const fault = story.find((part) => part.kind === "fault");
  if (fault) throw new Mismatch(fault.line, fault.message);
  let situation = (await play(engine, { steps: [{ kind: "dialect", dialect }] })).end;
  /** The line in the document of each file's first line. */
  const starts = new Map<string, number>();
  const judge = (exchange: Exchange, result: Result) => verify(placed(exchange, result, starts), result);
  const run = async (exchange: Exchange) => {
    const result = await engine.run(requestOf(situation, exchange.args));
    const files = withWritten(Object.fromEntries(situation.files), result.wrote);
    situation = { ...situation, files: new Map(Object.entries(files)) };
    judge(exchange, result);
  };

  for (const [at, part] of story.entries()) {
    if (part.kind === "transcript") for (const exchange of exchangesOf(part.text, part.line)) await run(exchange);
    if (part.kind !== "example") continue;
    const example = await document.exampleAt(part);
    const { scenario, origins } = example;
    const lineOf = (step: (typeof scenario.steps)[number], line = step.line ?? 1) =>
      origins.has(step) ? (part.blocks[origins.get(step) ?? 0]?.line ?? part.line) + line - 1 : part.line;
    for (const step of scenario.steps) {
      // A file that is written in the notation starts on the line after its `-- name --`.
      const hasHeader =
        step.line && part.blocks[origins.get(step) ?? 0]?.text.split("\n")[step.line - 1]?.startsWith("-- ");
      if (step.kind === "write" && origins.has(step)) starts.set(step.path, lineOf(step) + (hasHeader ? 1 : 0));
    }
    situation = { ...situation, dialect: dialectOf(part, situation.dialect) };
    const isExercise = part.blocks.some(({ role }) => role === "goal");
    if (isExercise) await checkExercise(speaking(engine, situation.dialect), part, example);
    const played = await play(engine, {
      seed: situation.seed,
      ...scenario,
      steps: [...stepsTo(situation), ...scenario.steps],
    });
    situation = played.end;
    for (const { step, result } of played.turns) {
      if (step.kind !== "run" || !result) continue;
      const stated = (step.claims ?? []).map(({ word, text, line }) => {
        if (word !== "expect" && word !== "says")
          throw new Mismatch(lineOf(step, line), `\`$ ${word}\` is not checked here`);
        return { line: lineOf(step, line), text: word === "says" ? `...${text}...` : text };
      });
      verify({ line: lineOf(step), typed: step.args.join(" "), args: step.args, stated }, result);
    }
    // An example that nothing follows, and that ends with no command, must at least plan, unless that is the exercise.
    const isDone = isExercise || at < story.length - 1 || scenario.steps.at(-1)?.kind === "run";
    const typed = `${DIALECTS[situation.dialect].program} plan`;
    if (!isDone) await run({ line: part.line, typed, args: ["plan", ...situation.options], stated: [] });
    await checkRendered(engine, document, part);
  }
}

/** Steps that bring an empty stage to this situation. */
function stepsTo({ files, dialect, now, env, inputs }: Situation) {
  return [
    { kind: "dialect" as const, dialect },
    { kind: "clock" as const, now },
    ...[...files].map(([path, content]) => ({ kind: "write" as const, path, content })),
    ...[...env].map(([name, value]) => ({ kind: "env" as const, name, value })),
    ...[...inputs].map(([name, value]) => ({ kind: "input" as const, name, value })),
  ];
}

/** An error that nothing states is reported at the line of the example that causes it. */
function placed(exchange: Exchange, { diagnostics }: Result, starts: Map<string, number>): Exchange {
  const range = firstError(diagnostics)?.range;
  const start = range && starts.get(range.filename);
  return range && start ? { ...exchange, line: start + range.start.line - 1 } : exchange;
}

function quotedOutput(output: string): string {
  const lines = output.trim() ? output.replace(/^\n+/, "").trimEnd().split("\n") : [];
  const shown = lines.length > OUTPUT_LINES ? ["…", ...lines.slice(-OUTPUT_LINES)] : lines;
  return shown.map((line) => `  | ${line}\n`).join("");
}
