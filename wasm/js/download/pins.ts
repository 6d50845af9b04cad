// `.planpad/modules.json`, in which `init` records the version and the hash of each package that it downloaded.
// With it, a link can leave a module's files out, and its receiver gets the very same ones.
//
// Invariant: pins may come from a stranger's link, so every name and path in them is checked before it is used.
import type { Scenario } from "../scenario/scenario.js";
import type { Content } from "../types.js";
import { isPlainPath, isRepositoryName } from "./paths.js";

/** These three are paths from a root module. */
export const PINS_FILE = ".planpad/modules.json";
export const MODULES_FOLDER = ".terraform/modules";
export const MANIFEST_FILE = `${MODULES_FOLDER}/modules.json`;
const VERSION = 1;

/** The files that were taken from one version of one repository. */
export interface Pin {
  /** `OWNER/NAME` on GitHub. */
  repository: string;
  /** An exact version, or a commit. */
  ref: string;
  /** What a Git address asked for: a tag, a branch, or `HEAD`. Absent for a registry's module, whose version is `ref`. */
  asked?: string;
  /** The name of its folder in `.terraform/modules`. */
  folder: string;
  /** The keys of the calls that use it, as in `modules.json`. */
  calls: string[];
  /** The folders of the repository that those calls name. */
  entries: string[];
  files: string[];
  /** See `hashOfFiles`. */
  hash: string;
}

/** Null if the text is damaged, or of a later version. */
export function readPins(content: Content): Pin[] | null {
  try {
    const text = typeof content === "string" ? content : new TextDecoder().decode(content);
    const { version, packages } = JSON.parse(text.replace(/^\uFEFF/, ""));
    return version === VERSION && packages.every(isPin) ? packages : null;
  } catch {
    return null;
  }
}

/** The text of the pins file. */
export function printPins(packages: Pin[]): string {
  return `${JSON.stringify({ version: VERSION, packages }, null, 2)}\n`;
}

/** Whether a workspace path is that of some root module's pins. */
export function isPinsFile(path: string): boolean {
  return path === PINS_FILE || path.endsWith(`/${PINS_FILE}`);
}

/** The workspace path of the folder that holds a pin's files. */
export function folderOf(pinsPath: string, { folder }: Pick<Pin, "folder">): string {
  return `${pinsPath.slice(0, -PINS_FILE.length)}${MODULES_FOLDER}/${folder}`;
}

/** The workspace paths of the folders that one pins file covers. */
export function pinnedFolders(pinsPath: string, content: Content): string[] {
  return (readPins(content) ?? []).map((pin) => folderOf(pinsPath, pin));
}

/** The workspace paths that the pins among `files` cover, whether or not those files are there. */
export function pinnedFiles(files: Record<string, Content>): Set<string> {
  return coveredBy(Object.entries(files));
}

/** Without the steps that write or remove a file which one of its pins covers. The receiver downloads those. */
export function withoutPinned(scenario: Scenario): Scenario {
  const pinned = pinnedIn(scenario);
  return { ...scenario, steps: scenario.steps.filter((step) => !("path" in step && pinned.has(step.path))) };
}

/** The paths that the pins of a scenario cover, at any of its steps. */
export function pinnedIn({ steps }: Scenario): Set<string> {
  return coveredBy(steps.flatMap((step) => (step.kind === "write" ? [[step.path, step.content]] : [])));
}

function coveredBy(files: [path: string, content: Content][]): Set<string> {
  const covered = new Set<string>();
  for (const [path, content] of files.filter(([path]) => isPinsFile(path))) {
    for (const pin of readPins(content) ?? []) {
      for (const file of pin.files) covered.add(`${folderOf(path, pin)}/${file}`);
    }
  }
  return covered;
}

function isPin({ repository, ref, asked, folder, calls, entries, files, hash }: Record<string, unknown>): boolean {
  const isText = (value: unknown) => typeof value === "string";
  const isListOf = (list: unknown, fits: (item: unknown) => boolean) => Array.isArray(list) && list.every(fits);
  const hasNames = isRepositoryName(repository) && isPlainPath(ref) && isPlainPath(folder) && !folder.includes("/");
  const hasLists = isListOf(calls, isText) && isListOf(entries, isText) && isListOf(files, isPlainPath);
  return hasNames && hasLists && isText(hash) && isText(asked ?? "");
}
