// Reads picked files, folders and zips, within the limits.
//
// Invariant: sizes are checked before anything is read, and a refusal leaves the workspace as it was.

import { contentOf } from "../../wasm/js/content.js";
import { fileKind, isJson } from "../../wasm/js/file-kind.js";
import {
  looksLikeSchema,
  MAX_WORKSPACE_BYTES,
  MAX_WORKSPACE_FILES,
  SCHEMA_HEAD_BYTES,
  type Scenario,
} from "../../wasm/js/scenario/scenario.js";
import type { Content } from "../../wasm/js/types.js";
import { messageOf } from "../words.js";
import type { Files } from "./contents.js";
import type { LeftOut } from "./left-out.js";
import { folderOf, isBookkeeping, isConfiguration, pathProblem } from "./paths.js";

/** The files of one folder or zip that are looked at. Clutter does not count as files, but listing it takes time too. */
export const MAX_LISTED = 100_000;
const TOO_MANY_FILES = `a workspace holds at most ${MAX_WORKSPACE_FILES.toLocaleString("en")} files`;
const SIZE_LIMIT = `a workspace holds at most ${MAX_WORKSPACE_BYTES >> 20} MB`;
/** Left free, for what is typed and for what an apply writes. */
const SPARE_BYTES = 8 << 20;

/** Each keystroke hands the whole workspace to the engine, so past this size only a part of a project is opened. */
const LARGE = { files: 1000, bytes: 16 << 20 };

/** The parts of an exported zip. */
const EXPORT = { scenario: "planpad.scenario", report: "report.md", script: "replay.sh", files: "files/" };

/** A file from a file input or a drop. */
export interface Picked {
  /** With the name of the picked folder first, if there is one. */
  path: string;
  blob: Blob;
}

/** A file that has not been read yet. `read` gives at most `size` bytes. */
export interface Unread {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
  readStart(length: number): Promise<Uint8Array>;
}

/** What was read from the picked files, and what had to be left out. */
export interface Intake {
  files: Files;
  /** One folder, zip or scenario: a whole project rather than additions to one. */
  whole: boolean;
  /** What Planpad exported, with its steps and settings. */
  scenario?: Scenario;
  /** The root module to plan, if that has been chosen already. */
  root?: string | undefined;
  /** The file to show. */
  file?: string;
  /** Why an export gave only its files. */
  stepsProblem?: string;
  leftOut: LeftOut;
}

/** Version control, provider binaries and files that macOS adds. `.terraform/modules` is wanted: it holds remote modules. */
export function isClutter(path: string): boolean {
  return /(^|\/)(\.git|\.terraform\/(providers|plugins)|__MACOSX|\.DS_Store)(\/|$)/.test(path);
}

/** Takes a part of a large project, or gives undefined to have all of it read. */
export type Narrow = (all: Unread[]) => Promise<Intake | undefined>;

/** `held` are the files that loose ones would join. Throws what the user should read. */
export async function readPicked(picked: Picked[], held: Files = new Map(), narrow?: Narrow): Promise<Intake> {
  // A zip beside other files is data, such as a function's code.
  const alone = picked.length === 1 ? picked.find(({ path }) => !folderOf(path)) : undefined;
  if (alone?.path.endsWith(".scenario") && alone.blob.size <= MAX_WORKSPACE_BYTES) {
    const scenario = await (await import("./exported.js")).readScenario(unread(alone));
    return { files: new Map(), whole: true, scenario, leftOut: { files: {}, schemas: [] } };
  }
  const zip = alone && /\.zip$/i.test(alone.path) ? alone : undefined;
  const listed = zip ? await (await import("./zip.js")).listZip(zip.blob) : picked.map(unread);

  const wanted = listed.filter(({ path }) => !isClutter(path));
  const wrapper = wrappingFolder(wanted.map(({ path }) => path).filter((path) => !pathProblem(path)));
  const inner = wanted.map((file) => (pathProblem(file.path) ? file : withoutFolder(file, wrapper)));
  const whole = Boolean(zip || wrapper);
  if (whole && isExport(inner)) return readExport(inner);
  const isLarge = inner.length > LARGE.files || inner.reduce((sum, { size }) => sum + size, 0) > LARGE.bytes;
  const part = whole && isLarge ? await narrow?.(inner) : undefined;
  return part ?? { ...(await readFiles(inner, whole ? new Map() : held)), whole };
}

