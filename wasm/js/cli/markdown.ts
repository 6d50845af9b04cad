// Finds the examples in a Markdown or HTML file: marked fences and comments, and `<plan-pad>` elements.
//
// It goes by lines, not by CommonMark's blocks, so that a fence counts at any depth of list, quote or admonition.
import { Parser } from "htmlparser2";
import { type Block, roleOf, tidied } from "../blocks.js";
import type { Sources } from "../example-files.js";

/** `line` is that of the first line of its text, from 1. */
export type Placed = Block & { line: number };

/** A piece of a document that `check` acts on. A fault is markup that could not be read. */
export type Part =
  ExamplePart | { kind: "transcript"; line: number; text: string } | { kind: "fault"; line: number; message: string };

/** A marked fence, or a `<plan-pad>` element. */
export interface ExamplePart extends Sources {
  kind: "example";
  line: number;
  blocks: Placed[];
  continues: boolean;
  dialect?: string;
  /** For an element, the offsets of its written answer, or twice that of its closing tag if it has none. */
  answer?: { start: number; end: number };
}

const FENCE = /^((?:[ \t>]|[-*+] |\d+[.)] )*)(`{3,}(?!.*`)|~{3,})(.*)$/;
const COMMENT = /^([ \t>]*)<!--\s*(planpad\b.*?)\s*(-->)?\s*$/;
const TRANSCRIPT_LANGUAGES = ["console", "text", "shell", "sh", "shell-session"];

/** In the order of the document. It never throws: broken markup becomes a fault. */
export function partsOf(markdown: string, isHtml = false): Part[] {
  const lines = markdown.replace(/^\uFEFF/, "").split(/\r?\n/);
  const offsets = [
    Number(markdown.startsWith("\uFEFF")),
    ...[...markdown.matchAll(/\n/g)].map(({ index }) => index + 1),
  ];
  const parts: Part[] = [];
  const elements = new Elements(parts, isHtml);
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const [, prefix = "", marker = "", info = ""] = (!isHtml && !elements.inPre && FENCE.exec(line)) || [];
    const comment = elements.inPre || marker ? null : COMMENT.exec(line);
    if (!marker && !comment) {
      elements.read(line, at + 1, offsets[at] ?? 0);
      continue;
    }
    const closer = marker ? new RegExp(`^[ \\t>]*${marker}${marker[0]}*\\s*$`) : /^[ \t>]*-->/;
    const end = comment?.[3] ? at : lines.findIndex((later, index) => index > at && closer.test(later));
    const words = wordsOf(comment?.[2] ?? info);
    if (end < 0) {
      if (words.has("planpad")) parts.push({ kind: "fault", line: at + 1, message: "this block is never closed" });
      break;
    }
    const body = lines.slice(at + 1, end).map((inside) => unprefixed(inside, comment?.[1] ?? prefix));
    const block = { text: body.join("\n"), line: at + 2, file: words.get("file"), hidden: comment !== null };
    const isTranscript = comment ? words.size === 1 : TRANSCRIPT_LANGUAGES.some((name) => words.has(name));
    if (words.has("planpad") && isTranscript && !block.file) parts.push({ ...block, kind: "transcript" });
    else if (elements.isOpen && !comment) elements.add(block);
    else if (words.has("planpad")) {
      parts.push({
        kind: "example",
        line: at + 1,
        blocks: [{ ...block, hidden: false }],
        continues: words.has("continue"),
        dialect: words.get("dialect"),
      });
    }
    at = end;
  }
  if (elements.isOpen) parts.push({ kind: "fault", line: elements.line, message: "this `<plan-pad>` is never closed" });
  return parts;
}

