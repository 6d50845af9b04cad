// Reads what an example's `src` and `modules` attributes name. `<plan-pad>` and `planpad check` both read so.
//
// Invariant: a list of files leads to nothing outside its own folder.
import { contentOf } from "./content.js";
import { fileKind, isBookkeeping } from "./file-kind.js";
import { NotationError, parseScenario } from "./scenario/parse.js";
import { asWritten } from "./scenario/play.js";
import type { Scenario, Step } from "./scenario/scenario.js";

/** The attributes, as written. */
export interface Sources {
  /** The address of a scenario, or of a folder if it ends with `/`. */
  src?: string;
  /** Pairs of `SOURCE=FOLDER` or `SOURCE@VERSION=FOLDER`, with white space between them. */
  modules?: string;
}

/** Gives the bytes at an address, or throws a sentence for the author. */
export type Read = (address: string) => Promise<Uint8Array>;

/** What comes before an example's own code blocks. */
export interface Base {
  scenario: Scenario;
  /** The paths that get a tab. */
  shown: string[];
}

/** A static host cannot list a folder, so the folder has this file, with a path on each line. */
export const FILE_LIST = "planpad-files.txt";
export const MAX_EXAMPLE_FILES = 1000;
export const MAX_EXAMPLE_BYTES = 16 << 20;

const MODULES = ".terraform/modules";

/** Throws a sentence for the author, with code between backticks. */
export async function readSources({ src, modules }: Sources, read: Read): Promise<Base> {
  let total = 0;
  const counted: Read = async (address) => {
    const bytes = await read(address);
    total += bytes.length;
    if (total > MAX_EXAMPLE_BYTES) throw new Error("The files of an example can have at most 16 MB in all.");
    return bytes;
  };
  const [base, installed] = await Promise.all([readSrc(src, counted), readModules(modules, counted)]);
  return { ...base, scenario: { ...base.scenario, steps: [...installed, ...base.scenario.steps] } };
}

/** The addresses of the folders that the attributes name, each with its final `/`. */
export function foldersOf({ src, modules }: Sources): string[] {
  return [...(src?.endsWith("/") ? [src] : []), ...mappingsOf(modules).map(({ folder }) => folder)];
}

async function readSrc(src: string | undefined, read: Read): Promise<Base> {
  if (!src) return { scenario: { steps: [] }, shown: [] };
  if (src.endsWith("/")) {
    const steps = await readFolder(src, "", read);
    const isShown = (path: string) => !path.includes("/") && fileKind(path) !== undefined && !isBookkeeping(path);
    return { scenario: { steps }, shown: steps.map(({ path }) => path).filter(isShown) };
  }
  try {
    const scenario = parseScenario(
      textOf(src, await read(src)),
      src.endsWith(".scenario") ? {} : { firstFile: "main.tf" },
    );
    const paths = [...asWritten(scenario).files.keys()];
    return { scenario, shown: paths.filter((path) => !path.startsWith(".") && !isBookkeeping(path)) };
  } catch (error) {
    throw error instanceof NotationError ? new Error(`\`${src}\`, line ${error.line}: ${error.reason}`) : error;
  }
}

/** Installs each folder as `init` would. The key `*` stands for every call of its source. */
async function readModules(modules: string | undefined, read: Read): Promise<Step[]> {
  const mappings = mappingsOf(modules).map((mapping) => ({
    ...mapping,
    into: `${MODULES}/${mapping.source.replace(/[^\w-]+/g, ".")}`,
  }));
  if (!mappings.length) return [];
  const folders = await Promise.all(mappings.map(({ folder, into }) => readFolder(folder, `${into}/`, read)));
  const records = mappings.map(({ source, version, into }) => ({
    Key: "*",
    Source: source,
    Version: version,
    Dir: into,
  }));
  const content = `${JSON.stringify({ Modules: records })}\n`;
  return [...folders.flat(), { kind: "write", path: `${MODULES}/modules.json`, content }];
}

function mappingsOf(modules = ""): { source: string; version: string | undefined; folder: string }[] {
  return (modules.match(/\S+/g) ?? []).map((pair) => {
    const [, source, version, folder] = /^(.+?)(?:@(\d[\w.+-]*))?=([^=]+)$/.exec(pair) ?? [];
    if (!source || !folder)
      throw new Error("Write `modules` as `SOURCE=FOLDER`, such as `acme/vpc/aws=/modules/vpc/`.");
    return { source, version, folder: folder.replace(/\/?$/, "/") };
  });
}

async function readFolder(folder: string, prefix: string, read: Read) {
  const list = folder + FILE_LIST;
  const bytes = await read(list).catch((error: Error) => {
    throw new Error(`${error.message} A folder needs this list of its files, which \`planpad render\` writes.`);
  });
  const paths = textOf(list, bytes).split(/\r?\n/).filter(Boolean);
  if (paths.length > MAX_EXAMPLE_FILES) throw new Error(`\`${list}\` lists over 1,000 files.`);
  if (paths.some((path) => path.split("/").some((name) => /^\.{0,2}$|[\\\p{Cc}]/u.test(name)))) {
    throw new Error(`\`${list}\` has a path that is not inside its folder.`);
  }
  const readOne = async (path: string) => {
    const content = contentOf(await read(folder + path.split("/").map(encodeURIComponent).join("/")));
    return { kind: "write" as const, path: prefix + path, content };
  };
  return Promise.all(paths.map(readOne));
}

function textOf(address: string, bytes: Uint8Array): string {
  const content = contentOf(bytes);
  if (typeof content !== "string") throw new Error(`\`${address}\` is not UTF-8 text. Save it as UTF-8.`);
  return content.replace(/^\uFEFF/, "");
}
