// `share`: turns a folder into a link.
//
// Invariant: the link holds no marked secret and no unread file that `-keep` does not name. All that it holds, and all
// that was held back, is listed.

import { posix, sep } from "node:path";
import { diagnosticOf, isKind } from "../diagnostics.js";
import { DEFAULT_DIALECT } from "../dialect.js";
import { withoutPinned } from "../download/pins.js";
import * as Code from "../generated/codes.js";
import { encodeLink, findCredentials, LinkError, type Scenario, scenarioOfFiles } from "../scenario/index.js";
import { describeItem, type Item, isLeftOut, pathsIn, type Review, review, settingsIn } from "../scenario/review.js";
import { CLOUD_FILE, type Step, startingIn } from "../scenario/scenario.js";
import type { Diagnostic } from "../types.js";
import { type Command, Refusal } from "./command.js";
import { Folder, type Setting } from "./folder.js";
import { OUTSIDE } from "./layer/record.js";
import { HOME } from "./layer/transaction.js";
import { harmless } from "./terminal.js";

/** Where `npm start` serves the page. */
const LOCAL_SITE = "http://127.0.0.1:8080/";
/** A repository can have thousands of files that a plan does not read. */
const LEFT_OUT_NAMED = 50;

/** Prints the link to standard output, and everything else to standard error. */
export async function share(setting: Setting, command: Command): Promise<number> {
  const named = command.takeValue("site") ?? process.env.PLANPAD_SITE;
  const site = siteOf(named || LOCAL_SITE);
  const keep = command.values("keep").map((id) => id.replace(/^\.\//, ""));
  command.takeValue("keep");
  if (command.operands.length) {
    throw new Refusal(
      Code.TooManyCommandLineArguments,
      "To share another folder, write `planpad -chdir=FOLDER share`.",
    );
  }
  const folder = await Folder.open(setting, command);
  await readWhatIsNeeded(folder, command, keep);
  const reviewed = await review(
    (question) => setting.engine.ask(["share.review", question]),
    scenarioOf(setting, folder, command.flags),
    { keep, keepsDrafts: false },
  );
  refuseUnshareable(reviewed, keep, folder);
  const shared = fromTop(withoutPinned(reviewed.scenario), setting.root);
  let fragment: string;
  try {
    fragment = encodeLink(shared);
  } catch (error) {
    throw error instanceof LinkError ? new Refusal(Code.FolderIsTooLargeToShare, error.message) : error;
  }

  process.stderr.write(harmless(listing({ ...reviewed, scenario: shared })));
  const notes = [...folder.workspace.advice, ...(await adviceOn(setting, reviewed))];
  if (!named) {
    const detail = "It opens where `npm start` serves Planpad. Name a hosted copy with `-site=URL` or `PLANPAD_SITE`.";
    notes.push(diagnosticOf("advice", Code.LinkIsToThisComputer, detail));
  }
  await setting.terminal.diagnostics(notes);
  setting.terminal.text(`${site}${fragment}\n`);
  return 0;
}

/** Large and distant files are read only once a plan asks for them. */
async function readWhatIsNeeded(folder: Folder, command: Command, keep: string[]): Promise<void> {
  folder.read(keep.filter((id) => folder.unread.includes(id)));
  const { diagnostics } = await folder.ask(["plan", ...command.flags]);
  const fatal = diagnostics.find((found) =>
    isKind(found, Code.NoConfigurationFiles, Code.FailedToParseCommandLineFlags),
  );
  if (fatal) throw new Refusal(fatal, fatal.detail, ...fatal.hints);
}

function scenarioOf({ env, dialect = DEFAULT_DIALECT, seed, now }: Setting, folder: Folder, flags: string[]): Scenario {
  // The plan did not need what these hold, but `fileset` may find their names.
  const files = [...folder.unread.map((path) => [path, ""] as const), ...Object.entries(folder.files)];
  const { steps } = scenarioOfFiles(Object.fromEntries(files.sort(([a], [b]) => (a < b ? -1 : 1))));
  // A shell may hold other projects' values too.
  const isUsed = (name: string) => name === "TF_WORKSPACE" || folder.workspace.mentions(name.replace("TF_VAR_", ""));
  for (const [name, value] of Object.entries(env)) if (isUsed(name)) steps.push({ kind: "env", name, value });
  if (now) steps.unshift({ kind: "clock", now });
  if (flags.length) steps.push({ kind: "options", flags });
  return startingIn(dialect, { seed, steps });
}

function refuseUnshareable({ scenario, items }: Review, keep: string[], folder: Folder): void {
  const paths = pathsIn(scenario);
  const stray = keep.find((id) => !paths.includes(id) && !items.some((item) => item.id === id));
  if (stray !== undefined) {
    throw new Refusal(
      Code.NothingToPutBack,
      `\`-keep\` names \`${stray}\`, and nothing of that name was replaced or left out.`,
      "Run `planpad share` without it to see the names.",
    );
  }
  const unreadable = keep.find((id) => folder.unread.includes(id));
  if (unreadable !== undefined) throw new Refusal(Code.FailedToReadFile, `\`${unreadable}\` could not be read.`);
}

/** Where the plan needs files beside the folder, the link starts from the folder that holds them all, with `-chdir`. */
function fromTop(scenario: Scenario, root: string): Scenario {
  const levels = Math.max(0, ...pathsIn(scenario).map((path) => path.split("/").lastIndexOf("..") + 1));
  if (!levels) return scenario;
  const names = root.split(sep).slice(1);
  if (levels > names.length) {
    throw new Refusal(
      Code.PlanNeedsFilesOutsideFolder,
      "A path in the configuration climbs above the top of the disk.",
    );
  }
  const folder = names.slice(-levels).join("/");
  const isShared = (path: string) => path === CLOUD_FILE || path.startsWith(`${HOME}/${OUTSIDE}/`);
  const steps = scenario.steps.flatMap((step): Step[] => {
    if (step.kind === "options") return [];
    return ["path" in step && !isShared(step.path) ? { ...step, path: posix.join(folder, step.path) } : step];
  });
  const flags = scenario.steps.flatMap((step) => (step.kind === "options" ? step.flags : []));
  return { ...scenario, steps: [...steps, { kind: "options", flags: [`-chdir=${folder}`, ...flags] }] };
}

function listing({ scenario, items }: Review): string {
  const section = (title: string, lines: string[]) =>
    lines.length ? `${title}:\n${lines.map((line) => `  ${line}\n`).join("")}` : "";
  const line = (item: Item) => `${item.id} (${describeItem(item).replaceAll("`", "")})`;
  const held = items.filter(({ kept }) => !kept);
  // The files at the top are the likeliest to be missed.
  const depth = ({ id }: Item) => id.split("/").length;
  const leftOut = held.filter(isLeftOut).sort((a, b) => depth(a) - depth(b));
  const more = leftOut.length > LEFT_OUT_NAMED ? [`and ${leftOut.length - LEFT_OUT_NAMED} more`] : [];
  return [
    section("The link holds", [...pathsIn(scenario), ...settingsIn(scenario)]),
    section("Put back as it is", items.filter(({ kept }) => kept).map(line)),
    section("Replaced by stand-ins", held.filter((item) => !isLeftOut(item)).map(line)),
    section("Left out", [...leftOut.slice(0, LEFT_OUT_NAMED).map(line), ...more]),
    held.length ? "To put one back, add -keep=NAME.\n" : "",
  ].join("");
}

async function adviceOn({ engine }: Setting, { scenario, differences, standIns }: Review): Promise<Diagnostic[]> {
  const advice: Diagnostic[] = [];
  if (differences.length) {
    const detail = `Without what is held back, the result is not yours. ${differences.join(" ")}`;
    advice.push(diagnosticOf("advice", Code.ReceiverGetsDifferentResult, detail));
  }
  const findings = (await findCredentials(engine, scenario, standIns)).map(({ what, where }) => `  ${where}: ${what}`);
  if (findings.length) {
    const detail = `Anyone who has it can read them.\n${findings.join("\n")}`;
    advice.push(diagnosticOf("advice", Code.LinkMayHoldCredentials, detail));
  }
  return advice;
}

function siteOf(text: string): string {
  if (!URL.canParse(text) || !/^https?:/i.test(text)) {
    throw new Refusal(Code.InvalidSite, `\`${text}\` is not an address such as \`${LOCAL_SITE}\`.`);
  }
  return new URL(text).href.replace(/#.*/s, "");
}
