// JSON whose integers stay exact. One beyond 2^53, which a number would round, is a BigInt.
//
// The host's own parser and printer do the work. Such an integer passes through them as a string with a tag in front.

/** Most text has none, and this is much quicker than telling numbers from strings. */
const MAY_HOLD_LARGE_INTEGER = /(?:^|[:,[\s])-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const INTEGER = /^-?[1-9]\d*$/;

/** As `JSON.parse`, and throws as it does. */
export function parseJson(text: string): unknown {
  // Also with large integers, so that an error has its true position.
  const rounded: unknown = JSON.parse(text);
  if (!MAY_HOLD_LARGE_INTEGER.test(text)) return rounded;
  const tag = freshTag();
  const isLarge = (token: string) => INTEGER.test(token) && !Number.isSafeInteger(Number(token));
  const tagged = text.replace(STRING_OR_NUMBER, (token) => (isLarge(token) ? `"${tag}${token}"` : token));
  return JSON.parse(tagged, (_key, value) =>
    typeof value === "string" && value.startsWith(tag) ? BigInt(value.slice(tag.length)) : value,
  );
}

/** As `JSON.stringify`, with each BigInt written as a number. `indent` is a count of spaces. */
export function printJson(value: unknown, indent?: number): string {
  const tag = freshTag();
  const tagged = JSON.stringify(value, (_key, part) => (typeof part === "bigint" ? `${tag}${part}` : part), indent);
  return tagged?.replace(new RegExp(`"${tag}(-?\\d+)"`, "g"), "$1");
}

/** No text of a user's can be expected to hold it. */
function freshTag(): string {
  return `integer-${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
}
