// Holds claims such as `create random_pet.a` or `output.x = 3` against a command's result.
// docs/courses.md lists them.

import { firstError } from "../diagnostics.js";
import { parseJson, printJson } from "../json.js";
import type { Diagnostic, Result } from "../types.js";
import { changesOf, effectsOf, type Found, find, wordFor } from "./planned.js";

/** A clause that says how the first false claim falls short. A command must succeed unless a claim says otherwise. */
export function firstUnmet(claims: readonly string[], command: string, result: Result): string | undefined {
  const error = firstError(result.diagnostics);
  const mayFail = claims.some((claim) => /^(error |tests )/.test(claim));
  if (!result.ok && !mayFail) return `the ${command} fails: ${describe(error)}`;
  for (const claim of claims) {
    const unmet = judge(claim, { command, result, error, claims });
    if (unmet) return unmet;
  }
  return undefined;
}

/** The result's first error, unless the claims ask for one that it has. */
export function unwantedError(claims: readonly string[], result: Result): Diagnostic | undefined {
  const wanted = claims.flatMap((claim) => /^error (.+)$/.exec(claim)?.[1] ?? []);
  const hasWanted = wanted.some((code) => reports(result, "error", code));
  return hasWanted ? undefined : firstError(result.diagnostics);
}

function reports({ diagnostics }: Result, severity: string, code: string): boolean {
  return diagnostics.some((diagnostic) => diagnostic.severity === severity && diagnostic.code === code);
}

interface Evidence {
  command: string;
  result: Result;
  error: Diagnostic | undefined;
  claims: readonly string[];
}

type Rule = [shape: RegExp, judge: (evidence: Evidence, ...parts: string[]) => string | false | undefined];

const LONGEST_VALUE = 140;

const RULES: Rule[] = [
  [
    /^create-first (.+)$/,
    ({ result }, address) =>
      changesOf(result).get(address)?.actions.join() !== "create,delete" &&
      `the old \`${address}\` would be destroyed before the new one exists`,
  ],
  [
    /^(create|update|replace|delete|read|forget|move|import) (.+)$/,
    ({ result }, verb, address) => {
      const effects = effectsOf(result).filter((effect) => effect.address === address);
      if (effects.some((effect) => effect.verb === verb)) return undefined;
      const instead = effects[0] ? `would ${wordFor(effects[0].verb)} it` : "does not";
      return `the plan should ${verb === "move" ? "move an object to" : wordFor(verb)} \`${address}\`, but ${instead}`;
    },
  ],
  [
    /^nothing else$/,
    ({ result, claims }) => {
      const extra = effectsOf(result).find(({ verb, address }) => !claims.includes(`${verb} ${address}`));
      if (extra) return `the plan would still ${wordFor(extra.verb)} \`${extra.address}\``;
      const [gap] = result.incomplete ?? [];
      return gap && `the plan is incomplete, so it may do more: ${describe(gap)}`;
    },
  ],
  [
    /^(error|warning) (.+)$/,
    ({ result, command, error }, severity, code) => {
      if (reports(result, severity, code)) return false;
      if (error) return `the ${command} fails for another reason: ${describe(error)}`;
      return `the ${command} should ${severity === "error" ? "be refused" : "warn"}, but it passes`;
    },
  ],
  [/^prints (.+)$/, ({ result }, text) => !squeezed(result.text).includes(text) && `it does not print \`${text}\``],
  [/^omits (.+)$/, ({ result }, text) => squeezed(result.text).includes(text) && `it prints \`${text}\``],
  [
    /^order (.+)$/,
    ({ result }, chain) => {
      const events = result.events?.map(({ action, address }) => `${action} ${address}`) ?? [];
      const wanted = chain.split(" < ");
      return events.filter((event) => wanted.includes(event)).join() !== wanted.join() && `the order is ${events}`;
    },
  ],
  [
    /^tests (pass|fail)$/,
    ({ result, error }, wanted) => {
      const tests = result.tests ?? [];
      const failed = tests.find(({ status }) => status === "fail");
      if (!failed && !result.ok) return `the tests cannot run: ${describe(error)}`;
      if (!tests.length) return "there is no `run` block";
      return wanted === "pass" ? failed && `the run \`${failed.run}\` fails` : !failed && "the tests still pass";
    },
  ],
  about(/is (known|unknown)/, (found, wanted) =>
    found.unknown === (wanted === "unknown") ? undefined : `is ${shown(found)}, but should be ${wanted} in the plan`,
  ),
  about(/is sensitive/, ({ sensitive }) => (sensitive ? undefined : "shows in the plan")),
  about(/counts (\d+)/, ({ value }, wanted) => {
    const { length } = Object.keys(value ?? {});
    return length === Number(wanted) ? undefined : `has ${length}, but should have ${wanted}`;
  }),
  about(/has (.+)/, (found, json) => {
    const wanted = parseJson(json);
    const missing = Array.isArray(wanted) ? wanted.find((item) => !holds(found.value, [item])) : wanted;
    if (holds(found.value, wanted)) return undefined;
    return typeof wanted === "string" ? `is ${shown(found)}, with no ${code(wanted)}` : `has no ${code(missing)}`;
  }),
  about(/= ([a-z_]+\..+)/, (found, subject, result) => {
    const other = find(result, subject);
    return other && same(found, other.value) ? undefined : `is ${shown(found)}, which is not \`${subject}\``;
  }),
  about(/= (.+)/, (found, json) => {
    const wanted = parseJson(json);
    return same(found, wanted) ? undefined : `is ${shown(found)}, but should be ${code(wanted)}`;
  }),
];

