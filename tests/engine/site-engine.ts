// The engine as the site serves it, in parts and with its tables in pieces, under Node.
import fs from "node:fs";
import xz from "xz-decompress";
import { openSession } from "../../wasm/lib/session.js";
import { interleave } from "../../web/engine/streams.js";
import { releaseFolder } from "../browser/site.js";

const compiled = new Map<string, WebAssembly.Module>();
let first: Promise<WebAssembly.Module> | undefined;

async function compileFirst(): Promise<WebAssembly.Module> {
  const packed = await fs.openAsBlob(new URL("engine.wasm.xz", releaseFolder()));
  const separated = await new Response(new xz.XzReadableStream(packed.stream())).arrayBuffer();
  return WebAssembly.compile(interleave(new Uint8Array(separated)));
}

function compile(path: string): WebAssembly.Module {
  if (!compiled.has(path)) {
    compiled.set(path, new WebAssembly.Module(interleave(fs.readFileSync(new URL(path, releaseFolder())))));
  }
  return compiled.get(path) as WebAssembly.Module;
}

/** A new instance, with no part linked and no table loaded. `loaded` gets the name of each part that it asks for. */
export async function openSiteSession(loaded = new Set<string>()) {
  first ??= compileFirst();
  return openSession({ first: await first, parts: [] }, releaseFolder(), (name: string) => {
    loaded.add(name);
    return compile(`parts/${name}.wasm`);
  });
}
