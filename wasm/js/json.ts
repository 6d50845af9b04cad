// JSON whose integers stay exact. One beyond 2^53, which a number would round, is a BigInt.
//
// The host's own parser and printer do the work. Such an integer passes through them as a string with a tag in front.

/**
 * Most text has no 16 digits in a row, and looking for them is much quicker than telling numbers from strings. Written
 * without `{16}`, the pattern lets V8 skip ahead, which is several times faster.
 */
const MANY_DIGITS = new RegExp(`${"\\d".repeat(16)}+`, "g");
/** What can stand around an integer. Digits beside anything else are in a string, as those of an id are. */
const BEFORE_NUMBER = /^-?$|[\s:,[]-?$/;
const AFTER_NUMBER = /^[\s,\]}]?$/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const INTEGER = /^-?[1-9]\d*$/;

/** As `JSON.parse`, and throws as it does. */
export function parseJson(text: string): unknown {
  // Also with large integers, so that an error has its true position.
  const rounded: unknown = JSON.parse(text);
  if (!mayHoldLargeInteger(text)) return rounded;
  const tag = freshTag();
  const isLarge = (token: string) => INTEGER.test(token) && !Number.isSafeInteger(Number(token));
  const tagged = text.replace(STRING_OR_NUMBER, (token) => (isLarge(token) ? `"${tag}${token}"` : token));
  return JSON.parse(tagged, function (this: object, _key, value) {
    if (typeof value !== "string" || !value.startsWith(tag)) return value;
    // A key of that name is the user's data.
    if (!Object.hasOwn(this, "toJSON")) Object.defineProperty(this, "toJSON", { value: withDigits });
    return BigInt(value.slice(tag.length));
  });
}

function mayHoldLargeInteger(text: string): boolean {
  // `matchAll` copies its pattern, which takes longer than searching a small plan.
  if (text.search(MANY_DIGITS) < 0) return false;
  for (const { 0: digits, index } of text.matchAll(MANY_DIGITS)) {
    const [before, after] = [text.slice(Math.max(0, index - 2), index), text.charAt(index + digits.length)];
    if (BEFORE_NUMBER.test(before) && AFTER_NUMBER.test(after)) return true;
  }
  return false;
}

/** `JSON.stringify` throws on a BigInt, so whatever holds one offers it a copy with the digits as a string. */
function withDigits(this: object): object {
  const digits = (part: unknown) => (typeof part === "bigint" ? String(part) : part);
  if (Array.isArray(this)) return this.map(digits);
  return Object.fromEntries(Object.entries(this).map(([key, part]) => [key, digits(part)]));
}

/** As `JSON.stringify`, with each BigInt written as a number. `indent` is a count of spaces. */
export function printJson(value: unknown, indent?: number): string {
  const tag = freshTag();
  function tagging(this: Record<string, unknown>, key: string, part: unknown): unknown {
    const original = this[key] as { toJSON?: unknown } | null | undefined;
    if (original?.toJSON === withDigits) return original;
    return typeof part === "bigint" ? `${tag}${part}` : part;
  }
  const tagged = JSON.stringify(value, tagging, indent);
  return tagged?.replace(new RegExp(`"${tag}(-?\\d+)"`, "g"), "$1");
}

/** No text of a user's can be expected to hold it. */
function freshTag(): string {
  return `integer-${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
}
