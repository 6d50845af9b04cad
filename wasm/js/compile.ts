// Finds and compiles the wasm file, which the build puts beside this code.

/** The copy beside this code. All sessions share the result. */
export const compileEngine = once(() => compileFrom(new URL("./engine.wasm", import.meta.url)));

/** Reads the file in Node, and fetches it elsewhere. */
export async function compileFrom(url: URL): Promise<WebAssembly.Module> {
  return url.protocol === "file:" ? WebAssembly.compile(await readLocal(url)) : compileResponse(await fetchFound(url));
}

/** Only in Node. */
export async function readLocal(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const { readFile } = await fromNode<typeof import("node:fs/promises")>("fs/promises");
  return new Uint8Array(await readFile(url));
}

/** One of Node's own modules. Its name is computed, so that a bundler for browsers does not look for it. */
export function fromNode<T>(name: string): Promise<T> {
  const specifier = ["node", name].join(":");
  return import(/* webpackIgnore: true */ /* @vite-ignore */ specifier);
}

/** Shares one result among all calls. A failure is not remembered, so a later call tries again. */
export function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () =>
    (made ??= make().catch((error: unknown) => {
      made = undefined;
      throw error;
    }));
}

/** As `fetch`, but a status such as 404 throws. */
export async function fetchFound(url: URL): Promise<Response> {
  return found(await fetch(url));
}

/** Throws for a status such as 404. */
export function found(response: Response): Response {
  if (!response.ok) throw new Error(`${response.url} answered with status ${response.status}`);
  return response;
}

/** Streaming is quicker, but is refused unless the host sends the right type. */
export async function compileResponse(response: Response): Promise<WebAssembly.Module> {
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
