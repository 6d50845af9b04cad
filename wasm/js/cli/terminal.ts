// Prints results for people, in OpenTofu's layout: errors and advice on stderr, the rest on stdout.
import type { Response, Snippet, Tone } from "../generated/types.js";
import type { Session } from "../session.js";
import type { Content, Diagnostic, Range } from "../types.js";

type Files = Record<string, Content>;
type Snippets = Map<Range, Snippet | null>;
type Stream = NodeJS.WriteStream;

const STYLES = { bold: 1, faint: 90, underline: 4, red: 31, green: 32, yellow: 33, cyan: 36 };
type Style = keyof typeof STYLES;
type Paint = (style: Style, text: string) => string;

const SEVERITIES = {
  error: ["Error", "red"],
  warning: ["Warning", "yellow"],
  advice: ["Advice", "cyan"],
} as const;
const TONES: Record<Tone, Style> = {
  add: "green",
  remove: "red",
  change: "yellow",
  read: "cyan",
  heading: "bold",
  aside: "faint",
  good: "green",
  bad: "red",
};
const WIDTH = 78;
const SNIPPET_LINES = 8;
const SNIPPET_COLUMNS = 200;

/** The byte ranges of a text to colour, as the engine gives them. */
export type Tones = NonNullable<Response["tones"]>;

/** Standard output and standard error, each coloured only where that is wanted. */
export class Terminal {
  allowsColour = true;
  /** It cuts the snippets. Before it is set, no diagnostic has a place. */
  engine: Session | undefined;

  /** Whether `text` would use tones, and so they are worth asking for. */
  get coloursText(): boolean {
    return this.#hasColour(process.stdout);
  }

  /** What the engine printed. Text without tones, such as a value or a file, stays exactly as it is. */
  text(text: string, tones: Tones = []): void {
    process.stdout.write(tones.length && this.coloursText ? coloured(text, tones) : text);
  }

  async diagnostics(diagnostics: readonly Diagnostic[], files: Files = {}): Promise<void> {
    const snippets = await this.#snippets(diagnostics.flatMap(rangesOf), files);
    for (const diagnostic of diagnostics) {
      const stream = diagnostic.severity === "warning" ? process.stdout : process.stderr;
      stream.write(printDiagnostic(diagnostic, snippets, this.#hasColour(stream)));
    }
  }

  async #snippets(ranges: Range[], files: Files): Promise<Snippets> {
    const snippets: Snippets = new Map();
    for (const path of new Set(ranges.map(({ filename }) => filename))) {
      const text = files[path];
      if (typeof text !== "string" || !this.engine) continue;
      const inFile = ranges.filter(({ filename }) => filename === path);
      const bytes = inFile.map(({ start, end }): [number, number] => [start.byte, end.byte]);
      const found = await this.engine.ask(["commands.snippets", [path, text, bytes]]);
      for (const [at, range] of inFile.entries()) snippets.set(range, found[at] ?? null);
    }
    return snippets;
  }

  #hasColour(stream: Stream): boolean {
    const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
    if (!this.allowsColour || NO_COLOR) return false;
    return FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb";
  }
}

/** The first line of a printed diagnostic, such as `Error: Invalid index`. */
export function headlineOf({ severity, summary }: Diagnostic): string {
  return `${SEVERITIES[severity][0]}: ${summary}`;
}

/** Its own place, and those of its labels. */
export function rangesOf({ range, labels }: Diagnostic): Range[] {
  return [...(range ? [range] : []), ...labels.map((label) => label.range)];
}

/** Control characters from a user's files would be commands to the terminal. */
export function harmless(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\t\n]/gu, "\uFFFD");
}

function printDiagnostic(diagnostic: Diagnostic, snippets: Snippets, hasColour: boolean): string {
  const paint: Paint = hasColour ? ansi : (_, text) => text;
  const [word, tone] = SEVERITIES[diagnostic.severity];
  const { summary, address, range, detail, labels, hints } = diagnostic;
  const place = [
    ...(address ? [`  with ${harmless(address)},`] : []),
    ...(range ? source(snippets, range, paint) : []),
  ];
  const paragraphs = [
    [`${paint(tone, paint("bold", `${word}:`))} ${paint("bold", harmless(summary))}`],
    place,
    wrapped(detail),
    ...labels.map((label) => [...source(snippets, label.range, paint), ...wrapped(label.message, "      ")]),
    ...hints.map((hint) => wrapped(`Hint: ${hint}`)),
  ];
  const lines = paragraphs
    .filter((paragraph) => paragraph.length)
    .flatMap((paragraph, at) => (at ? ["", ...paragraph] : paragraph));
  if (!hasColour) return `\n${lines.join("\n")}\n\n`;
  const ruled = lines.map((line) => `${paint(tone, "│")} ${line}\n`);
  return `${paint(tone, "╷")}\n${ruled.join("")}${paint(tone, "╵")}\n`;
}

function source(snippets: Snippets, range: Range, paint: Paint): string[] {
  const snippet = snippets.get(range);
  const place = harmless(`  on ${range.filename} line ${range.start.line}`);
  if (!snippet) return [`${place}:`, "  (source code not available)"];
  const inUnits = (bytes: number) => Buffer.from(snippet.code).subarray(0, bytes).toString().length;
  const [highlightStart, highlightEnd] = [
    inUnits(snippet.highlight_start_offset),
    inUnits(snippet.highlight_end_offset),
  ];
  let offset = 0;
  const lines = snippet.code.split("\n");
  const shown = lines.slice(0, SNIPPET_LINES).map((line, at) => {
    const from = Math.max(0, highlightStart - offset);
    const to = Math.max(from, highlightEnd - offset);
    offset += line.length + 1;
    const left = Math.max(0, from - SNIPPET_COLUMNS / 2);
    const right = left + SNIPPET_COLUMNS;
    const part = (start: number, end: number) => harmless(line.slice(start, Math.min(end, right)).replace(/\r$/, ""));
    const text = part(left, from) + paint("underline", part(from, to)) + part(to, right);
    return `${String(snippet.start_line + at).padStart(4)}: ${left ? "…" : ""}${text}${line.length > right ? "…" : ""}`;
  });
  const context = snippet.context ? `, in ${harmless(snippet.context)}` : "";
  return [`${place}${context}:`, ...shown, ...(lines.length > shown.length ? ["      …"] : [])];
}

/** An indented line is laid out on purpose, and stays whole. */
function wrapped(text: string, indent = ""): string[] {
  if (!text) return [];
  const piece = new RegExp(`\\S.{0,${WIDTH - indent.length - 1}}(?= |$)|\\S+`, "g");
  const lines = harmless(text).split("\n");
  return lines.flatMap((line) => (/^\S/.test(line) && line.match(piece)) || [line]).map((line) => indent + line);
}

function coloured(text: string, tones: Tones): string {
  const bytes = Buffer.from(text);
  const part = (start: number, end?: number) => harmless(bytes.subarray(start, end).toString());
  let done = 0;
  const pieces = tones.map(([start, end, tone]) => {
    const piece = part(done, start) + ansi(TONES[tone], part(start, end));
    done = end;
    return piece;
  });
  return pieces.join("") + part(done);
}

function ansi(style: Style, text: string): string {
  return text && `\u001b[${STYLES[style]}m${text}\u001b[0m`;
}
