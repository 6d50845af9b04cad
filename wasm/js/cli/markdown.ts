// Finds the examples in a Markdown file: marked fences and comments, and `<plan-pad>` elements.
//
// It goes by lines, not by CommonMark's blocks, so that a fence counts at any depth of list, quote or admonition.
import { Parser } from "htmlparser2";
import { type Block, tidied } from "../blocks.js";

/** `line` is that of the first line of its text, from 1. */
export type Placed = Block & { line: number };

/** A piece of a document that `check` acts on. A fault is markup that could not be read. */
export type Part =
  | { kind: "example"; line: number; blocks: Placed[]; continues: boolean; dialect?: string }
  | { kind: "transcript"; line: number; text: string }
  | { kind: "fault"; line: number; message: string };

const FENCE = /^((?:[ \t>]|[-*+] |\d+[.)] )*)(`{3,}(?!.*`)|~{3,})(.*)$/;
const COMMENT = /^([ \t>]*)<!--\s*(planpad\b.*?)\s*(-->)?\s*$/;
const TRANSCRIPT_LANGUAGES = ["console", "text", "shell", "sh", "shell-session"];

/** In the order of the document. It never throws: broken markup becomes a fault. */
export function partsOf(markdown: string): Part[] {
  const lines = markdown.replace(/^\uFEFF/, "").split(/\r?\n/);
  const parts: Part[] = [];
  const elements = new Elements(parts);
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const [, prefix = "", marker = "", info = ""] = (!elements.inPre && FENCE.exec(line)) || [];
    const comment = elements.inPre || marker ? null : COMMENT.exec(line);
    if (!marker && !comment) {
      elements.read(line, at + 1);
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
  /** Of the open element's tag. */
  line = 0;
  readonly #parts: Part[];
  #parser: Parser | undefined;
  #blocks: Placed[] = [];
  /** The attributes of each open tag inside the element. */
  #open: Record<string, string>[] = [];
  #pre: Placed | undefined;
  #reading = 0;

  constructor(parts: Part[]) {
    this.#parts = parts;
  }

  get isOpen(): boolean {
    return this.#parser !== undefined;
  }

  get inPre(): boolean {
    return this.#pre !== undefined;
  }

  read(text: string, line: number): void {
    this.#reading = line;
    if (!this.#parser && /^[ \t>]*(<[^<>]*>\s*)*<plan-pad([\s>]|$)/.test(text)) this.#start();
    this.#parser?.write(`${text}\n`);
  }

  add({ text, line }: Placed): void {
    const inner = this.#open.slice(1);
    const file = inner.findLast((attributes) => "data-file" in attributes)?.["data-file"];
    const blank = /^\s*\n/.exec(text)?.[0].split("\n").length ?? 1;
    this.#blocks.push({
      text: tidied(text),
      line: line + blank - 1,
      file,
      hidden: inner.some((attributes) => "hidden" in attributes),
    });
  }

  #start(): void {
    this.#open = [];
    this.#parser = new Parser({
      onopentag: (name, attributes) => {
        if (name === "plan-pad") {
          [this.line, this.#blocks] = [this.#reading, []];
          const dialect = attributes.dialect || undefined;
          this.#parts.push({ kind: "example", line: this.line, blocks: this.#blocks, continues: false, dialect });
        }
        if (name === "plan-pad" || this.#open.length) this.#open.push(attributes);
        if (name === "pre" && this.#open.length) this.#pre = { text: "", line: this.#reading };
      },
      ontext: (text) => {
        if (this.#pre) this.#pre.text += text;
      },
      onclosetag: (name) => {
        if (name === "pre" && this.#pre) this.add(this.#pre);
        if (name === "pre") this.#pre = undefined;
        this.#open.pop();
        if (name === "plan-pad") this.#parser = undefined;
      },
    });
  }
}