/** Reads `hcl planpad file=a.tf`, and the same as mdBook (`hcl,planpad`) and MkDocs (`{.hcl .planpad}`) write it. */
function wordsOf(info: string): Map<string, string> {
  const found = info.matchAll(/([\w-]+)(?:=(?:"([^"]*)"|([^\s,}]*)))?/g);
  return new Map([...found].map(([, name = "", quoted, bare]) => [name, quoted ?? bare ?? ""]));
}

/** Takes away what the fence's first line had before the fence. */
function unprefixed(line: string, prefix: string): string {
  const quotes = prefix.split(">").length - 1;
  const indent = prefix.replace(/^.*> ?/, "").length;
  return line.replace(new RegExp(`^(?:[ \\t]*> ?){0,${quotes}}[ \\t]{0,${indent}}`), "");
}

/** Follows the HTML inside `<plan-pad>`, as the element itself would read it. */
class Elements {
  readonly #parts: Part[];
  /** In HTML one parser reads all of the text. In Markdown each element gets its own. */
  readonly #isHtml: boolean;
  #parser: Parser | undefined;
  #element: ExamplePart | undefined;
  /** The attributes of each open tag, from the element's own. */
  #open: Record<string, string>[] = [];
  #pre: Placed | undefined;
  /** Whether the last element that the parser met has been closed. */
  #isDone = false;
  #reading = 0;
  /** How much the parser has been given, and what turns its offsets on this line into the document's. */
  #given = 0;
  #shift = 0;

  constructor(parts: Part[], isHtml: boolean) {
    this.#parts = parts;
    this.#isHtml = isHtml;
  }

  /** Of the open element's tag. */
  get line(): number {
    return this.#element?.line ?? 0;
  }

  get isOpen(): boolean {
    return this.#element !== undefined;
  }

  get inPre(): boolean {
    return this.#pre !== undefined;
  }

  read(text: string, line: number, offset: number): void {
    if (!this.#parser && (this.#isHtml || /^[ \t>]*(<[^<>]*>\s*)*<plan-pad([\s>]|$)/.test(text))) this.#start();
    [this.#reading, this.#shift] = [line, offset - this.#given];
    this.#given += text.length + 1;
    this.#parser?.write(`${text}\n`);
    const isInTag = text.lastIndexOf("<") > text.lastIndexOf(">");
    if (this.#isDone && !this.#isHtml && !isInTag) this.#parser = undefined;
  }

  add({ text, line }: Placed): void {
    const inner = this.#open.slice(1);
    const has = (name: string) => inner.some((attributes) => name in attributes);
    if (has("data-answer")) return;
    const file = inner.findLast((attributes) => "data-file" in attributes)?.["data-file"];
    const blank = /^\s*\n/.exec(text)?.[0].split("\n").length ?? 1;
    const block = { text: tidied(text), line: line + blank - 1, file, hidden: has("hidden"), role: roleOf(has) };
    this.#element?.blocks.push(block);
  }

  #start(): void {
    [this.#open, this.#given, this.#isDone] = [[], 0, false];
    const parser: Parser = new Parser({
      onopentag: (name, attributes) => {
        if (name === "plan-pad" && !this.#element) {
          const [dialect, src, modules] = [attributes.dialect, attributes.src, attributes.modules].map(
            (text) => text || undefined,
          );
          this.#element = { kind: "example", line: this.#reading, blocks: [], continues: false, dialect, src, modules };
          this.#parts.push(this.#element);
          this.#isDone = false;
        }
        if (!this.#element) return;
        this.#open.push(attributes);
        if (name !== "pre") return;
        this.#pre = { text: "", line: this.#reading };
        const start = parser.startIndex + this.#shift;
        // Only answers that follow each other are one, so that nothing between two is ever overwritten.
        if ("data-answer" in attributes && this.#element.answer?.end !== start)
          this.#element.answer = { start, end: start };
      },
      ontext: (text) => {
        if (this.#pre) this.#pre.text += text;
      },
      onclosetag: (name, isImplied) => {
        const element = this.#element;
        if (!element) return;
        if (name === "pre" && this.#pre) this.add(this.#pre);
        if (name === "pre") this.#pre = undefined;
        const isAnswer = name === "pre" && "data-answer" in (this.#open.at(-1) ?? {});
        if (isAnswer && element.answer && !isImplied) element.answer.end = parser.endIndex + 1 + this.#shift;
        this.#open.pop();
        if (this.#open.length) return;
        const start = parser.startIndex + this.#shift;
        element.answer ??= { start, end: start };
        [this.#element, this.#isDone] = [undefined, true];
      },
    });
    this.#parser = parser;
  }
}
