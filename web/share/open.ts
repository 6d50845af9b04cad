// Opens picked or dropped files: a project as a new workspace, and loose files in the one on screen.
//
// Invariant: what was there before can be had again, also after a reload.

import {
  LEFT_OUT_FILE,
  type Scenario,
  type Step,
  scenarioOfFiles,
  startingIn,
} from "../../wasm/js/scenario/scenario.js";
import type { Content } from "../../wasm/js/types.js";
import { preferredDialect } from "../dialect/preference.js";
import { editsBetween, type Files } from "../files/contents.js";
import { type Intake, type Narrow, type Picked, readPicked } from "../files/intake.js";
import { type LeftOut, printLeftOut } from "../files/left-out.js";
import { folderOf, foldersAround, isAside, isConfiguration, isDownloaded } from "../files/paths.js";
import { nextTask } from "../pause.js";
import { HEAD_LENGTH, printedKind } from "../real-plan/recognise.js";
import { CHDIR, pathInRoot, rootOf } from "../store/flags.js";
import type { Store } from "../store/index.js";
import { workOf } from "../store/load.js";
import { firstToShow, type WorkspaceFile } from "../store/workspace.js";
import { count, messageOf } from "../words.js";
import { playground } from "./playground.js";

const NAMES_SHOWN = 3;

/** What was last opened at each path. The user has it on disk, so opening a later version of it loses nothing. */
const opened = new Map<string, Content>();

/** A folder, a zip or a scenario starts a new workspace. So does configuration that meets the untouched example. */
export async function openFiles(store: Store, picking: Promise<Picked[]>): Promise<void> {
  try {
    const picked = await picking;
    if (!picked.length) throw new Error("there are no files in it");
    if (!(await showsAsPlan(store, picked))) await openIntake(store, await readProject(store, picked));
  } catch (error) {
    store.notices.fail(`Nothing was opened: ${messageOf(error).replace(/\.$/, "")}.`);
  }
}

/** Of a large repository, it reads only what the likeliest root module needs. Throws what the user should read. */
export function readProject({ workspace, engine }: Store, picked: Picked[]): Promise<Intake> {
  const narrow: Narrow = async (all) => (await import("../open/local.js")).takeLarge(engine.asker.ask, all);
  return readPicked(picked, workspace.contents.value, narrow);
}

/** As `openFiles`, for files that have been read. */
export async function openIntake(store: Store, intake: Intake): Promise<void> {
  const { files, whole, scenario, stepsProblem, leftOut } = intake;
  const isProject = whole || (store.workspace.untouched && [...files.keys()].some(isConfiguration));
  if (whole && !files.size && !scenario) {
    store.notices.fail(`There was nothing to open. ${leftOutText(leftOut)}`.trim());
    return;
  }

  if (isProject) await startWorkspace(store, intake);
  else join(store, intake);
  for (const [path, content] of files) opened.set(path, content);
  const shown = isProject ? playground().store : store;
  if (stepsProblem) shown.notices.fail(`The export's files are open, but not its steps: ${stepsProblem}.`);
  if (leftOutText(leftOut)) shown.notices.fail(leftOutText(leftOut));
}

/** A real plan holds secrets in plain text, so one that comes alone is shown, and never joins a workspace. */
async function showsAsPlan(store: Store, [file, ...others]: Picked[]): Promise<boolean> {
  if (!file || others.length || folderOf(file.path)) return false;
  const kind = printedKind(new Uint8Array(await file.blob.slice(0, HEAD_LENGTH).arrayBuffer()));
  if (kind !== "json" && kind !== "saved") return false;
  await (await import("../real-plan/show.js")).showPickedPlan(store, file);
  return true;
}

async function startWorkspace(store: Store, intake: Intake): Promise<void> {
  const { files, scenario, leftOut } = intake;
  const what = scenario ? "the scenario" : count([...files.keys()].filter((path) => !isAside(path)).length, "file");
  const start = scenario ?? startingIn(preferredDialect.peek(), await inLikeliestRoot(store, intake));
  const record = scenarioOfFiles(Object.fromEntries(recordOf(leftOut, files)));
  const steps = [...start.steps, ...record.steps];
  await nextTask();
  const earlier = !scenario && store === playground().store && isLaterVersion(store, files) && workOf(store);
  await playground().openScenario({ ...start, steps }, { news: `Opened ${what} as a new workspace.` });
  if (!earlier) return;
  const run = async () => (await import("../open/next-version.js")).followOn(store, earlier);
  store.notices.offer("Is this a later version of what you had open?", { title: "Open as the next version", run });
}

async function inLikeliestRoot({ engine }: Store, { files, root: chosen, file }: Intake): Promise<Scenario> {
  const scenario = scenarioOfFiles(Object.fromEntries(files));
  const paths = [...files.keys()];
  const find = async () => (await (await import("../open/project.js")).findRoots(engine.asker.ask, files))[0]?.folder;
  const hasChoice = paths.some((path) => isConfiguration(path) && folderOf(path) && !isDownloaded(path));
  // If the engine cannot be had, the files still open, and the list of roots comes with the first plan.
  const root = chosen ?? (hasChoice ? await find().catch(() => undefined) : undefined);
  if (root === undefined || root === ".") return { ...scenario, file };
  const steps: Step[] = [...scenario.steps, { kind: "options", flags: [`${CHDIR}=${root}`] }];
  return { steps, file: file ?? firstToShow(paths.filter((path) => folderOf(path) === root)) };
}

/** Whether the files have most of the paths of the configuration on screen, and are not the very same. */
function isLaterVersion({ workspace }: Store, files: Files): boolean {
  const held = [...workspace.contents.value].filter(([path]) => isConfiguration(path) && !isDownloaded(path));
  const shared = held.filter(([path]) => files.has(path));
  const differs = editsBetween(new Map(held), files).some(([path]) => isConfiguration(path));
  return !workspace.untouched && 2 * shared.length > held.length && differs;
}

/** Loose files go into the root module that is being planned. */
function join(store: Store, intake: Intake): void {
  const { workspace, layout, planner } = store;
  const placed = <T>(entries: Iterable<[string, T]>) =>
    [...entries].map(([path, value]) => [pathInRoot(rootOf(planner.flags.value), path), value] as const);
  const files: Files = new Map(placed(intake.files));
  const leftOut = { ...intake.leftOut, files: Object.fromEntries(placed(Object.entries(intake.leftOut.files))) };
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
