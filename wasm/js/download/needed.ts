// Takes from a repository only what one module needs: its configuration, the local modules that it calls, and the
// files that their text can lead to.
import { fileKind } from "../file-kind.js";
import type { Session } from "../session-types.js";
import type { Content } from "../types.js";
import { parentOf, prefixOf } from "./paths.js";

/** The files beside a root module that commands read, or that a visitor wants, though nothing names them. */
const BESIDE_A_ROOT =
  /^(\.terraform\.lock\.hcl|readme\.md|terraform\.tfstate|\.planpad\/[^/]+|tests\/.+\.tf\w*(\.hcl|\.json)?)$/i;
/** What is passed over in a folder that is only known to hold something that is read. */
const UNLIKELY = /(^|\/)(\.[^/]+|node_modules|examples?|tests?|docs?)(\/|$)|(^|\/)(LICENSE|NOTICE|[A-Z_-]+\.md)$/;

/** Where the files come from, and which module is wanted. */
export interface Wish {
  ask: Session["ask"];
  /** Every file of the repository. */
  paths: Iterable<string>;
  /** The module's folder, which is `.` for the top. */
  folder: string;
  /** False for a module that is called from another repository. Its plain relative paths do not lead into this one. */
  isRoot: boolean;
  read(paths: string[]): Promise<Record<string, Content>>;
}

/** No file is read twice. */
export async function neededFiles({ ask, paths, folder, isRoot, read }: Wish): Promise<Record<string, Content>> {
  const index = new Index([...paths]);
  const taken = new Map<string, Content>();
  const take = async (wanted: string[]) => {
    const fresh = [...new Set(wanted)].filter((path) => !taken.has(path));
    for (const [path, content] of Object.entries(await read(fresh))) taken.set(path, content);
  };
  const data = isRoot ? index.owned(folder).filter((path) => isForRoot(path, folder)) : [];
  let texts = data.filter((path) => ["variables", "test"].includes(fileKind(path) ?? ""));
  const visited = new Set<string>();
  for (let folders = [folder]; folders.length; texts = []) {
    for (const each of folders) visited.add(each);
    texts.push(...folders.flatMap((each) => index.configuration(each)));
    await take(texts);
    const sources = texts.flatMap((path): [string, string][] => {
      const content = taken.get(path);
      return typeof content === "string" ? [[path, content]] : [];
    });
    const reach = await ask(["roots.reach", [isRoot ? folder : null, sources]]);
    data.push(...reach.data.flatMap((path) => index.dataAt(path, isRoot)));
    folders = reach.modules.filter((each) => !visited.has(each));
  }
  await take(data);
  return Object.fromEntries(taken);
}

function isForRoot(path: string, root: string): boolean {
  const kind = fileKind(path);
  return (
    kind === "variables" || kind === "test" || kind === "mock" || BESIDE_A_ROOT.test(path.slice(prefixOf(root).length))
  );
}

/** A repository's paths, with the folders that hold a module. */
class Index {
  readonly #paths: Set<string>;
  readonly #modules = new Map<string, string[]>();
  readonly #folders = new Set(["."]);

  constructor(paths: string[]) {
    this.#paths = new Set(paths);
    for (const path of paths) {
      const folder = parentOf(path);
      if (fileKind(path) === "configuration") this.#modules.set(folder, [...this.configuration(folder), path]);
      for (let above = folder; !this.#folders.has(above); above = parentOf(above)) this.#folders.add(above);
    }
  }

  configuration(folder: string): string[] {
    return this.#modules.get(folder) ?? [];
  }

  /** The files at any depth in `folder`, without those of other modules below it. */
  owned(folder: string): string[] {
    if (!this.#folders.has(folder)) return [];
    const isOwn = (path: string): boolean => {
      const above = parentOf(path);
      return above === folder || (!this.#modules.has(above) && isOwn(above));
    };
    return [...this.#paths].filter((path) => path.startsWith(prefixOf(folder)) && isOwn(path));
  }

  /** What may be read where a module's text leads to `path`. */
  dataAt(path: string, isRoot: boolean): string[] {
    if (this.#paths.has(path)) return [path];
    const inside = this.owned(path);
    // A folder of data, such as a site or a function's code, is often used as a whole.
    if (!this.#modules.has(path) && path !== ".") return inside;
    const isLikely = (each: string) => !UNLIKELY.test(each.slice(prefixOf(path).length));
    return inside.filter((each) => isLikely(each) && (isRoot || !fileKind(each)));
  }
}
