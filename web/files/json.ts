/** Newer browsers can pass a number's text through. */
const { rawJSON } = JSON as { rawJSON?(text: string): unknown };

/** For JSON that is to be written out again: a number keeps the digits that a double would round away. */
export function parseExactly(text: string): unknown {
  return JSON.parse(text, (_key, value, context?: { source: string }) =>
    typeof value === "number" && rawJSON && context ? rawJSON(context.source) : value,
  );
}
