// `render`: writes each `<plan-pad>`'s answer into its page as plain HTML, and the list of each folder that one names.
//
// Invariants: it changes nothing but its own `<pre data-answer>` elements, and a second run changes nothing at all.
import fs from "node:fs";
import { join } from "node:path";
import { plainAnswer } from "../answer.js";
import { messageOf } from "../diagnostics.js";
import { DEFAULT_DIALECT } from "../dialect.js";
import { FILE_LIST, foldersOf } from "../example-files.js";
import * as Code from "../generated/codes.js";
import { asWritten } from "../scenario/play.js";
import { startingIn } from "../scenario/scenario.js";
import type { Engine } from "../types.js";
import { type Command, Refusal } from "./command.js";
import { Document, dialectOf, documentsAt, fileListOf } from "./documents.js";
import type { Setting } from "./folder.js";
import type { ExamplePart } from "./markdown.js";
import { harmless } from "./terminal.js";
import { Mismatch } from "./transcript.js";
import { prepareWrites } from "./write.js";

/** Writes all of it or nothing, and prints the paths that changed. Gives the exit code. */
export async function render({ engine, terminal, root }: Setting, command: Command): Promise<number> {
  const siteRoot = command.takeValue("site-root") ?? ".";
  const written = new Map<string, string>();
  let examples = 0;
  for (const path of documentsAt(command.operands)) {
    const document = new Document(path, siteRoot);
    try {
      const fault = document.parts.find((part) => part.kind === "fault");
      if (fault) throw new Mismatch(fault.line, fault.message);
      const elements = document.parts.filter((part): part is ExamplePart => part.kind === "example" && !!part.answer);
      examples += elements.length;
      if (elements.length) written.set(path, await rendered(engine, document, elements, written));
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
      process.stderr.write(harmless(`${path}:${error.line}: ${error.message}\nNothing was written.\n`));
      return 1;
    }
  }
  if (!examples)
    throw new Refusal(Code.NoExamplesFound, "Name Markdown or HTML files that have a `<plan-pad>` element.");
  const changed = [...written].filter(([path, text]) => !fs.existsSync(path) || fs.readFileSync(path, "utf8") !== text);
  prepareWrites(
    root,
    changed.map(([path, content]) => ({ path, content })),
  )();
  terminal.text(changed.map(([path]) => `${path}\n`).join(""));
  return 0;
}

/** Throws a `Mismatch` if `render` has been run on this example, and would now write something else. */
export async function checkRendered(engine: Engine, document: Document, part: ExamplePart): Promise<void> {
  for (const [path, list] of listsOf(document, part)) {
    if (!fs.existsSync(path) || fs.readFileSync(path, "utf8").replaceAll("\r\n", "\n") === list) continue;
    throw new Mismatch(part.line, `\`${path}\` is out of date. Run \`planpad render\``);
  }
  const present = part.answer && document.text.slice(part.answer.start, part.answer.end);
  if (present && present !== (await answerOf(engine, document, part))) {
    throw new Mismatch(part.line, "the answer that is written here is out of date. Run `planpad render`");
  }
}

async function rendered(engine: Engine, document: Document, elements: ExamplePart[], written: Map<string, string>) {
  if (!Buffer.from(document.text).equals(fs.readFileSync(document.path))) {
    throw new Mismatch(1, "this file is not UTF-8 text. Save it as UTF-8");
  }
  let [text, at] = ["", 0];
  for (const part of elements) {
    for (const [path, list] of listsOf(document, part)) written.set(path, list);
    const { start = at, end = at } = part.answer ?? {};
    text += document.text.slice(at, start) + (await answerOf(engine, document, part, written));
    at = end;
  }
  return text + document.text.slice(at);
}

function listsOf(document: Document, part: ExamplePart): [path: string, list: string][] {
  try {
    const folders = foldersOf(part).map((address) => document.placeOf(address));
    const missing = folders.find((folder) => !fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory());
    if (missing !== undefined) throw new Error(`There is no folder \`${missing}\`.`);
    return folders.map((folder) => [join(folder, FILE_LIST), fileListOf(folder)]);
  } catch (error) {
    throw new Mismatch(part.line, messageOf(error));
  }
}

/** Code that comes from `src` is written out too, since the page would otherwise have none to read. */
async function answerOf(engine: Engine, document: Document, part: ExamplePart, written?: Map<string, string>) {
  const example = await document.exampleAt(part, written);
  const scenario = startingIn(dialectOf(part, DEFAULT_DIALECT), example.scenario);
  const hasCode = part.blocks.some(({ hidden, role }) => !hidden && !role);
  const path = scenario.file ?? example.shown.find((name) => name === "main.tf") ?? example.shown[0] ?? "";
  const code = hasCode ? undefined : asWritten(scenario).files.get(path);
  const texts = [...(typeof code === "string" ? [code.trimEnd()] : []), await plainAnswer(engine, scenario)];
  return texts.map((text) => `<pre data-answer>${onOneLine(text)}</pre>`).join("");
}

/** Whatever reads the page next, Markdown, MDX or a template language, finds nothing of its own in it. */
function onOneLine(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[&<>{}[\]*_`~\\$|\p{Cc}]/gu, (mark) => `&#${mark.codePointAt(0)};`);
}
