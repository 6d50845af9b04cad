// Writes and reads the words of a POSIX shell. Nothing is ever expanded.

const PIECE = /(\s+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\]+)/sy;

/** One word, in which nothing is expanded. */
export function shellWord(text: string): string {
  return /^[\w=./:,@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** The line that a shell reads as these words. */
export function commandLine(words: readonly string[]): string {
  return words.map(shellWord).join(" ");
}

/**
 * Undefined if a quote is never closed, or the line ends in a backslash. A shell `joinsLines` at a backslash, where
 * OpenTofu's reading of `TF_CLI_ARGS` keeps the line break.
 */
export function shellWords(line: string, { joinsLines = false } = {}): string[] | undefined {
  const words: string[] = [];
  let inWord = false;
  for (PIECE.lastIndex = 0; PIECE.lastIndex < line.length; ) {
    const piece = PIECE.exec(line);
    if (!piece) return undefined;
    const [, space, single, double, escaped, plain] = piece;
    if (joinsLines && escaped === "\n") continue;
    const text = single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? plain;
    if (text !== undefined) words.push((inWord ? words.pop() : "") + text);
    inWord = !space;
  }
  return words;
}
