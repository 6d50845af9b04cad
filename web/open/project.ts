// Chooses what to open of a project that is too large, or too far away, to take whole. Loaded on demand.
//
// Invariant: every file that is not taken is recorded as left out, so that the engine never takes it for missing.
import { neededFiles } from "../../wasm/js/download/needed.js";
import { fileKind } from "../../wasm/js/file-kind.js";
import type { Root } from "../../wasm/js/generated/types.js";
import { wellFormed } from "../../wasm/js/scenario/ask.js";
import { LEFT_OUT_FILE } from "../../wasm/js/scenario/scenario.js";
import type { Session } from "../../wasm/js/session-types.js";
import type { Content } from "../../wasm/js/types.js";
import type { Files } from "../files/contents.js";
import type { Intake } from "../files/intake.js";
import { printLeftOut } from "../files/left-out.js";
import { folderOf, foldersAround, isConfiguration, isMarkdown, isWithin, nameOf } from "../files/paths.js";
import { pathInRoot } from "../store/flags.js";
import { ORIGIN_FILE, type Origin, printOrigin } from "./origin.js";

type Ask = Session["ask"];

/** The files of a project, none of which has been read yet. */
export interface Source extends Omit<Origin, "roots"> {
  /** In bytes, by path. */
  sizes: ReadonlyMap<string, number>;
  read(paths: string[]): Promise<Record<string, Content>>;
  /** With more configuration files than this, roots are told by their paths alone, and only one is taken. */
  readsAtMost: number;
  /** What one root's data may come to. The smallest files are taken first. */
  room: { files: number; bytes: number };
}

/** With more left-out files than this, a folder of which nothing was taken is recorded as a whole. */
const LISTED_BY_NAME = 500;

/** The folders and zips that were opened in part. A browser lets go of them when the page closes. */
export const heldSources = new Map<string, Source>();

