// Brings picked or dropped files into the workspace.
import { checkRoom, type Picked, readPicked } from "../files/intake.js";
import { folderOf, isConfiguration, isWithin } from "../files/paths.js";
import { count, messageOf } from "../words.js";
import type { Store } from "./index.js";
import { firstToShow, type WorkspaceFile } from "./workspace.js";

const NAMES_SHOWN = 3;

/** A folder or a zip on its own replaces the workspace. Loose files join it, unless it is the untouched example. */
export async function openFiles({ workspace, notices, layout }: Store, picking: Promise<Picked[]>): Promise<void> {
  try {
    const picked = await picking;
    if (!picked.length) throw new Error("there are no files in it");
    const { files, whole, skipped } = await readPicked(picked);
    const paths = [...files.keys()];
    const left = skipped.length ? ` Left out: ${listed(skipped)}.` : "";
    if (!paths.length) {
      notices.fail(`There was nothing to open.${left}`);
      return;
    }

    const replaces = whole || (workspace.untouched && paths.some(isConfiguration));
    // A path cannot be both a file and a folder.
    const inTheWay = (old: string) => paths.some((path) => isWithin(path, old) || isWithin(old, path));
    const removed = new Set(workspace.paths.value.filter((old) => replaces || inTheWay(old)));
    const kept = [...workspace.contents.value].filter(([path]) => !removed.has(path));
    checkRoom([...kept.map(([, content]) => content), ...[...files.values()].map((file) => file.content)]);

    const changes = new Map<string, WorkspaceFile | undefined>([...removed].map((path) => [path, undefined]));
    for (const [path, file] of files) changes.set(path, file);
    const replaced = removed.size ? `, replacing ${count(removed.size, "file")}` : "";
    workspace.changeWithUndo(changes, `Opened ${count(paths.length, "file")}${replaced}.${left}`);
    workspace.active.value = firstToShow(paths);
    if (paths.some((path) => folderOf(path))) layout.treeOpen.value = true;
  } catch (error) {
    notices.fail(`Nothing was opened: ${messageOf(error)}.`);
  }
}

function listed(items: string[]): string {
  const more = items.length - NAMES_SHOWN;
  return items.slice(0, NAMES_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
