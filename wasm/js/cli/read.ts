// Makes a workspace of a real folder, which may hold far more than the engine takes.
//
// Invariant: what the configuration is made of is never left out. If any other file is, and the configuration reads
// files, there is advice that says so.
import fs from "node:fs";
import { posix, relative, resolve, sep } from "node:path";
import { diagnosticOf } from "../diagnostics.js";
import { CLOUD_FILE } from "../scenario/scenario.js";
import type { Content, Diagnostic } from "../types.js";
import { messageOf, Refusal } from "./command.js";

export interface Workspace {
  /** By path from the folder. That of a file beside the folder starts with `../`. */
  files: Record<string, Content>;
  /** The paths of the configuration, its variables, its tests and what the command line names. */
  essential: ReadonlySet<string>;
  /** Whether the configuration holds the name of this file, or of a folder above it. */
  mentions(path: string): boolean;
  advice: Diagnostic[];
}

/** The engine's limits. */
const MAX_FILES = 5000;
const MAX_BYTES = 16 << 20;
/** Keeps a run in a home folder quick. */
const MAX_ENTRIES = 20_000;

const CONFIGURATION = /\.(tf|tofu|(tf|tofu)test\.hcl|(tf|tofu|tftest|tofutest)\.json)$/;
const VARIABLES = /\.tfvars(\.json)?$/;
const MANIFEST = ".terraform/modules/modules.json";
const BOOKKEEPING = ["terraform.tfstate", ".terraform/environment", CLOUD_FILE, MANIFEST];
/** Version control, providers' programs, other root modules' downloads, and the command line's own record. */
const CLUTTER = /(^|\/)\.(git|hg|svn)$|^\.terraform\/(?!modules(\/|$))|\/\.terraform$|^\.planpad\/made\.json$/;
const LOCAL_SOURCE = /\bsource"?\s*[=:]\s*"(\.\.?(?:\/[^"$]*)?)"/g;
/** A path that may leave the folder, up to its first interpolation. */
const CLIMBING_PATH = /"(?:\$\{path\.(module|root|cwd)\}\/)?(\.\.(?:\/[^"$\n]*)?)(["$])/g;
const READS_FILES = /\b(template)?file\w*\s*\(|"(archive_file|local_\w*file|terraform_remote_state)"/;

/** `named` are paths from the command line. With `recursive`, every configuration file under them is essential. */
export function readWorkspace(root: string, named: readonly string[], recursive = false): Workspace {
  const reader = new Reader(root);
  reader.addEssentials(named);
  const others = reader.findOthers();
  if (recursive) {
    const isPlain = (path: string) => !/(^|\/)(\.[^./]|node_modules\/)/.test(path);
    const unseen = reader.leftOut.find(isPlain);
    if (unseen) throw new Refusal("Planpad limit reached", `\`${unseen}\` cannot be listed. Name a smaller folder.`);
    for (const { path } of others) if (isParsed(path) && isPlain(path)) reader.add(path);
  }
  const essential = new Set(reader.files.keys());

  const text = reader.texts.join("\n");
  const words = new Set(text.split(/[^\p{L}\p{N}_.@+-]+/u));
  const mentions = (path: string) => path.split("/").some((name) => name !== ".." && words.has(name));
  const rank = ({ path }: Found) =>
    (path.includes("node_modules/") ? 4 : 0) + (words.has(posix.basename(path)) ? 0 : mentions(path) ? 1 : 2);
  const readsFiles = READS_FILES.test(text);
  const ranked = others.map((found) => ({ ...found, rank: rank(found) }));
  for (const { path, size, rank } of ranked.sort((a, b) => a.rank - b.rank || a.size - b.size)) {
    if (rank < 4 || readsFiles) reader.addIfRoom(path, size);
  }
  const advice = readsFiles && reader.leftOut.length ? [leftOutAdvice(reader.leftOut)] : [];
  return { files: Object.fromEntries(reader.files), essential, mentions, advice };
}

/** The workspace's name for a path that was typed. */
export function workspacePath(root: string, path: string): string {
  return relative(root, resolve(root, path)).replaceAll(sep, "/") || ".";
}

export function contentOf(bytes: Uint8Array): Content {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return bytes;
  }
}

interface Found {
  path: string;
  size: number;
}

class Reader {
  readonly files = new Map<string, Content>();
  /** Those of the configuration and its variables. */
  readonly texts: string[] = [];
  readonly leftOut: string[] = [];
  readonly #root: string;
  readonly #modules = new Set<string>();
  /** Where other files are looked for. */
  readonly #places = new Set(["."]);
  #bytes = 0;

  constructor(root: string) {
    this.#root = root;
  }

  addEssentials(named: readonly string[]): void {
    const workspaces = this.#names("terraform.tfstate.d").map(
      (name) => `terraform.tfstate.d/${name}/terraform.tfstate`,
    );
    for (const path of [...BOOKKEEPING, ...workspaces]) if (this.#stat(path)?.isFile()) this.add(path);
    this.#addModule(".");
    for (const path of ["tests", ...named]) {
      const stat = this.#stat(path);
      if (stat?.isDirectory()) this.#addModule(path);
      // It need not be a plain file: a shell's `<(...)` gives a pipe.
      else if (stat && named.includes(path)) this.add(path);
    }
    const manifest = String(this.files.get(MANIFEST) ?? "");
    for (const [, folder = ""] of manifest.matchAll(/"Dir"\s*:\s*"([^"]+)"/g)) {
      this.#addModule(posix.normalize(folder.replaceAll("\\\\", "/")));
    }
  }

  add(path: string): void {
    if (this.files.has(path)) return;
    if ((this.#stat(path)?.size ?? 0) > MAX_BYTES) {
      throw new Refusal("Planpad limit reached", `\`${path}\` is over 16 MB, which is all that a workspace holds.`);
    }
    try {
      const bytes = fs.readFileSync(resolve(this.#root, path));
      this.#bytes += bytes.length;
      this.files.set(path, contentOf(bytes));
    } catch (error) {
      throw new Refusal("Failed to read file", `\`${path}\` could not be read: ${messageOf(error)}.`);
    }
  }

  addIfRoom(path: string, size: number): void {
    if (this.files.has(path)) return;
    // Part of a module would give a wrong plan, so a folder's configuration files go together.
    const group = CONFIGURATION.test(path) ? this.#parsedIn(posix.dirname(path)) : [{ path, size }];
    const bytes = group.reduce((sum, file) => sum + file.size, this.#bytes);
    try {
      if (this.files.size + group.length > MAX_FILES || bytes > MAX_BYTES) this.leftOut.push(path);
      else for (const file of group) this.add(file.path);
    } catch {
      for (const file of group) this.files.delete(file.path);
      this.leftOut.push(path);
    }
  }

  /** Nearest first, so that a search that is cut short has found the likelier files. */
  findOthers(): Found[] {
    const found: Found[] = [];
    const seen = new Set<string>();
    const queue = [...this.#places].map((path) => ({ path, above: [] as string[] }));
    const last: typeof queue = [];
    for (const entries of [queue, last]) {
      for (const { path, above } of entries) {
        const stat = seen.has(path) || CLUTTER.test(path) ? undefined : this.#stat(path);
        seen.add(path);
        if (stat?.isFile() && !this.files.has(path)) found.push({ path, size: stat.size });
        if (!stat?.isDirectory()) continue;
        // A link can lead back to a folder above it.
        const real = fs.realpathSync(resolve(this.#root, path));
        if (above.includes(real) || (real === this.#root && path !== ".")) continue;
        const names = this.#names(path);
        if (queue.length + last.length + names.length > MAX_ENTRIES) this.leftOut.push(`${path}/`);
        else {
          for (const name of names) {
            (name === "node_modules" ? last : entries).push({ path: posix.join(path, name), above: [...above, real] });
          }
        }
      }
    }
    return found;
  }

  #addModule(folder: string): void {
    if (this.#modules.has(folder) || this.#modules.size > MAX_FILES) return;
    this.#modules.add(folder);
    this.#places.add(folder);
    for (const { path } of this.#parsedIn(folder)) {
      this.add(path);
      const text = String(this.files.get(path));
      this.texts.push(text);
      // A test's paths start from the root module.
      const base = /test\.(hcl|json)$/.test(path) ? "." : folder;
      for (const [, source = ""] of text.matchAll(LOCAL_SOURCE)) this.#addModule(posix.join(base, source, "."));
      for (const [, anchor, start = "", end] of text.replace(LOCAL_SOURCE, "").matchAll(CLIMBING_PATH)) {
        const known = end === "$" ? start.replace(/\/[^/]*$/, "") : start;
        this.#places.add(posix.join(anchor === "module" ? base : ".", known, "."));
      }
    }
  }

  #parsedIn(folder: string): Found[] {
    return this.#names(folder).flatMap((name) => {
      const path = posix.join(folder, name);
      const stat = isParsed(path) ? this.#stat(path) : undefined;
      return stat?.isFile() ? [{ path, size: stat.size }] : [];
    });
  }

  #names(folder: string): string[] {
    try {
      return fs.readdirSync(resolve(this.#root, folder)).sort();
    } catch {
      if (this.#stat(folder)?.isDirectory()) this.leftOut.push(`${folder}/`);
      return [];
    }
  }

  /** Undefined also for a link that leads nowhere. */
  #stat(path: string): fs.Stats | undefined {
    try {
      return fs.statSync(resolve(this.#root, path));
    } catch {
      return undefined;
    }
  }
}

function isParsed(path: string): boolean {
  return CONFIGURATION.test(path) || VARIABLES.test(path);
}

function leftOutAdvice(paths: string[]): Diagnostic {
  const named = paths.slice(0, 3).map((path) => `\`${path}\``);
  const more = paths.length > named.length ? ` and ${paths.length - named.length} more` : "";
  return diagnosticOf(
    "advice",
    "Some files were left out",
    `Planpad takes at most 5,000 readable files and 16 MB, and goes on as if there were no ${named.join(", ")}${more}. If the configuration reads or lists any of them, the result is not OpenTofu's.`,
  );
}
