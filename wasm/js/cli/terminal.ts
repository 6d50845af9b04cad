// Prints results for people, in OpenTofu's layout: errors and advice on stderr, the rest on stdout.
import type { Content, Diagnostic, Range } from "../types.js";
import { snippetOf } from "./snippet.js";

type Files = Record<string, Content>;
type Stream = NodeJS.WriteStream;

const STYLES = { bold: 1, faint: 90, underline: 4, red: 31, green: 32, yellow: 33, cyan: 36 };
type Style = keyof typeof STYLES;
type Paint = (style: Style, text: string) => string;

const SEVERITIES = {
  error: ["Error", "red"],
  warning: ["Warning", "yellow"],
  advice: ["Advice", "cyan"],
} as const;
const SYMBOLS: Record<string, Style> = { "+": "green", "-": "red", "~": "yellow", "<=": "cyan" };
const WIDTH = 78;
const SNIPPET_LINES = 8;
const SNIPPET_COLUMNS = 200;

export class Terminal {
  allowsColour = true;

  /** What the engine printed. `isReport` is false for values and files, which must stay as they are. */
  text(text: string, isReport = false): void {
    process.stdout.write(isReport && this.#hasColour(process.stdout) ? coloured(text) : text);
  }

  diagnostics(diagnostics: readonly Diagnostic[], files: Files = {}): void {
    for (const diagnostic of diagnostics) {
      const stream = diagnostic.severity === "warning" ? process.stdout : process.stderr;
      stream.write(printDiagnostic(diagnostic, files, this.#hasColour(stream)));
    }
  }

  #hasColour(stream: Stream): boolean {
    const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
    if (!this.allowsColour || NO_COLOR) return false;
    return FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb";
  }
}

export function headlineOf({ severity, summary }: Diagnostic): string {
  return `${SEVERITIES[severity][0]}: ${summary}`;
}

/** Control characters from a user's files would be commands to the terminal. */
export function harmless(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\t\n]/gu, "\uFFFD");
}

function printDiagnostic(diagnostic: Diagnostic, files: Files, hasColour: boolean): string {
  const paint: Paint = hasColour ? ansi : (_, text) => text;
  const [word, tone] = SEVERITIES[diagnostic.severity];
  const { summary, address, range, detail, labels, hints } = diagnostic;
  const place = [...(address ? [`  with ${harmless(address)},`] : []), ...(range ? source(files, range, paint) : [])];
  const paragraphs = [
    [`${paint(tone, paint("bold", `${word}:`))} ${paint("bold", harmless(summary))}`],
    place,
    wrapped(detail),
    ...labels.map((label) => [...source(files, label.range, paint), ...wrapped(label.message, "      ")]),
    ...hints.map((hint) => wrapped(`Hint: ${hint}`)),
  ];
  const lines = paragraphs.filter((own) => own.length).flatMap((own, at) => (at ? ["", ...own] : own));
  if (!hasColour) return `\n${lines.join("\n")}\n\n`;
  const ruled = lines.map((line) => `${paint(tone, "│")} ${line}\n`);
  return `${paint(tone, "╷")}\n${ruled.join("")}${paint(tone, "╵")}\n`;
}

function source(files: Files, range: Range, paint: Paint): string[] {
  const snippet = snippetOf(files, range);
  const place = harmless(`  on ${range.filename} line ${range.start.line}`);
  if (!snippet) return [`${place}:`, "  (source code not available)"];
  let offset = 0;
  const lines = snippet.code.split("\n");
  const shown = lines.slice(0, SNIPPET_LINES).map((line, at) => {
    const from = Math.max(0, snippet.highlight_start_offset - offset);
    const to = Math.max(from, snippet.highlight_end_offset - offset);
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

function coloured(text: string): string {
  const symbol = (own: string) => ansi(SYMBOLS[own] ?? "bold", own);
  // Inside a heredoc, only the column of its symbols holds any: further in, a dash is the string's own.
  let heredoc: number | undefined;
  const lines = harmless(text).split("\n");
  const painted = lines.map((line) => {
    const [start = "", indent = "", symbols = ""] = /^( *)(-\/\+|\+\/-|<=|[-+~])(?= )/.exec(line) ?? [];
    const isMarked = start && (heredoc === undefined || indent.length <= heredoc);
    const lead = isMarked ? indent + symbols.split("/").map(symbol).join("/") : "";
    const rest = isMarked ? line.slice(start.length) : line;
    if (heredoc !== undefined && !/^ *EOT\b/.test(line)) return lead + rest;
    heredoc = /<<-?EOT( #.*)?$/.test(line) ? line.search(/[^ +~-]/) + 2 : undefined;
    return lead + WORDS.reduce((own, [pattern, style]) => own.replace(pattern, (found) => ansi(style, found)), rest);
  });
  return painted.join("\n");
}

const WORDS: [RegExp, Style][] = [
  [/# forces replacement$/, "red"],
  [/# \(\d+ unchanged .* hidden\)$/, "faint"],
  [/^ {2}# [^(].*? (?=will|must|has|is )|^Plan:|^\S.*: (Creating|Modifying|Destroying|Reading)\.\.\.$/, "bold"],
  [/^(Success!|No changes\.|(Apply|Destroy) complete!.*)|(?<=\.\.\. )pass$/, "green"],
  [/^Failure!|(?<=\.\.\. )fail$/, "red"],
];

function ansi(style: Style, text: string): string {
  return text && `\u001b[${STYLES[style]}m${text}\u001b[0m`;
}
