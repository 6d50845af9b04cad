// "Open as the next version": applies the work on screen, and puts other files in the place of its own.
//
// Invariant: the files are only swapped once the state is that of a whole, successful apply. A partial state would
// make the next plan show creations that are no part of the change.

import { batch } from "@preact/signals";
import { firstError } from "../../wasm/js/diagnostics.js";
import { isChdir } from "../../wasm/js/scenario/chdir.js";
import { LEFT_OUT_FILE } from "../../wasm/js/scenario/scenario.js";
import type { Files } from "../files/contents.js";
import type { Intake } from "../files/intake.js";
import { printLeftOut } from "../files/left-out.js";
import { isAside, isBookkeeping, isConfiguration, isDownloaded } from "../files/paths.js";
import { playground } from "../share/playground.js";
import { pathInRoot, rootOf, variableFlags } from "../store/flags.js";
import type { Store } from "../store/index.js";
import { loadWork, type Work, workOf } from "../store/load.js";
import type { WorkspaceFile } from "../store/workspace.js";
import { messageOf } from "../words.js";
import { ORIGIN_FILE } from "./origin.js";
import { pathsOfRoot } from "./roots.js";

/** A whole project replaces the old files, and loose files replace only their namesakes. Throws what the user should read. */
export async function openAsNextVersion(store: Store, intake: Intake): Promise<void> {
  const { workspace, planner, notices, timeline } = store;
  const root = rootOf(planner.flags.value);
  const incoming = filesOf(intake, root);
  if (intake.whole && !pathsOfRoot(incoming.keys(), root).some(isConfiguration)) {
    throw new Error(`The next version has no configuration ${root === "." ? "at its top" : `in \`${root}\``}`);
  }
  await applyOldVersion(store);

  // What an apply wrote, such as a `local_file`, is a real object: without it the plan would create it again.
  const made = new Set(
    timeline.stepsTaken.flatMap(({ command }) => (command?.result.events ? Object.keys(command.result.wrote) : [])),
  );
  const isRecord = (path: string) => path === LEFT_OUT_FILE || path === ORIGIN_FILE;
  const stays = (path: string) => !isRecord(path) && (isAside(path) || isDownloaded(path) || made.has(path));
  const changes = new Map<string, WorkspaceFile | undefined>();
  if (intake.whole) for (const path of workspace.paths.value) if (!stays(path)) changes.set(path, undefined);
  for (const [path, content] of incoming) {
    const isOfOldWorld = isBookkeeping(path) || made.has(path);
    if (!isOfOldWorld) changes.set(path, { content });
  }
  batch(() => {
    workspace.change(changes);
    store.showPanel("Plan");
  });
  notices.offer("The old version is applied, and this is the plan of the new one. The timeline leads back.", undefined);
}

/** For files that were opened as a new workspace: makes them the next version of the `earlier` work instead. */
export async function followOn(store: Store, earlier: Work): Promise<void> {
  const [later, files] = [workOf(store), store.workspace.contents.value];
  if (store.workspace.edited) playground().continueInCopy();
  loadWork(store, earlier);
  try {
    await openAsNextVersion(store, { files, whole: true, leftOut: { files: {}, schemas: [] } });
  } catch (error) {
    loadWork(store, later);
    store.notices.fail(`${messageOf(error)}.`);
  }
}

function filesOf({ files, whole, scenario, leftOut, root: ownRoot }: Intake, root: string): Files {
  if (scenario) throw new Error("A scenario has steps of its own, so it cannot be a next version");
  // A folder that holds only the root's files, or loose files, belong where the root is.
  const isOfRoot = !whole || (ownRoot === undefined && !pathsOfRoot(files.keys(), root).some(isConfiguration));
  const placed = (path: string) => (isOfRoot ? pathInRoot(root, path) : path);
  const all = new Map([...files].map(([path, content]) => [placed(path), content]));
  const lacking = Object.entries(leftOut.files).map(([path, reason]) => [placed(path), reason]);
  if (lacking.length)
    all.set(LEFT_OUT_FILE, printLeftOut({ ...leftOut, files: Object.fromEntries(lacking) }, undefined));
  return all;
}

async function applyOldVersion({ planner, runner, console }: Store): Promise<void> {
  const flags = planner.flags.value;
  const args = ["apply", ...variableFlags(flags)];
  await runner.idle();
  await planner.settled();
  const tried = await runner.preview(args);
  const problem = firstError(tried.diagnostics) ?? tried.incomplete?.[0];
  if (problem) throw new Error(`The old version must have a whole plan that applies, but it has: ${problem.summary}`);
  // An option such as `-target` would narrow the next plan too.
  planner.flags.value = [...flags.filter(isChdir), ...variableFlags(flags)];
  if (!(await console.run(args)).ok) throw new Error("The old version could not be applied");
}
