// Readers for data of unknown shape. Each gives its value with a type, or throws.

/** Throws unless the condition holds. */
export function check(holds: unknown): asserts holds {
  if (!holds) throw new Error("it is damaged");
}

/** Any object or array, with its fields still to be checked. */
export function fields(value: unknown): Record<string, unknown> {
  check(typeof value === "object" && value !== null);
  return value as Record<string, unknown>;
}

/** A string. Nothing is converted. */
export function text(value: unknown): string {
  check(typeof value === "string");
  return value;
}

/** A whole number that is exact, so never NaN or a fraction. */
export function number(value: unknown): number {
  check(Number.isSafeInteger(value));
  return value as number;
}

/** A boolean. Nothing is converted. */
export function flag(value: unknown): boolean {
  check(typeof value === "boolean");
  return value;
}

/** An array whose every item `read` accepts. */
export function list<T>(value: unknown, read: (item: unknown) => T): T[] {
  check(Array.isArray(value));
  return Array.from(value, (item) => read(item));
}

/** The entries of a map from strings to strings. */
export function pairs(value: unknown): [string, string][] {
  return list(value, (pair) => [text(fields(pair)[0]), text(fields(pair)[1])]);
}

/** Lets the value be missing. Null does not count as missing. */
export function maybe<T>(value: unknown, read: (value: unknown) => T): T | undefined {
  return value === undefined ? undefined : read(value);
}
