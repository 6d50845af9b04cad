// A piece is a lesson or an example: a Markdown file and the scenario that it starts from.
// docs/internals/lessons.md has the format.
//
// Invariant: a piece's slug is its address and the key of saved progress, so it never changes. Its number may.
import { Lexer, type Token, type Tokens } from "marked";
import { parseScenario } from "../../wasm/js/scenario/parse.js";
import { asWritten } from "../../wasm/js/scenario/play.js";
import type { Scenario, Step } from "../../wasm/js/scenario/scenario.js";
import { messageOf } from "../words.js";
import { type Goal, readGoal } from "./goal.js";
import { patched } from "./patch.js";

/** A lesson or an example, parsed. */
export interface Piece {
  slug: string;
  title: string;
  group: string;
  /** More words to find it by. */
  keywords: string;
  start: Scenario;
  /** What stands under the title. */
  lead: Section;
  sections: Section[];
}

/** A heading, and all that is under it up to the next one. */
export interface Section {
  heading: string;
  /** Without its checks. */
  text: Token[];
  /** Its `diff` and `scenario` blocks, as steps that follow the start. */
  steps: Step[];
  goals: Goal[];
}

/** The pieces of a folder, in the order of their file names. Throws an error that names the file at fault. */
export function readPieces(files: Record<string, string>): Piece[] {
  return Object.keys(files)
    .filter((name) => name.endsWith(".md"))
    .sort()
    .map((name) => {
      const stem = name.slice(0, -".md".length);
      try {
        return readPiece(stem.replace(/^\d+-/, ""), files[name] ?? "", files[`${stem}.scenario`]);
      } catch (error) {
        throw new Error(`${name}: ${messageOf(error)}`);
      }
    });
}

/** Without backticks, for places that cannot show code, such as the browser's tab. */
export function plainTitle({ title }: Piece): string {
  return title.replaceAll("`", "");
}

/** Its first paragraph. */
export function summaryOf({ lead }: Piece): Token[] {
  return lead.text.slice(0, 1);
}

/** What a search looks through, most telling first. */
export function textsOf({ title, group, keywords, lead, sections, start }: Piece): string[] {
  const prose = [lead, ...sections].flatMap(({ heading, text }) => [heading, ...text.map(({ raw }) => raw)]);
  const code = start.steps.flatMap((step) => (step.kind === "write" ? step.content : []));
  return [title, `${group} ${keywords}`, prose.join(" "), code.join(" ")];
}

/** The first section with exactly this heading, such as `Task`. */
export function sectionOf(piece: Piece, heading: string): Section | undefined {
  return piece.sections.find((section) => section.heading === heading);
}

/** The start, and then what the section does to it. */
export function scenarioAfter({ start }: Piece, { steps }: Section): Scenario {
  const edited = steps.find((step) => step.kind === "write")?.path;
  return { ...start, steps: [...start.steps, ...steps], file: edited ?? start.file };
}

function readPiece(slug: string, markdown: string, scenario: string | undefined): Piece {
  if (scenario === undefined) throw new Error("it has no `.scenario` file beside it");
  const [top = "", fields = ""] = /^---\n(.*?)\n---\n/s.exec(markdown) ?? [];
  const field = (name: string) => new RegExp(`^${name}: (.*)$`, "m").exec(fields)?.[1];
  const start = parseScenario(scenario);
  const parts: { heading: string; tokens: Token[] }[] = [];
  for (const token of Lexer.lex(markdown.slice(top.length))) {
    if (token.type === "heading") parts.push({ heading: token.text, tokens: [] });
    else if (token.type !== "space") parts.at(-1)?.tokens.push(token);
  }
  const [lead, ...sections] = parts.map(({ heading, tokens }) => readSection(heading, tokens, start));
  const group = field("group");
  if (!lead || !group) throw new Error("it needs a `group` in its front matter, and a title");
  return { slug, title: lead.heading, group, keywords: field("keywords") ?? "", start, lead, sections };
}

function readSection(heading: string, tokens: Token[], start: Scenario): Section {
  const section: Section = { heading, text: [], steps: [], goals: [] };
  for (const token of tokens) {
    const { kind, rest } = token.type === "code" ? fenceOf(token as Tokens.Code) : { kind: "", rest: "" };
    const { text } = token as Tokens.Code;
    if (kind === "check" || kind === "check-present") {
      section.goals.push(readGoal(text, kind === "check-present"));
      continue;
    }
    section.text.push(token);
    if (kind === "scenario") section.steps.push(...parseScenario(text).steps);
    if (kind === "diff") {
      const before = asWritten({ steps: [...start.steps, ...section.steps] }).files.get(rest) ?? "";
      section.steps.push({ kind: "write", path: rest, content: patched(String(before), text) });
    }
  }
  return section;
}

/** The words after a code block's opening backticks. */
export function fenceOf({ lang = "" }: Tokens.Code): { kind: string; rest: string } {
  const [kind = "", ...rest] = lang.split(" ");
  return { kind, rest: rest.join(" ") };
}
