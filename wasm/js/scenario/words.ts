// The words of a `$` line. Single quotes keep spaces together, and a word that starts with `"` is a JSON string.

/** What HTML, Markdown or an editor might drop or change: controls but tab and newline, and half a surrogate pair. */
export const FRAGILE = /[^\P{Cc}\t\n]|[\p{Cs}\u2028\u2029\uFEFF]/u;

/** Throws a plain `Error` that says what is wrong. */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  const piece = /\s+|'[^']*'|[^\s']+/y;
  let inWord = false;
  for (let at = 0; at < text.length; ) {
    if (!inWord && text[at] === '"') {
      const { value, end } = readQuoted(text, at);
      if (/\S/.test(text[end] ?? "")) throw new Error('A space must follow a closing `"`.');
      words.push(value);
      at = end;
      continue;
    }
    piece.lastIndex = at;
    const found = piece.exec(text)?.[0];
    if (found === undefined) throw new Error("A `'` is never closed.");
    const space = /^\s/.test(found);
    if (!space) words.push((inWord ? words.pop() : "") + (found.startsWith("'") ? found.slice(1, -1) : found));
    inWord = !space;
    at += found.length;
  }
  return words;
}

/** The reverse of `splitWords`. It quotes only the words that need it. */
export function joinWords(words: readonly string[]): string {
  return words.map(printWord).join(" ");
}

/** Reads the JSON string that starts at `start`. */
export function readQuoted(text: string, start: number): { value: string; end: number } {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  try {
    return { value: JSON.parse(text.slice(start, at + 1)), end: at + 1 };
  } catch {
    throw new Error('Text that starts with `"` must be a whole JSON string.');
  }
}

/** A JSON string, with the `FRAGILE` characters escaped too. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(new RegExp(FRAGILE, "gu"), unicodeEscape);
}

/** `\uXXXX`, for a character of one UTF-16 unit. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Whether the text can be the rest of a line as it is. */
export function fitsOnLine(text: string): boolean {
  return text !== "" && text === text.trim() && !text.includes("\n") && !FRAGILE.test(text);
}

function printWord(word: string): string {
  if (FRAGILE.test(word) || /['\n]/.test(word)) return quoted(word);
  return /^[^\s"]\S*$/.test(word) ? word : `'${word}'`;
}
