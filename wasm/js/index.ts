// The package's public entry.
import { fromNode } from "./compile.js";
import { downloadModules } from "./download/modules.js";
import { openSession } from "./session.js";
import type { Engine, Options } from "./types.js";

export { printJson } from "./json.js";
export type { Content, Diagnostic, Engine, Options, Position, Progress, Range, Request, Result } from "./types.js";

/** Starts an engine. It keeps caches between runs, so load one and reuse it. */
export async function load({ assets, fetch, mirror, onProgress }: Options = {}): Promise<Engine> {
  const session = await openSession(undefined, assets === undefined ? undefined : await folderAt(assets));
  const network = { fetch: fetch ?? globalThis.fetch, mirror: mirror && new URL(mirror).href, onProgress };
  return { run: (request) => downloadModules(session, request, network) };
}

/** Text that is no URL starts from the page's address, or in Node from the working directory. */
async function folderAt(assets: string | URL): Promise<URL> {
  const text = String(assets);
  const isPath = !globalThis.location && !/^[a-z][\w+.-]+:/i.test(text);
  const node = isPath ? await fromNode<typeof import("node:url")>("url") : undefined;
  const url = node ? node.pathToFileURL(text) : new URL(text, globalThis.location?.href);
  url.pathname = url.pathname.replace(/\/?$/, "/");
  return url;
}
