// Reads a public GitHub repository as a page can: first the list of its files, and then each file that is needed.
//
// Invariants: a file is given only if it has the size and the hash that the list states. No path leads out of the
// repository. A range of versions is never asked for, since jsDelivr would mix the files of several.
import { contentOf } from "../content.js";
import type { Content } from "../types.js";
import { type Client, DownloadError, firstOf, MAX_ANSWER_BYTES } from "./client.js";
import { gitBlobId, sha256 } from "./digest.js";
import { escaped, isPlainPath, isRepositoryName } from "./paths.js";

/** What one repository may give. `docs/limits.md` has these. */
export const MAX_FILES = 2000;
export const MAX_BYTES = 64 << 20;
const REQUESTS_AT_ONCE = 8;

const VERSION = /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/;
const COMMIT = /^[0-9a-f]{40}$/;

/** One tag or commit of a repository. */
export interface Repository {
  /** The tag, or the commit that a branch stood for. */
  ref: string;
  files: ReadonlyMap<string, Listed>;
  /** `what` names the download in reports of progress. */
  read(paths: string[], what?: string): Promise<Record<string, Content>>;
}

/** What a list says about one file. Each route has its own kind of hash. */
export interface Listed {
  size: number;
  sha256?: string;
  blobId?: string;
}

/** `ref` is a tag, a branch or a commit. Without it, the default branch is read. */
export async function openRepository(client: Client, name: string, ref = "HEAD"): Promise<Repository> {
  if (!isRepositoryName(name) || !isPlainPath(ref)) {
    throw new DownloadError("absent", `\`${name}\` at \`${ref}\` cannot be a repository on GitHub.`);
  }
  const fixed = isFixedRef(ref) ? ref : await commitOf(client, name, ref);
  const fromGitHub = spellings(fixed).map((tag) => () => listOnGitHub(client, name, tag));
  const files = await firstOf([() => listOnJsDelivr(client, name, fixed), ...fromGitHub]);
  return { ref: fixed, files, read: readerOf(client, name, fixed, files) };
}

/** Whether it is an exact version or a whole commit id, and so always names the same files. */
export function isFixedRef(ref: unknown): ref is string {
  return typeof ref === "string" && (VERSION.test(ref) || COMMIT.test(ref));
}

/** Reads files at a fixed ref. Without `listed`, it is for the caller to check them. */
export function readerOf(
  client: Client,
  name: string,
  ref: string,
  listed?: ReadonlyMap<string, Listed>,
): Repository["read"] {
  const taken = { files: 0, bytes: 0 };
  const take = (files: number, bytes: number) => {
    taken.files += files;
    taken.bytes += bytes;
    if (taken.files <= MAX_FILES && taken.bytes <= MAX_BYTES) return;
    const most = `${MAX_FILES.toLocaleString("en")} files and ${MAX_BYTES >> 20} MB`;
    throw new DownloadError("too-large", `Planpad takes at most ${most} from one repository.`);
  };
  return async (paths, what = name) => {
    take(
      paths.length,
      paths.reduce((sum, path) => sum + (listed?.get(path)?.size ?? 0), 0),
    );
    const contents = new Map<string, Content>();
    const report = () => client.network.onProgress?.({ what, done: contents.size, total: paths.length });
    if (paths.length) report();
    await eachAtOnce(paths, async (path) => {
      const bytes = await readFile(client, name, ref, path, listed?.get(path));
      if (!listed) take(0, bytes.length);
      contents.set(path, contentOf(bytes));
      report();
    });
    return Object.fromEntries(paths.map((path) => [path, contents.get(path) ?? ""]));
  };
}

