// Guesses known values that a provider may accept for an argument.
import { lastName } from "./schema.mjs";

/**
 * Two different ones, where the allowed values permit.
 * @param {import("./subject.mjs").Subject} subject
 * @param {string} path
 * @param {0 | 1} which
 * @returns {unknown}
 */
export function literal(subject, path, which, type = subject.attribute(path)?.type) {
  if (Array.isArray(type)) {
    const element = type[0] === "object" ? null : literal(subject, path, which, type[1]);
    return type[0] === "map" ? { key: element } : [element];
  }
  const { among, range } = subject.findings.facts.get(path) ?? {};
  if (among) return among.filter(Boolean)[which] ?? among[0];
  if (type === "bool") return which === 1;
  if (type === "number") return Math.max(1, range?.[0] ?? 1) + which;
  const word = which === 0 ? "first" : "second";
  if (/(^|_)arns?$/.test(lastName(path))) return `arn:aws:iam::123456789012:role/${word}`;
  if (/owner$|account_id$/.test(path)) return `12345678901${which}`;
  return word;
}
