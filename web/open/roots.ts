// Keeps a store's list of root modules up to date, and moves the plan from one to another. Loaded on demand.
import { batch, computed, effect, untracked } from "@preact/signals";
import { fileKind } from "../../wasm/js/file-kind.js";
import { folderOf, isConfiguration, isDownloaded } from "../files/paths.js";
import { afterPause } from "../pause.js";
import { CHDIR, type Flags, GENERATE, rootOf, VAR_FILE, variableFlags, without } from "../store/flags.js";
import type { Store } from "../store/index.js";
import { firstToShow } from "../store/workspace.js";
import { ORIGIN_FILE, readOrigin } from "./origin.js";
import { findRoots, type Source, takeRoot } from "./project.js";

/** The question waits for a pause, so that it never stands between a keystroke and its plan. */
const PAUSE_MS = 150;

/** The variables that were last chosen for each root, while the page is open. */
const chosenVariables = new WeakMap<Store, Map<string, Flags>>();

/** Looks again when a file comes or goes, or the plan gains a module's resources, as it does with a new call. */
export function followRoots({ workspace, planner, engine, roots }: Store): void {
  const ownPaths = computed(() => workspace.paths.value.filter((path) => !isDownloaded(path)));
  const resources = computed(() => planner.planned.value?.resources.length);
  const origin = computed(() => workspace.contents.value.get(ORIGIN_FILE));
  effect(() => {
    const paths = ownPaths.value;
    const offered = readOrigin(origin.value)?.roots ?? [];
    const hasChoice = paths.some((path) => (isConfiguration(path) ? folderOf(path) : fileKind(path) === "variables"));
    if (!hasChoice) return void untracked(() => roots.value.length && (roots.value = []));
    void resources.value;
    return afterPause(PAUSE_MS, async (isWanted) => {
      const contents = workspace.contents.peek();
      const found = await findRoots(
        engine.asker.ask,
        paths.map((path) => [path, contents.get(path)]),
      ).catch(() => []);
      const unopened = offered.filter((folder) => !found.some((root) => root.folder === folder));
      if (isWanted()) roots.value = [...found, ...unopened.map((folder) => ({ folder, varFiles: [] }))];
    });
  });
}

/** The files that `-var-file` could name in the root that is being planned. */
export function varFilesOf({ roots, planner }: Store): string[] {
  return roots.value.find(({ folder }) => folder === rootOf(planner.flags.value))?.varFiles ?? [];
}

/** The paths of the files directly in a root's folder. */
export function pathsOfRoot(paths: Iterable<string>, root: string): string[] {
  return [...paths].filter((path) => (folderOf(path) || ".") === root);
}

/** Plans another root, and shows its code. Options that name things in the old root are turned off. */
export function enterRoot(store: Store, root: string): void {
  const { planner, workspace } = store;
  const flags = planner.flags.value;
  const chosen = chosenVariables.get(store) ?? new Map<string, Flags>();
  chosenVariables.set(store, chosen.set(rootOf(flags), variableFlags(flags)));
  const staying = without(flags, CHDIR, VAR_FILE, GENERATE, "-var", "-target", "-exclude", "-replace", "-invoke");
  batch(() => {
    planner.flags.value = [...(root === "." ? [] : [`${CHDIR}=${root}`]), ...(chosen.get(root) ?? []), ...staying];
    store.console.module.value = "";
    workspace.active.value = firstToShow(pathsOfRoot(workspace.paths.value, root)) ?? workspace.active.value;
  });
}

/** Adds what a root needs from the project that was opened in part, and enters it. */
export async function addRoot(store: Store, source: Source, root: string): Promise<void> {
  const { workspace, engine } = store;
  const added = await takeRoot(engine.asker.ask, source, root, workspace.contents.value);
  if (readOrigin(workspace.contents.value.get(ORIGIN_FILE))?.name !== source.name) {
    throw new Error("Other work was opened meanwhile.");
  }
  const isCurrent = root === rootOf(store.planner.flags.value);
  // The record of what is left out always comes, so one file is none.
  if (isCurrent && added.size <= 1)
    store.notices.fail("The code does not spell out that path. Add the file with Open files.");
  batch(() => {
    workspace.change(new Map([...added].map(([path, content]) => [path, { content }])));
    if (!isCurrent) enterRoot(store, root);
  });
}