function judge(claim: string, evidence: Evidence): string | false | undefined {
  for (const [shape, rule] of RULES) {
    const match = shape.exec(claim);
    if (match) return rule(evidence, ...match.slice(1));
  }
  throw new Error(`\`${claim}\` is not a claim`);
}

/** A rule about a planned value. */
function about(predicate: RegExp, test: (found: Found, wanted: string, result: Result) => string | undefined): Rule {
  return [
    new RegExp(`^(\\S+) ${predicate.source}$`),
    ({ result }, subject, wanted) => {
      const found = find(result, subject);
      const unmet = found && test(found, wanted, result);
      const name = subject.startsWith("output.") ? `the output \`${subject.slice(7)}\`` : `\`${subject}\``;
      return found ? unmet && `${name} ${unmet}` : `${name} is not in the plan`;
    },
  ];
}

function same({ value, unknown }: Found, wanted: unknown): boolean {
  return !unknown && equal(value, wanted);
}

function equal(a: unknown, b: unknown): boolean {
  if (!isCollection(a) || !isCollection(b)) return a === b;
  const keys = Object.keys(a);
  const alike = Array.isArray(a) === Array.isArray(b) && keys.length === Object.keys(b).length;
  return alike && keys.every((key) => equal(a[key], b[key]));
}

/** Whether it has this text, these elements in any order, or these attributes. */
function holds(value: unknown, part: unknown): boolean {
  if (typeof part === "string") return typeof value === "string" && value.includes(part);
  if (!isCollection(part) || !isCollection(value)) return value === part;
  if (Array.isArray(part)) return part.every((item) => Object.values(value).some((element) => holds(element, item)));
  return Object.entries(part).every(([key, item]) => holds(value[key], item));
}

function isCollection(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function shown({ value, unknown }: Found): string {
  return unknown ? "`(known after apply)`" : code(value);
}

function code(value: unknown): string {
  const text = literal(value).replaceAll("`", "'");
  return `\`${text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text}\``;
}

/** As the learner would write it. */
function literal(value: unknown): string {
  if (!isCollection(value)) return printJson(value ?? null);
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  const pairs = Object.entries(value).map(([key, item]) => `${key} = ${literal(item)}`);
  return `{ ${pairs.join(", ")} }`;
}

function describe(error: Diagnostic | undefined): string {
  return (error?.summary ?? "it has an error").replace(/\.$/, "");
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, " ");
}
