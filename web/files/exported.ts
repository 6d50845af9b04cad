// Reads what Planpad itself exported: the zip, the folder that it unpacks to, or a scenario file. Loaded on demand.
import { decodeLink } from "../../wasm/js/scenario/link.js";
import { parseScenario } from "../../wasm/js/scenario/parse.js";
import { asWritten } from "../../wasm/js/scenario/play.js";
import { type Scenario, scenarioOfFiles } from "../../wasm/js/scenario/scenario.js";
import { messageOf } from "../words.js";
import { editsBetween, type Files } from "./contents.js";
import type { Unread } from "./intake.js";
import { isBookkeeping } from "./paths.js";

/** Throws what the user should read. */
export async function readScenario(file: Unread): Promise<Scenario> {
  try {
    return parseScenario(await textOf(file));
  } catch (error) {
    throw new Error(`\`${file.path}\` cannot be read (${messageOf(error)})`);
  }
}

/** The scenario of the link that an export's report starts with. Undefined if it was too large for one. */
export async function readReportLink(report: Unread): Promise<Scenario | undefined> {
  const [, link] = /^\[Open this in Planpad\]\(<(.*)>\)/.exec(await textOf(report)) ?? [];
  return link === undefined ? undefined : decodeLink(link);
}

/** Ends the scenario with the export's final files, which somebody may have edited since it was unpacked. */
export function withFinalFiles(scenario: Scenario, files: Files): Scenario {
  // The files are then those of the step on screen, and not of the end.
  if (scenario.visit) return scenario;
  const edits = editsBetween(asWritten(scenario).files, files).flatMap(([path, content]) =>
    content === null || isBookkeeping(path) ? [] : [[path, content] as const],
  );
  return { ...scenario, steps: [...scenario.steps, ...scenarioOfFiles(Object.fromEntries(edits)).steps] };
}

async function textOf(file: Unread): Promise<string> {
  return new TextDecoder("utf-8", { fatal: true }).decode(await file.read());
}
