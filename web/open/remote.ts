// Gets the files that an address names. Loaded on demand.
import { Client, DownloadError, MAX_ANSWER_BYTES, type Network } from "../../wasm/js/download/client.js";
import { HOSTS, type Host, hostName } from "../../wasm/js/download/hosts.js";
import { isPlainPath } from "../../wasm/js/download/paths.js";
import { MAX_BYTES, openRepository, type Repository } from "../../wasm/js/download/repository.js";
import { fileKind } from "../../wasm/js/file-kind.js";
import type { Session } from "../../wasm/js/session-types.js";
import type { Content } from "../../wasm/js/types.js";
import { type Intake, isClutter, type Picked } from "../files/intake.js";
import { folderOf, isWithin, nameOf, pathProblem } from "../files/paths.js";
import { printedKind } from "../real-plan/recognise.js";
import type { Address, Place } from "./address.js";
import { type Source, takeProject } from "./project.js";
import { mirror } from "./transfer.js";

/** Every host that opening it may ask. Without an address, those of a repository. */
export function hostsFor(address: Address | undefined): string[] {
  const hosts: Host[] = address && "gist" in address ? ["github", "gist"] : ["github", "listing", "files", "raw"];
  return [...new Set(hosts.map((host) => hostName(host, mirror)))];
}

/** A project, or files to open as if they had been dropped. Throws what the user should read. */
export async function fetchAddress(
  ask: Session["ask"],
  address: Address,
  network: Network,
): Promise<Intake | Picked[]> {
  const client = new Client(network);
  if ("gist" in address) return gistFiles(client, address.gist);
  const [repository, { path }] = await firstPlace(client, address.repository, address.places);
  const source = sourceOf(address.repository, repository);
  const isFile = source.sizes.has(path);
  if (path && !isFile && ![...source.sizes.keys()].some((other) => isWithin(other, path))) {
    throw new Error(`\`${address.repository}\` has no file or folder \`${path}\`.`);
  }
  if (!isFile) return takeProject(ask, source, path, true);
  const content = (await source.read([path]))[path] ?? "";
  if (standsAlone(path, content)) return [picked(nameOf(path), content)];
  const project = await takeProject(ask, source, folderOf(path), true);
  return { ...project, files: new Map(project.files).set(path, content), file: path };
}

/** The repository at a tag or a commit, as `takeRoot` reads it. */
export async function sourceAt(name: string, ref: string, network: Network): Promise<Source> {
  return sourceOf(name, await openRepository(new Client(network), name, ref));
}

function sourceOf(name: string, { ref, files, read }: Repository): Source {
  const usable = [...files].filter(([path]) => !isClutter(path) && !pathProblem(path));
  const sizes = new Map(usable.map(([path, { size }]) => [path, size]));
  // Each file is a request of its own, so far less is taken than a workspace could hold.
  return { name, ref, sizes, read, readsAtMost: 120, room: { files: 500, bytes: MAX_ANSWER_BYTES } };
}

async function firstPlace(client: Client, name: string, places: Place[]): Promise<[Repository, Place]> {
  let absent: DownloadError | undefined;
  for (const place of places) {
    try {
      return [await openRepository(client, name, place.ref), place];
    } catch (error) {
      if (!(error instanceof DownloadError) || error.kind !== "absent") throw error;
      absent ??= error;
    }
  }
  const ref = places[0]?.ref;
  throw new Error(`\`${name}\`${ref ? ` at \`${ref}\`` : ""} cannot be opened. ${absent?.message}`);
}

/** What GitHub's API says about one file of a gist. */
interface GistFile {
  content?: unknown;
  truncated?: unknown;
  raw_url?: unknown;
  size?: unknown;
}

async function gistFiles(client: Client, id: string): Promise<Picked[]> {
  const gist = (await client.json("github", `gists/${id}`)) as {
    files?: Record<string, GistFile>;
    truncated?: unknown;
  };
  if (!gist?.files || typeof gist.files !== "object") throw client.malformed("github");
  const listed = Object.entries(gist.files);
  if (listed.some(([name, file]) => !isPlainPath(name) || name.includes("/") || typeof file?.size !== "number")) {
    throw client.malformed("github");
  }
  if (gist.truncated) throw new Error("This gist has more files than GitHub lists.");
  if (listed.reduce((sum, [, { size }]) => sum + Number(size), 0) > MAX_BYTES) {
    throw new Error(`This gist has more than ${MAX_BYTES >> 20} MB.`);
  }
  const files: [string, Content][] = [];
  for (const [name, file] of listed) {
    client.network.onProgress?.({ what: "The gist", done: files.length, total: listed.length });
    const isWhole = !file.truncated && typeof file.content === "string";
    files.push([name, isWhole ? String(file.content) : await rawFile(client, file)]);
  }
  // In a folder, the files are a project and open as a new workspace.
  return files.map(([name, content]) =>
    picked(files.length === 1 && standsAlone(name, content) ? name : `gist/${name}`, content),
  );
}

/** Only its path is taken from the answer, so no host is asked that the button did not name. */
async function rawFile(client: Client, { raw_url, size }: GistFile): Promise<Uint8Array> {
  const start = `https://${HOSTS.gist}/`;
  const path = String(raw_url).slice(start.length);
  if (!String(raw_url).startsWith(start) || !isPlainPath(path)) throw client.malformed("github");
  const bytes = await client.bytes("gist", path, Math.min(Number(size), MAX_ANSWER_BYTES));
  if (bytes.length !== size) throw client.malformed("gist");
  return bytes;
}

/** A scenario or a real plan needs no files beside it. */
function standsAlone(path: string, content: Content): boolean {
  return path.endsWith(".scenario") || (!fileKind(path) && printedKind(content) === "json");
}

function picked(path: string, content: Content): Picked {
  return { path, blob: new Blob([content as BlobPart]) };
}
