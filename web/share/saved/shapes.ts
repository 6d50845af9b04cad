// Readers for data of unknown shape. Each gives its value with a type, or throws.

export function check(holds: unknown): asserts holds {
  if (!holds) throw new Error("it is damaged");
}

export function fields(value: unknown): Record<string, unknown> {
  check(typeof value === "object" && value !== null);
  return value as Record<string, unknown>;
}

export function text(value: unknown): string {
  check(typeof value === "string");
  return value;
}

export function number(value: unknown): number {
  check(Number.isSafeInteger(value));
  return value as number;
}

export function flag(value: unknown): boolean {
  check(typeof value === "boolean");
  return value;
}

export function list<T>(value: unknown, read: (item: unknown) => T): T[] {
  check(Array.isArray(value));
  return Array.from(value, (item) => read(item));
}

export function pairs(value: unknown): [string, string][] {
  return list(value, (pair) => [text(fields(pair)[0]), text(fields(pair)[1])]);
}

export function maybe<T>(value: unknown, read: (value: unknown) => T): T | undefined {
  return value === undefined ? undefined : read(value);
}