/** Takes the likeliest root within `folder`, which is empty for the top. With `wantsAll`, a small project gives every root. */
export async function takeProject(ask: Ask, source: Source, folder: string, wantsAll: boolean): Promise<Intake> {
  const reader = new Reader(source);
  const paths = [...source.sizes.keys()];
  const isInside = (path: string) => !folder || isWithin(path, folder);
  const configuration = paths.filter(isConfiguration);
  const isSmall = configuration.length <= source.readsAtMost;
  const texts = isSmall ? await reader.read(configuration) : {};
  const roots = await findRoots(
    ask,
    paths.map((path) => [path, texts[path]]),
  );
  // Whoever names a folder of configuration wants that one, even if it is a module that others call.
  const named = folder && configuration.some((path) => folderOf(path) === folder) ? folder : undefined;
  const root = named ?? roots.find((each) => isInside(each.folder))?.folder;

  const others = wantsAll && isSmall && root !== undefined ? roots.map((each) => each.folder) : [];
  const wanted = new Set(root === undefined ? [] : [root, ...others]);
  const needed: string[] = [];
  for (const each of wanted) needed.push(...(await pathsFor(ask, reader, each, roots)));
  // A folder of prose and scenarios is a course.
  const isCourse = paths.some((path) => isInside(path) && path.endsWith(".scenario"));
  if (root === undefined && !isCourse)
    throw new Error(`There is no configuration in ${folder ? `\`${folder}\`` : "it"}.`);
  const isProse = (path: string) => (isMarkdown(path) || path.endsWith(".scenario")) && isInside(path);
  const isReadme = (path: string) => /^readme\.md$/i.test(nameOf(path)) && ["", folder].includes(folderOf(path));
  const files = await reader.take([
    ...needed,
    ...paths.filter((path) => (isCourse && isProse(path)) || isReadme(path)),
  ]);

  for (const [path, content] of recordsOf(source, files)) files.set(path, content);
  if (files.has(LEFT_OUT_FILE)) {
    files.set(
      ORIGIN_FILE,
      printOrigin({ name: source.name, ref: source.ref, roots: roots.map((each) => each.folder) }),
    );
  }
  return { files, whole: true, root, leftOut: { files: {}, schemas: [] } };
}

/** The files to add to `held` for one more root, with the new record of what is left out. */
export async function takeRoot(ask: Ask, source: Source, root: string, held: Files): Promise<Files> {
  const reader = new Reader(source, held);
  const paths = [...source.sizes.keys()];
  const roots = await findRoots(
    ask,
    paths.map((path) => [path, undefined]),
  );
  const taken = await reader.take(await pathsFor(ask, reader, root, roots));
  const added = [...taken].filter(([path]) => !held.has(path));
  return new Map([...added, ...recordsOf(source, new Map([...held, ...added]), true)]);
}

/** The root modules among these files, the likeliest first. A file's content may be unknown. */
export function findRoots(ask: Ask, files: Iterable<[path: string, content: Content | undefined]>): Promise<Root[]> {
  const told = [...files].filter(([path]) => ["configuration", "variables"].includes(fileKind(path) ?? ""));
  const textOf = (path: string, content: Content | undefined) =>
    isConfiguration(path) && typeof content === "string" ? wellFormed(content) : null;
  return ask(["roots.find", told.map(([path, content]) => [path, textOf(path, content)])]);
}

/** It reads only what leads to further files. */
async function pathsFor(ask: Ask, reader: Reader, root: string, roots: Root[]): Promise<string[]> {
  const read = async (paths: string[]) => ({
    ...Object.fromEntries(paths.map((path) => [path, ""])),
    ...(await reader.read(paths.filter(isRead))),
  });
  const needed = await neededFiles({ ask, paths: reader.source.sizes.keys(), folder: root, isRoot: true, read });
  const varFiles = roots.find(({ folder }) => folder === root)?.varFiles ?? [];
  return [...Object.keys(needed), ...varFiles.map((path) => pathInRoot(root, path))];
}

/** Whether every plan of its root reads it, so that there is no point in leaving it out. */
function isRead(path: string): boolean {
  return ["configuration", "variables", "test"].includes(fileKind(path) ?? "");
}

/** Reads each file once. */
class Reader {
  readonly #known: Map<string, Content>;

  constructor(
    readonly source: Source,
    held: Files = new Map(),
  ) {
    this.#known = new Map(held);
  }

  async read(paths: string[]): Promise<Record<string, Content>> {
    const fresh = await this.source.read(paths.filter((path) => !this.#known.has(path)));
    for (const [path, content] of Object.entries(fresh)) this.#known.set(path, content);
    return Object.fromEntries(paths.map((path) => [path, this.#known.get(path) ?? ""]));
  }

  /** Those of `paths` that there is room for. */
  async take(paths: string[]): Promise<Map<string, Content>> {
    const { sizes, room } = this.source;
    const sizeOf = (path: string) => sizes.get(path) ?? 0;
    const all = [...new Set(paths)].filter((path) => sizes.has(path));
    const data = all.filter((path) => !isRead(path)).sort((a, b) => sizeOf(a) - sizeOf(b));
    let bytes = 0;
    const fitting = data.slice(0, room.files).filter((path) => (bytes += sizeOf(path)) <= room.bytes);
    return new Map(Object.entries(await this.read([...all.filter(isRead), ...fitting])));
  }
}

/** The record of what `taken` lacks. With `always`, also if that is nothing, to replace an earlier record. */
function recordsOf({ sizes }: Source, taken: Files, always = false): [string, Content][] {
  const lacking = [...sizes.keys()].filter((path) => !taken.has(path));
  const entered = new Set([...taken.keys()].flatMap(foldersAround));
  const entryOf = (path: string) => {
    const folder = lacking.length > LISTED_BY_NAME && foldersAround(path).find((folder) => !entered.has(folder));
    return folder ? `${folder}/` : path;
  };
  const files = Object.fromEntries(lacking.map((path) => [entryOf(path), "It was not opened with this root module."]));
  return lacking.length || always ? [[LEFT_OUT_FILE, printLeftOut({ files, schemas: [] }, undefined)]] : [];
}
