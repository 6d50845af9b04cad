// Looks for text that resembles a credential in all that a scenario holds, earlier versions of its files included.
//
// It looks at text of any kind, and so works without the engine. Only the engine knows whose `default` a string is.
//
// Invariant: a finding never repeats the secret. Every pattern is bounded, so a long line costs linear time.
import type { VariableDefault } from "../generated/types.js";
import { type Asker, fileVersion } from "./ask.js";
import { lastByPath, type Scenario, type Step, wordsOf } from "./scenario.js";

/** The kind and the place of something that looks like a credential, without its text. */
export interface Finding {
  /** Such as "an AWS access key". */
  what: string;
  /** Such as "`main.tf:3`". Code stands between backticks. */
  where: string;
}

type Defaults = ReadonlyMap<Step, VariableDefault[] | undefined>;

/** The two passes over all the text, for a caller that has them done on another thread. */
export interface Scanner {
  withoutStandIns(steps: Step[], standIns: ReadonlySet<string>): Step[] | Promise<Step[]>;
  scanSteps(steps: Step[], defaults: Defaults): Finding[] | Promise<Finding[]>;
}

const FINDINGS_GIVEN = 20;

const SHAPES: [what: string, pattern: RegExp][] = [
  ["a private key", /-----BEGIN [A-Z ]{0,20}PRIVATE KEY|\bAGE-SECRET-KEY-1/],
  ["an AWS access key", /\b(AKIA|ASIA)[A-Z\d]{16}\b/],
  ["a GitHub token", /\b(gh[pousr]_[A-Za-z\d]{30}|github_pat_\w{22})/],
  ["a GitLab token", /\bglpat-[\w-]{20}/],
  ["a Slack token", /\bxox[a-z]-[\w-]{10}|hooks\.slack\.com\/services\/T\w{6}/],
  ["a Google key", /\bAIza[\w-]{35}|\bya29\.[\w-]{20}/],
  ["an Azure key", /\b(AccountKey|SharedAccessKey)=[A-Za-z\d+/]{20}|[?&]sig=[\w%]{30}/],
  ["an HCP Terraform token", /\.atlasv1\.[\w-]{20}/],
  ["a Vault token", /\bhv[sb]\.[\w-]{24}/],
  ["an API key", /\b([sr]k_live_\w{16}|sk-[\w-]{32}|dop_v1_[a-f\d]{32}|npm_[A-Za-z\d]{36})/],
  ["a signed token", /\beyJ[\w-]{10,400}\.eyJ[\w-]{10}|\bBearer [\w.~+/-]{20}/],
  ["a password in an address", /:\/\/[^\s/:@"]{1,100}:[^\s/@"${]{3,100}@/],
];

const SECRET_NAME =
  /(passw(or)?d|passphrase|[_-](pass|pwd)|secret|token|credentials?|(api|access|private|secret|account)[_-]?key)$/i;
/** `name = "text"`, `"name": "text"`, or a whole line of YAML or of an environment file. */
const ASSIGNMENT =
  /\b([\w-]{1,80})"?\s{0,40}[=:]\s{0,40}"([^"]{1,4000})"|^\s*(?:export )?([\w-]{1,80})(?:=|: )([^\s"]+)\s*$/g;
const NOT_A_SECRET = /[$%]\{|^(.{0,3}|true|false|null|[x*.]+|[\s:@=,]*|<.*>|(var|local|data|module|each)\..*|arn:.*)$/i;

/** Runs of the characters that a stand-in can have. */
const STAND_IN = /[\w!*^./+-]{4,}/g;

/**
 * `standIns` are texts that have taken the place of secrets, and so are none.
 * Without an engine, or if it fails, it finds all but the defaults that only their variable's name gives away.
 */
export async function findCredentials(
  engine: Asker | undefined,
  scenario: Scenario,
  standIns: ReadonlySet<string> = new Set(),
  scanner: Scanner = { withoutStandIns, scanSteps },
): Promise<Finding[]> {
  const steps = standIns.size ? await scanner.withoutStandIns(scenario.steps, standIns) : scenario.steps;
  return scanner.scanSteps(steps, await defaultsIn(engine, steps));
}

/** The scan itself. `defaults` are those in the file that each step writes. */
export function scanSteps(steps: Step[], defaults: Defaults = new Map()): Finding[] {
  const latest = lastByPath(steps);
  const findings = new Map<string, Finding>();
  const add = (what: string | undefined, where: string) => {
    if (what && findings.size < FINDINGS_GIVEN) findings.set(what + where, { what, where });
  };
  // The present text first: a secret that is still there needs no second mention for each earlier version.
  const seen = new Set<string>();
  for (const step of [...steps].reverse()) {
    if (step.kind === "write" && typeof step.content === "string") {
      const earlier = latest.get(step.path) === step ? "" : ", as it was at an earlier step";
      for (const { what, line, text } of inFile(step.content, defaults.get(step) ?? [])) {
        if (!seen.has(step.path + text)) add(what, `\`${step.path}:${line}\`${earlier}`);
        seen.add(step.path + text);
      }
    } else if (step.kind === "env" || step.kind === "input") {
      add(inSetting(step.name, step.value ?? ""), `the value of \`${step.name}\``);
    } else if (step.kind === "run" || step.kind === "options") {
      for (const word of wordsOf(step)) {
        const [name = "", ...value] = word.replace(/^--?var=/, "").split("=");
        add(inLine(word) ?? inSetting(name, value.join("=")), step.kind === "run" ? "a command" : "the plan options");
      }
    }
  }
  return [...findings.values()];
}

/** The steps with every stand-in blanked out. */
export function withoutStandIns(steps: Step[], standIns: ReadonlySet<string>): Step[] {
  // The keys of a stand-in that is JSON are real names. Its values are stand-ins of their own.
  const runs = new Set(
    [...standIns].filter((text) => !/^[[{]/.test(text)).flatMap((text) => text.match(STAND_IN) ?? []),
  );
  const blank = (text: string) => text.replace(STAND_IN, (run) => (runs.has(run) ? "" : run));
  return steps.map((step) => {
    if (step.kind === "write" && typeof step.content === "string") return { ...step, content: blank(step.content) };
    if (step.kind === "run") return { ...step, args: step.args.map(blank) };
    if (step.kind === "options") return { ...step, flags: step.flags.map(blank) };
    return "value" in step && standIns.has(step.value ?? "") ? { ...step, value: "" } : step;
  });
}

async function defaultsIn(engine: Asker | undefined, steps: Step[]): Promise<Defaults> {
  const writes = steps.filter((step) => step.kind === "write").filter(({ content }) => typeof content === "string");
  const files = writes.map(({ path, content }) => fileVersion(path, content));
  const found = await engine?.ask(["scenario.defaults", files]).catch(() => undefined);
  return new Map(writes.map((step, at) => [step, found?.[at]]));
}

function* inFile(
  content: string,
  defaults: VariableDefault[],
): Generator<{ what: string; line: number; text: string }> {
  const byLine = new Map<number, string | undefined>();
  for (const { name, value, line } of defaults) byLine.set(line, byLine.get(line) ?? byName(name, value));
  for (const [index, text] of content.split("\n").entries()) {
    const what = inLine(text) ?? byLine.get(index + 1);
    if (what) yield { what, line: index + 1, text };
  }
}

function inLine(text: string): string | undefined {
  const shape = SHAPES.find(([, pattern]) => pattern.test(text));
  if (shape) return shape[0];
  for (const [, quotedName, quoted, bareName, bare] of text.matchAll(ASSIGNMENT)) {
    const what = byName(quotedName ?? bareName ?? "", quoted ?? bare ?? "");
    if (what) return what;
  }
  return undefined;
}

function inSetting(name: string, value: string): string | undefined {
  return inLine(value) ?? byName(name, value);
}

function byName(name: string, value: string): string | undefined {
  return SECRET_NAME.test(name) && !NOT_A_SECRET.test(value) ? "a password or key" : undefined;
}
