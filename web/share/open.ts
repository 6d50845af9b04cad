// Opens picked or dropped files: a project as a new workspace, and loose files in the one on screen.
//
// Invariant: what was there before can be had again, also after a reload.

import { LEFT_OUT_FILE, type Scenario, scenarioOfFiles, startingIn } from "../../wasm/js/scenario/scenario.js";
import type { Content } from "../../wasm/js/types.js";
import { preferredDialect } from "../dialect/preference.js";
import { editsBetween, type Files } from "../files/contents.js";
import { type Intake, type Picked, readPicked } from "../files/intake.js";
import { type LeftOut, printLeftOut } from "../files/left-out.js";
import { folderOf, foldersAround, isConfiguration } from "../files/paths.js";
import { HEAD_LENGTH, printedKind } from "../real-plan/recognise.js";
import type { Store } from "../store/index.js";
import { firstToShow, type WorkspaceFile } from "../store/workspace.js";
import { count, messageOf } from "../words.js";
import { playground } from "./playground.js";

const NAMES_SHOWN = 3;

/** What was last opened at each path. The user has it on disk, so opening a later version of it loses nothing. */
const opened = new Map<string, Content>();

/** A folder, a zip or a scenario starts a new workspace. So does configuration that meets the untouched example. */
export async function openFiles(store: Store, picking: Promise<Picked[]>): Promise<void> {
  const { workspace, notices } = store;
  try {
    const picked = await picking;
    if (!picked.length) throw new Error("there are no files in it");
    if (await showsAsPlan(store, picked)) return;
    const intake = await readPicked(picked, workspace.contents.value);
    const { files, whole, scenario, stepsProblem, leftOut } = intake;
    const isProject = whole || (workspace.untouched && [...files.keys()].some(isConfiguration));
    if (whole && !files.size && !scenario) {
      notices.fail(`There was nothing to open. ${leftOutText(leftOut)}`.trim());
      return;
    }

    if (isProject) await startWorkspace(intake);
    else join(store, intake);
    for (const [path, content] of files) opened.set(path, content);
    const shown = isProject ? playground().store : store;
    if (stepsProblem) shown.notices.fail(`The export's files are open, but not its steps: ${stepsProblem}.`);
    if (leftOutText(leftOut)) shown.notices.fail(leftOutText(leftOut));
  } catch (error) {
    notices.fail(`Nothing was opened: ${messageOf(error)}.`);
  }
}

/** A real plan holds secrets in plain text, so one that comes alone is shown, and never joins a workspace. */
async function showsAsPlan(store: Store, [file, ...others]: Picked[]): Promise<boolean> {
  if (!file || others.length || folderOf(file.path)) return false;
  const kind = printedKind(new Uint8Array(await file.blob.slice(0, HEAD_LENGTH).arrayBuffer()));
  if (kind !== "json" && kind !== "saved") return false;
  const { MAX_PLAN_BYTES, NOT_JSON, showRealPlan, WHAT_TO_BRING } = await import("../real-plan/show.js");
  if (kind === "saved") store.notices.fail(`${NOT_JSON.saved} ${WHAT_TO_BRING}`);
  else await showRealPlan(store, file.path, new Uint8Array(await file.blob.slice(0, MAX_PLAN_BYTES + 1).arrayBuffer()));
  return true;
}

function startWorkspace({ files, scenario, leftOut }: Intake): Promise<void> {
  const what = scenario ? "the scenario" : count(files.size, "file");
  const start: Scenario = scenario ?? startingIn(preferredDialect.peek(), scenarioOfFiles(Object.fromEntries(files)));
  const record = scenarioOfFiles(Object.fromEntries(recordOf(leftOut, files)));
  const steps = [...start.steps, ...record.steps];
  return playground().openScenario({ ...start, steps }, { news: `Opened ${what} as a new workspace.` });
}

function join(store: Store, { files, leftOut }: Intake): void {
  const { workspace, layout } = store;
  store.realPlan.value = undefined;
  const held = workspace.contents.value;
  const paths = [...files.keys()];
  // A path cannot be both a file and a folder. And an old version must not pass for one that was left out.
  const incoming = [...paths, ...Object.keys(leftOut.files)];
  const [names, folders] = [new Set(incoming), new Set(incoming.flatMap(foldersAround))];
  const isInTheWay = (old: string) => folders.has(old) || [old, ...foldersAround(old)].some((path) => names.has(path));
  const removed: Files = new Map([...held].filter(([path]) => isInTheWay(path)));

  const isLost = ([path]: [string, unknown]) => removed.has(path) && removed.get(path) !== opened.get(path);
  const keepsCopy = store === playground().store && !workspace.untouched && editsBetween(removed, files).some(isLost);
  if (keepsCopy) playground().continueInCopy();

  const changes = new Map<string, WorkspaceFile | undefined>([...removed.keys()].map((path) => [path, undefined]));
  for (const [path, content] of [...files, ...recordOf(leftOut, held)]) changes.set(path, { content });
  const replaced = removed.size ? `, replacing ${count(removed.size, "file")}` : "";
  const copy = keepsCopy ? " The earlier version is in Saved work." : "";
  workspace.changeWithUndo(changes, `Opened ${count(paths.length, "file")}${replaced}.${copy}`);
  if (paths.length) workspace.active.value = firstToShow(paths);
  if (paths.some((path) => folderOf(path))) layout.treeOpen.value = true;
}

/** The file that tells the engine what is missing, if anything is. */
function recordOf(leftOut: LeftOut, files: Files): [string, Content][] {
  return Object.keys(leftOut.files).length ? [[LEFT_OUT_FILE, printLeftOut(leftOut, files.get(LEFT_OUT_FILE))]] : [];
}

/** Empty if nothing was left out. */
function leftOutText({ files }: LeftOut): string {
  const all = Object.entries(files);
  const named = all.slice(0, NAMES_SHOWN).map(([path, reason]) => `Left out \`${path}\`. ${reason}`);
  const more = all.length - named.length;
  return named.join(" ") + (more ? ` \`${LEFT_OUT_FILE}\` lists ${more} more.` : "");
}
