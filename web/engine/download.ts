// Fetches the engine, which the site serves in two parts: what a first plan runs, and the rest.
//
// Each is fetched once. A failure is not remembered, so a later call tries again.
import { compileResponse, fetchFound, once } from "../../wasm/js/compile.js";
import { joinParts } from "./parts.js";

/** The first part, compiled. Calling a function that belongs to the rest crashes it. */
export const firstPart = once(async () => {
  const response = await fetchFound(new URL("./engine.wasm", import.meta.url));
  const [bytes, module] = await Promise.all([response.clone().arrayBuffer(), compileResponse(response)]);
  return { bytes: new Uint8Array(bytes), module };
});

/** Both parts, joined and compiled. */
export const wholeEngine = once(async () => {
  const [first, response] = await Promise.all([firstPart(), fetchFound(new URL("./engine-rest.bin", import.meta.url))]);
  const rest = await new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return WebAssembly.compile(joinParts(first.bytes, new Uint8Array(rest)));
});
