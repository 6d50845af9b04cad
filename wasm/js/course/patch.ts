// Applies the diffs of solutions and fixes. They have no line numbers, so they outlive edits elsewhere in the file.

/** Hunks are separated by `@@`. One that only adds lines is appended. Throws unless each fits in exactly one place. */
export function patched(text: string, diff: string): string {
  let result = text;
  for (const hunk of diff.split(/^@@\n/m)) {
    const lines = hunk.replace(/\n$/, "").split("\n");
    const without = (sign: string) => lines.flatMap((line) => (line.startsWith(sign) ? [] : `${line.slice(1)}\n`));
    const [before, after] = [without("+").join(""), without("-").join("")];
    // The added line break makes a hunk match only from the start of a line.
    const pieces = before ? `\n${result}`.split(`\n${before}`) : [];
    if (before && pieces.length !== 2)
      throw new Error(`This diff fits in ${pieces.length - 1} places, and must fit in one:\n${hunk}`);
    result = before ? pieces.join(`\n${after}`).slice(1) : result + after;
  }
  return result;
}
