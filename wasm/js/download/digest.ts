// The hashes that downloads are checked by.
import type { Content } from "../types.js";
import { DownloadError } from "./client.js";

/** The SHA-256 in Base64, as jsDelivr lists it. */
export async function sha256(content: Content): Promise<string> {
  return btoa(String.fromCharCode(...(await digest("SHA-256", [content]))));
}

/** The name that Git gives a file with these bytes, as GitHub lists it. */
export async function gitBlobId(bytes: Uint8Array): Promise<string> {
  const id = await digest("SHA-1", [`blob ${bytes.length}\0`, bytes]);
  return Array.from(id, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The hash that a pin holds: that of a line `HASH  PATH` for each file, in the order of the paths. */
export async function hashOfFiles(files: ReadonlyMap<string, Content>): Promise<string> {
  const line = async (path: string) => `${await sha256(files.get(path) ?? "")}  ${path}\n`;
  const lines = await Promise.all([...files.keys()].sort().map(line));
  return `sha256-${await sha256(lines.join(""))}`;
}

async function digest(algorithm: string, parts: Content[]): Promise<Uint8Array> {
  if (!crypto.subtle) {
    throw new DownloadError("refused", "A browser can check a download only on a page that is served over HTTPS.");
  }
  return new Uint8Array(await crypto.subtle.digest(algorithm, await new Blob(parts as BlobPart[]).arrayBuffer()));
}
