// The engine's files for the package and for the site.
import fs from "node:fs";
import { join } from "node:path";
import { imported, PKG } from "../bundle.mjs";
import { customSection, moduleOf, Section, sectionsOf } from "./binary.mjs";
import { partOf } from "./parts.mjs";
import { splitEngine } from "./split.mjs";

/** The linker's own output. Only an optimised build leaves it there. */
export const LINKED = join(PKG, "linked.wasm");
const BOUND = join(PKG, "engine_bg.wasm");

/** In one file. It has its functions' names, for a profile or the stack of a crash, only with `PLANPAD_NAMES=1`. */
export function wholeEngine() {
  const keepsNames = process.env.PLANPAD_NAMES === "1";
  const sections = sectionsOf(fs.readFileSync(BOUND));
  return moduleOf(
    sections.map(({ id, name, content }) => {
      if (id !== Section.Custom) return [id, content];
      return keepsNames && name === "name" ? customSection(name, content) : [id, undefined];
    }),
  );
}

/**
 * The one that the page starts with comes first.
 * @param {boolean} forRelease Otherwise it is not worth the time to split and compress it.
 * @returns {Promise<[path: string, content: Uint8Array][]>}
 */
export async function engineForSite(forRelease) {
  if (!forRelease || !fs.existsSync(LINKED)) return [["engine.wasm", wholeEngine()]];
  const { first, parts } = splitEngine(fs.readFileSync(BOUND), fs.readFileSync(LINKED), partOf);
  const { xz } = await import("./xz.mjs");
  /** @type {typeof import("../../web/engine/streams.js")} */
  const { separate } = await imported("web/engine/streams.ts");
  const separated = (/** @type {Buffer} */ wasm) => separate(wasm, startOfData(wasm));
  // xz is a third smaller than gzip, but a worker that waits for a part cannot unpack it. Hosts gzip what ends in `.wasm`.
  /** @type {[string, Uint8Array][]} */
  const others = parts.map(({ name, wasm }) => [`parts/${name}.wasm`, separated(wasm)]);
  return [["engine.wasm.xz", await xz(separated(first))], ...others];
}

/** @param {Buffer} wasm */
function startOfData(wasm) {
  const data = sectionsOf(wasm).find(({ id }) => id === Section.Data)?.content;
  return data ? data.byteOffset - wasm.byteOffset : wasm.length;
}
