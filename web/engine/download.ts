// Fetches the engine, which the site serves as a first part and others that are needed less often.
//
// Each is fetched once. A failure is not remembered, so a later call tries again.
import { XzReadableStream } from "xz-decompress";
import { compileResponse, fetchFound, found, once } from "../../wasm/js/compile.js";
import { type CompiledEngine, partNames } from "../../wasm/js/parts.js";
import { partAddress } from "./part-address.js";
import { interleave } from "./streams.js";

let started: Promise<Response> | undefined;

/** Has `firstPart` use a request that is under way already. */
export function adoptDownload(response: Promise<Response> | undefined): void {
  started = response;
}

/** Enough to start a worker with. That fetches any other part when it is first called. */
export const firstPart = once(async (): Promise<CompiledEngine> => {
  const request = started?.then(found) ?? fetchFound(new URL(ENGINE_FILE, import.meta.url));
  started = undefined;
  const response = await request;
  return { first: await (ENGINE_FILE.endsWith(".xz") ? compilePacked : compileResponse)(response), parts: [] };
});

/** With every part, so it needs no network and runs on any thread. */
export const wholeEngine = once(async (): Promise<CompiledEngine> => {
  const { first } = await firstPart();
  return { first, parts: await Promise.all(partNames(first).map(compilePart)) };
});

async function compilePart(name: string): Promise<WebAssembly.Module> {
  const response = await fetchFound(partAddress(name));
  return WebAssembly.compile(interleave(new Uint8Array(await response.arrayBuffer())));
}

async function compilePacked({ body }: Response): Promise<WebAssembly.Module> {
  const separated = await new Response(body && new XzReadableStream(body)).arrayBuffer();
  return WebAssembly.compile(interleave(new Uint8Array(separated)));
}