async function readFiles(all: Unread[], held: Files): Promise<Pick<Intake, "files" | "leftOut">> {
  const leftOut = new Map<string, string>();
  const usable = new Map<string, Unread>();
  for (const file of all) {
    if (pathProblem(file.path)) leftOut.set(file.path, "Its path is not one that a workspace can hold.");
    else if (usable.has(file.path)) leftOut.set(file.path, "Two files have this path.");
    else usable.set(file.path, file);
  }
  // Of two files with the same path, either could be the wrong one, so neither is used.
  for (const path of leftOut.keys()) usable.delete(path);

  const staying = [...held].filter(([path]) => !usable.has(path));
  if (staying.length + usable.size > MAX_WORKSPACE_FILES) throw new Error(TOO_MANY_FILES);
  let room = MAX_WORKSPACE_BYTES - SPARE_BYTES - staying.reduce((sum, [, content]) => sum + sizeOf(content), 0);
  for (const { path, size } of [...usable.values()].sort(byNeed)) {
    if (size <= room) room -= size;
    else leftOut.set(path, `It has ${Math.ceil(size / 2 ** 20)} MB, and ${SIZE_LIMIT}.`);
  }

  const files = new Map<string, Content>();
  for (const { path, read } of usable.values()) if (!leftOut.has(path)) files.set(path, contentOf(await read()));
  const schemas: string[] = [];
  for (const { path, readStart } of all.filter(({ path }) => leftOut.has(path) && isJson(path))) {
    if (looksLikeSchema(path, await readStart(SCHEMA_HEAD_BYTES))) schemas.push(path);
  }
  return { files, leftOut: { files: Object.fromEntries(leftOut), schemas } };
}

/** What every plan reads comes first, and then the smallest, so that few files are left out. */
function byNeed(a: Unread, b: Unread): number {
  const isNeeded = ({ path }: Unread) => isConfiguration(path) || isBookkeeping(path) || fileKind(path) === "variables";
  return Number(isNeeded(b)) - Number(isNeeded(a)) || a.size - b.size;
}

/** A project may have files of the same names, but then it has configuration beside them. */
function isExport(all: Unread[]): boolean {
  const top = all.map(({ path }) => path).filter((path) => !folderOf(path));
  const hasReplay = top.includes(EXPORT.script) && top.includes(EXPORT.report);
  return (hasReplay || top.includes(EXPORT.scenario)) && !top.some(isConfiguration);
}

async function readExport(all: Unread[]): Promise<Intake> {
  const { readReportLink, readScenario, withFinalFiles } = await import("./exported.js");
  const final = all
    .filter(({ path }) => path.startsWith(EXPORT.files))
    .map((file) => withoutFolder(file, EXPORT.files));
  const intake = { ...(await readFiles(final, new Map())), whole: true };
  const part = (name: string) => all.find(({ path, size }) => path === name && size <= MAX_WORKSPACE_BYTES);
  const [notation, report] = [part(EXPORT.scenario), part(EXPORT.report)];
  try {
    const scenario = notation ? await readScenario(notation) : report && (await readReportLink(report));
    if (!scenario) return { ...intake, stepsProblem: "it holds neither a scenario nor a link" };
    return { ...intake, scenario: withFinalFiles(scenario, intake.files) };
  } catch (error) {
    return { ...intake, stepsProblem: messageOf(error).replace(/\.$/, "") };
  }
}

function sizeOf(content: Content): number {
  return (typeof content === "string" ? new TextEncoder().encode(content) : content).length;
}

function withoutFolder(file: Unread, folder: string): Unread {
  return { ...file, path: file.path.slice(folder.length) };
}

function unread({ path, blob }: Picked): Unread {
  const readStart = async (length: number) => new Uint8Array(await blob.slice(0, length).arrayBuffer());
  return { path, size: blob.size, read: () => readStart(blob.size), readStart };
}

/** The folders that hold every path, with a final `/`. Without them, the root module is at the top. */
function wrappingFolder(paths: string[]): string {
  let folder = folderOf(paths[0] ?? "");
  while (folder && !paths.every((path) => path.startsWith(`${folder}/`))) folder = folderOf(folder);
  return folder && `${folder}/`;
}