async function readFile(client: Client, name: string, ref: string, path: string, listed: Listed | undefined) {
  if (listed && listed.size > MAX_ANSWER_BYTES) {
    throw new DownloadError("too-large", `\`${path}\` has more than ${MAX_ANSWER_BYTES >> 20} MB.`);
  }
  const route = (host: "files" | "raw", address: string) => async () => {
    const bytes = await client.bytes(host, address);
    if (listed) await check(bytes, listed, client.nameOf(host));
    return bytes;
  };
  const fromGitHub = spellings(ref).map((tag) => route("raw", `${name}/${escaped(tag)}/${escaped(path)}`));
  try {
    return await firstOf([route("files", `gh/${name}@${onJsDelivr(ref)}/${escaped(path)}`), ...fromGitHub]);
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    // The file is known to exist, so a host that lacks it has a fault, which may pass.
    const kind = error.kind === "absent" ? "damaged" : error.kind;
    throw new DownloadError(kind, `\`${path}\` could not be read. ${error.message}`);
  }
}

async function check(bytes: Uint8Array, { size, sha256: sum, blobId }: Listed, host: string): Promise<void> {
  if (bytes.length < size) throw new DownloadError("damaged", `The answer of ${host} was cut off.`);
  const isSame = sum === undefined ? (await gitBlobId(bytes)) === blobId : (await sha256(bytes)) === sum;
  if (!isSame) throw new DownloadError("damaged", `What ${host} sent does not have the hash that was listed for it.`);
}

/** After a failure no further item is started, and those under way are waited for. */
async function eachAtOnce<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
  const queue = items.toReversed();
  const failures: unknown[] = [];
  const worker = async () => {
    for (let item = queue.pop(); item !== undefined && !failures.length; item = queue.pop()) {
      await work(item).catch((error: unknown) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, worker));
  if (failures.length) throw failures[0];
}

async function commitOf(client: Client, name: string, ref: string): Promise<string> {
  const answer = (await client.json("github", `repos/${name}/commits/${escaped(ref)}`)) as { sha?: unknown } | null;
  if (typeof answer?.sha !== "string" || !COMMIT.test(answer.sha)) throw client.malformed("github");
  return answer.sha;
}

async function listOnJsDelivr(client: Client, name: string, ref: string): Promise<Map<string, Listed>> {
  const path = `v1/packages/gh/${name}@${onJsDelivr(ref)}?structure=flat`;
  const answer = (await client.json("listing", path)) as { files?: unknown } | null;
  if (!Array.isArray(answer?.files)) throw client.malformed("listing");
  const entries = answer.files.map((file): Entry => {
    return [String(file?.name).replace(/^\//, ""), { size: file?.size, sha256: String(file?.hash) }];
  });
  return checked(entries, client.nameOf("listing"));
}

async function listOnGitHub(client: Client, name: string, ref: string): Promise<Map<string, Listed>> {
  const path = `repos/${name}/git/trees/${escaped(ref)}?recursive=1`;
  const answer = (await client.json("github", path)) as { tree?: unknown; truncated?: unknown } | null;
  if (!Array.isArray(answer?.tree)) throw client.malformed("github");
  if (answer.truncated) throw new DownloadError("too-large", `\`${name}\` has more files than GitHub lists.`);
  // The others are folders, symbolic links and submodules.
  const plain = answer.tree.filter((entry) => entry?.type === "blob" && String(entry.mode).startsWith("100"));
  const entries = plain.map(({ path, size, sha }): Entry => [String(path), { size, blobId: String(sha) }]);
  return checked(entries, client.nameOf("github"));
}

type Entry = [path: string, listed: Listed];

/** Git cannot hold a path that climbs, so a list with one is not to be trusted. Other odd names are passed over. */
function checked(entries: Entry[], host: string): Map<string, Listed> {
  const isImpossible = ([path, { size }]: Entry) =>
    /^\/|(^|[/\\])\.\.([/\\]|$)/.test(path) || !Number.isSafeInteger(size) || size < 0;
  if (entries.some(isImpossible)) {
    throw new DownloadError("damaged", `${host} listed a file with a path or a size that no repository can have.`);
  }
  return new Map(entries.filter(([path]) => isPlainPath(path)));
}

/** jsDelivr drops the `v` of a tag. */
function onJsDelivr(ref: string): string {
  return escaped(ref.replace(/^v/, ""));
}

/** A registry's version does not say whether its tag starts with `v`. Most do. */
function spellings(ref: string): string[] {
  return VERSION.test(ref) && !ref.startsWith("v") ? [`v${ref}`, ref] : [ref];
}
