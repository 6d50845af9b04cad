// Downloads exactly what a pin names, with no list of files and no configuration.
import * as Code from "../generated/codes.js";
import type { Content } from "../types.js";
import { Client, DownloadError, type Network } from "./client.js";
import { hashOfFiles } from "./digest.js";
import { folderOf, type Pin, readPins } from "./pins.js";
import { isFixedRef, readerOf } from "./repository.js";

/** More than the calls of any real configuration need. `docs/limits.md` has it. */
export const MAX_PACKAGES = 200;

/** The files of every pin in one pins file, by workspace path. It rejects with a `DownloadError`. */
export async function downloadPinned(
  pinsPath: string,
  content: Content,
  network: Network,
): Promise<Record<string, Content>> {
  const client = new Client(network);
  const files = new Map<string, Content>();
  for (const pin of pinsIn(pinsPath, content)) {
    for (const [path, file] of await filesOf(client, pin)) files.set(`${folderOf(pinsPath, pin)}/${path}`, file);
  }
  return Object.fromEntries(files);
}

/** As `readPins`, with an error in place of null. */
export function pinsIn(pinsPath: string, content: Content): Pin[] {
  const pins = readPins(content);
  if (pins?.every(({ ref }) => isFixedRef(ref)) && pins.length <= MAX_PACKAGES) return pins;
  const detail = `\`${pinsPath}\` is damaged, or a newer Planpad wrote it. Delete it to download the newest versions that are allowed.`;
  throw new DownloadError("damaged", detail, Code.InvalidModulePins);
}

/** By their paths in the repository. */
export async function filesOf(client: Client, pin: Pin): Promise<Map<string, Content>> {
  const what = `${pin.repository} ${pin.ref}`;
  const files = new Map(Object.entries(await readerOf(client, pin.repository, pin.ref)(pin.files, what)));
  if ((await hashOfFiles(files)) === pin.hash) return files;
  const detail = `The files of \`${what}\` do not have the hash that was pinned. The download was damaged, or the tag has been moved. \`init -upgrade\` takes what is there now.`;
  throw new DownloadError("damaged", detail, Code.ModuleDoesNotMatchPin);
}
