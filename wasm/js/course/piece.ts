// A piece is a lesson, an example or the page of an error: a Markdown file and the scenario that it starts from.
// docs/courses.md has the format.
//
// Invariant: a piece's slug is its address and the key of saved progress, so it never changes. Its number may.
import { Lexer, type Token, type Tokens } from "marked";
import { messageOf } from "../diagnostics.js";
import { NotationError, parseScenario } from "../scenario/parse.js";
import { asWritten } from "../scenario/play.js";
import type { Scenario, Step } from "../scenario/scenario.js";
import { isLesson, scenarioBeside } from "./find.js";
import { type Goal, readGoal } from "./goal.js";
import { patched } from "./patch.js";

/** A lesson or an example, parsed. */
export interface Piece {
  slug: string;
  /** The name of its Markdown file. */
  file: string;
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
  /** Of the heading, from 1. */
  line: number;
  /** Without its checks. */
  text: Token[];
  /** Its `diff` and `scenario` blocks, as steps that follow the start. */
  steps: Step[];
  goals: Goal[];
}

/** A mistake in a file of a course. Code stands between backticks in the reason. */
export class PieceError extends Error {
  constructor(
    readonly file: string,
    readonly line: number,
    readonly reason: string,
  ) {
    super(`${file}:${line}: ${reason}`);
  }
}

const inNameOrder = new Intl.Collator("en", { numeric: true }).compare;

/** The pieces of a folder, in the order of their file names. Throws only `PieceError`. */
export function readPieces(files: Record<string, string>): Piece[] {
  const names = Object.keys(files).filter((name) => isLesson(name, (other) => Object.hasOwn(files, other)));
  return names.sort(inNameOrder).map((name) => readPiece(name, files));
}

/** Without a byte order mark, and with plain line ends. */
export function cleaned(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

/** Without backticks, for places that cannot show code, such as the browser's tab. */
export function plainTitle({ title }: Piece): string {
  return title.replaceAll("`", "");
}

/** Its first paragraph, with code between backticks and no other markup. */
export function summaryOf({ lead }: Piece): string {
  const plain = (token: Token): string =>
    "tokens" in token && token.tokens ? token.tokens.map(plain).join("") : token.raw;
  return lead.text.slice(0, 1).map(plain).join("");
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

function readPiece(file: string, files: Record<string, string>): Piece {
  const markdown = cleaned(files[file] ?? "");
  const [top = "", fields = ""] = /^---\n(.*?)\n---\n/s.exec(markdown) ?? [];
  const field = (name: string) => new RegExp(`^${name}: (.*)$`, "m").exec(fields)?.[1]?.trim();
  const start = placed(scenarioBeside(file), 0, () => parseScenario(files[scenarioBeside(file)] ?? ""));
  const sections: Section[] = [];
  let line = top.split("\n").length;
  for (const token of placed(file, 1, () => Lexer.lex(markdown.slice(top.length)))) {
    const section = sections.at(-1);
    if (token.type === "heading" && token.depth <= 2) {
      sections.push({ heading: token.text, line, text: [], steps: [], goals: [] });
    } else if (section && token.type !== "space") placed(file, line, () => addTo(section, token, start));
    line += token.raw.split("\n").length - 1;
  }
  const lead = sections.shift();
  if (!lead) throw new PieceError(file, 1, "It needs a title, such as `# Lists`.");
  const slug = file.slice(0, -".md".length).replace(/^\d+-/, "");
  const [group, keywords] = [field("group") ?? "Lessons", field("keywords") ?? ""];
  return { slug, file, title: lead.heading, group, keywords, start, lead, sections };
}

/** Gives a place to what `read` throws. The lines of a scenario count on from `line`. */
function placed<T>(file: string, line: number, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof NotationError) throw new PieceError(file, line + error.line, error.reason);
    throw new PieceError(file, Math.max(1, line), messageOf(error));
  }
}

function addTo(section: Section, token: Token, start: Scenario): void {
  const { lang = "", text = "" } = token.type === "code" ? (token as Tokens.Code) : {};
  const [kind = "", ...words] = lang.split(" ");
  const path = words.join(" ");
  if (kind === "check" || kind === "check-present") {
    section.goals.push(readGoal(text, kind === "check-present"));
    return;
  }
  section.text.push(token);
  if (kind === "scenario") section.steps.push(...parseScenario(text).steps);
  if (kind === "diff" && path) {
    const before = asWritten({ steps: [...start.steps, ...section.steps] }).files.get(path) ?? "";
    section.steps.push({ kind: "write", path, content: patched(String(before), text) });
  }
}
