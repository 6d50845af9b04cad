// `share`: turns a folder into a link.
//
// Invariant: the link plans as the folder does, with as few other files as that takes, and names each that it holds.

import { diagnosticOf } from "../diagnostics.js";
import { encodeLink, findCredentials, LinkError, type Scenario, scenarioOfFiles } from "../scenario/index.js";
import type { Result } from "../types.js";
import { type Command, Refusal } from "./command.js";
import { Folder, type Setting } from "./folder.js";
import { harmless } from "./terminal.js";

/** Where `npm start` serves the page. */
const LOCAL_SITE = "http://127.0.0.1:8080/";

export async function share(setting: Setting, command: Command): Promise<number> {
  const named = command.takeValue("site") ?? process.env.PLANPAD_SITE;
  const site = siteOf(named || LOCAL_SITE);
  if (command.operands.length) {
    throw new Refusal(
      "Too many command line arguments",
      "To share another folder, write `planpad -chdir=FOLDER share`.",
    );
  }
  const folder = await Folder.open(setting, command);
  const paths = await pathsNeeded(folder, command);
  const scenario = scenarioOf(setting, folder, paths, command.flags);
  let fragment: string;
  try {
    fragment = encodeLink(scenario);
  } catch (error) {
    throw error instanceof LinkError ? new Refusal("The folder is too large to share", error.message) : error;
  }

  process.stderr.write(harmless(`The link holds:\n${paths.map((path) => `  ${path}\n`).join("")}`));
  const notes = [...folder.workspace.advice];
  const findings = findCredentials(scenario).map(({ what, where }) => `  ${where}: ${what}`);
  if (findings.length) {
    notes.push(
      diagnosticOf(
        "advice",
        "The link may hold credentials",
        `Anyone who has it can read them.\n${findings.join("\n")}`,
      ),
    );
  }
  if (!named) {
    const detail = "It opens where `npm start` serves Planpad. Name a hosted copy with `-site=URL` or `PLANPAD_SITE`.";
    notes.push(diagnosticOf("advice", "The link is to this computer", detail));
  }
  setting.terminal.diagnostics(notes);
  setting.terminal.text(`${site}${fragment}\n`);
  return 0;
}

async function pathsNeeded(folder: Folder, command: Command): Promise<string[]> {
  const { essential, mentions } = folder.workspace;
  const args = ["plan", ...command.flags];
  const gist = ({ plan, diagnostics }: Result) => JSON.stringify([plan, diagnostics.map(({ summary }) => summary)]);
  const whole = await folder.ask(args);
  const fatal = whole.diagnostics.find(({ summary }) =>
    /^(No configuration files|Failed to parse command)/.test(summary),
  );
  if (fatal) throw new Refusal(fatal.summary, fatal.detail, ...fatal.hints);
  const suffices = async (paths: string[]) => {
    const files = Object.fromEntries(paths.map((path) => [path, folder.files[path] ?? ""]));
    return gist(await folder.ask(args, { files })) === gist(whole);
  };

  // Variables and states that this plan does not read are the likeliest files to hold secrets.
  const isSpare = (path: string) => !essential.has(path) || /\.tfvars(\.json)?$|^terraform\.tfstate\.d\//.test(path);
  const all = Object.keys(folder.files).sort();
  const kept = all.filter((path) => !isSpare(path));
  const likely = all.filter((path) => isSpare(path) && (essential.has(path) || mentions(path)));
  let spare = (await suffices([...kept, ...likely])) ? likely : all.filter(isSpare);
  for (let size = spare.length; size > 0; size = Math.floor(size / 2)) {
    for (let at = 0; at < spare.length && tries(spare.length, size); ) {
      const fewer = spare.toSpliced(at, size);
      if (await suffices([...kept, ...fewer])) spare = fewer;
      else at += size;
    }
  }
  const paths = [...kept, ...spare].sort();
  const outside = paths.find((path) => path.startsWith("../"));
  if (outside) {
    throw new Refusal(
      "The plan needs files outside the folder",
      `A link cannot hold \`${outside}\`. Copy it in first.`,
    );
  }
  return paths;
}

/** Each try is a plan, so a long list is thinned only in large pieces. */
function tries(count: number, size: number): boolean {
  return count / size <= 64;
}

function scenarioOf({ env, seed, now }: Setting, folder: Folder, paths: string[], flags: string[]): Scenario {
  const { steps } = scenarioOfFiles(Object.fromEntries(paths.map((path) => [path, folder.files[path] ?? ""])));
  // A shell may hold other projects' values too.
  const isUsed = (name: string) => name === "TF_WORKSPACE" || folder.workspace.mentions(name.replace("TF_VAR_", ""));
  for (const [name, value] of Object.entries(env)) if (isUsed(name)) steps.push({ kind: "env", name, value });
  if (now) steps.unshift({ kind: "clock", now });
  if (flags.length) steps.push({ kind: "options", flags });
  return { seed, steps };
}

function siteOf(text: string): string {
  if (!URL.canParse(text) || !/^https?:/i.test(text)) {
    throw new Refusal("Invalid site", `\`${text}\` is not an address such as \`${LOCAL_SITE}\`.`);
  }
  return new URL(text).href.replace(/#.*/s, "");
}
