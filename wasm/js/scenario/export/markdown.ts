// Writes a scenario as Markdown for an issue.
//
// Invariant: every name and text from the scenario is inside code, behind more backticks than it holds.

import { DEFAULT_DIALECT, DIALECTS } from "../../dialect.js";
import { isHcl, isJson } from "../../file-kind.js";
import { commandLine } from "../../shell.js";
import type { Content, Diagnostic, Dialect, Result } from "../../types.js";
import { planArguments } from "../chdir.js";
import { digestOf } from "../checksum.js";
import { asWritten } from "../play.js";
import { CLOUD_FILE, type Scenario, type Step } from "../scenario.js";

/** The parts of a command's result that a report shows. */
export type Outcome = Pick<Result, "ok" | "text" | "diagnostics" | "conclusion" | "events">;

/** All that the Markdown and the zip say about one scenario. */
export interface Report {
  scenario: Scenario;
  /** The whole address. Absent if the scenario is too large for one. */
  link: string | undefined;
  /** Planpad's. */
  version: string;
  /** Those of the scenario's commands, as far as they are known. Each is found by its step's digest. */
  results: readonly (Outcome & Pick<Result, "wrote">)[];
  /** The live plan. Absent if the engine gave none. */
  plan: Outcome | undefined;
}

function languageOf(path: string): string {
  if (isJson(path)) return "json";
  if (isHcl(path)) return "hcl";
  return /\.ya?ml$/.test(path) ? "yaml" : "text";
}

/** The link, the starting files, the numbered steps and the final plan. It needs no engine. */
export function markdownReport({ scenario, link, version, results, plan }: Report): string {
  // Two commands can have the same digest, so each result is used only once.
  const unclaimed = results.map((result) => ({ result, digest: digestOf(result) }));
  const claim = (digest: string | undefined) => {
    const at = unclaimed.findIndex((other) => other.digest === digest);
    return at < 0 ? undefined : unclaimed.splice(at, 1)[0]?.result;
  };
  const { steps, seed } = scenario;
  const firstOther = steps.findIndex(({ kind }) => kind === "run" || kind === "mark" || kind === "remove");
  const start = new Set(
    steps.slice(0, firstOther < 0 ? undefined : firstOther).filter((step) => step.kind === "write"),
  );
  const later: string[] = [];
  let dialect = DEFAULT_DIALECT;
  for (const step of steps) {
    if (step.kind === "dialect") dialect = step.dialect;
    else if (!start.has(step as never)) later.push(...describe(step, dialect, claim));
  }
  const { product, program, version: followed } = DIALECTS[dialect];
  const finalPlan = `Run ${code(`${program} ${commandLine(planArguments(asWritten(scenario).options))}`)}.`;
  const blocks = [
    link ? `[Open this in Planpad](<${link}>)` : "This scenario is too large for a link.",
    "### Files",
    ...[...start].map(({ path, content }) => `${code(path)}\n\n${file(path, content)}`),
    "### Steps",
    ...[...later, finalPlan].map((text, i) => listItem(i + 1, text)),
    "### Result",
    plan ? fenced(printed(plan), "text") : "Planpad's engine had given no answer when this was exported.",
    `This is the output of Planpad ${version}, not of ${product}. Planpad is a separate engine that follows ${product} ${followed}, and its providers are mocks.${seed === undefined ? "" : ` The seed was ${seed}.`}`,
  ];
  return `${blocks.join("\n\n")}\n`;
}

/** Text as inline code. */
export function code(text: string): string {
  const shown = /\p{Cc}/u.test(text) || !text.trim() ? JSON.stringify(text) : text;
  const [ticks, space] = [backticksAround(shown, 1), /^[` ]|[` ]$/.test(shown) ? " " : ""];
  return ticks + space + shown + space + ticks;
}

function describe(
  step: Step,
  dialect: Dialect,
  resultOf: (digest: string | undefined) => Outcome | undefined,
): string[] {
  switch (step.kind) {
    case "write":
      return [`Write ${code(step.path)}:\n\n${file(step.path, step.content)}`];
    case "remove":
      return [`Delete ${code(step.path)}.`];
    case "run": {
      const result = resultOf(step.digest);
      const closing = result?.events && result.conclusion;
      const ran = `Run ${code(`${DIALECTS[dialect].program} ${commandLine(step.args)}`)}`;
      if (result && !result.ok) return [`${ran}, which fails:\n\n${fenced(printed({ ...result, text: "" }), "text")}`];
      return [closing ? `${ran}, which ends with ${code(closing)}` : `${ran}.`];
    }
    case "clock":
      return [`Set the clock to ${code(step.now)}.`];
    case "env":
    case "input": {
      const name = step.kind === "env" ? step.name : `TF_VAR_${step.name}`;
      return [step.value === null ? `Unset ${code(name)}.` : `Set ${code(`${name}=${step.value}`)}.`];
    }
    case "dialect":
    case "mark":
    case "options":
      return [];
  }
}

function file(path: string, content: Content): string {
  if (typeof content !== "string") return `(${content.length} bytes that are not text)`;
  const block = fenced(content, languageOf(path));
  if (path !== CLOUD_FILE) return block;
  return `This file is Planpad's pretend cloud. It stands for changes made by hand.\n\n${block}`;
}

function printed({ text, diagnostics }: Outcome): string {
  const parts = [text.replace(/^\n+/, "").trimEnd(), ...diagnostics.map(printedDiagnostic)];
  return parts.filter(Boolean).join("\n\n");
}

function printedDiagnostic({ severity, summary, detail, range }: Diagnostic): string {
  const place = range ? `\n  on ${range.filename} line ${range.start.line}` : "";
  return `${severity === "error" ? "Error" : "Warning"}: ${summary}${place}\n${detail}`.trimEnd();
}

function fenced(text: string, language: string): string {
  const ticks = backticksAround(text, 3);
  // Markdown ends a line at a lone CR too, and such a line would lack its list item's indent.
  return `${ticks}${language}\n${text.replace(/\r\n?/g, "\n").replace(/\n$/, "")}\n${ticks}`;
}

function backticksAround(text: string, atLeast: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(atLeast, longest + 1));
}

function listItem(number: number, text: string): string {
  const marker = `${number}. `;
  return marker + text.replace(/\n(?!\n)/g, `\n${" ".repeat(marker.length)}`);
}
