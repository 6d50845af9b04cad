// Links the parts of an engine that was built in several. `scripts/engine/split.mjs` writes them.

/** An engine that is ready to start. It can be posted to a worker. */
export interface CompiledEngine {
  /** What every plan runs. The package's is the whole engine. */
  first: WebAssembly.Module;
  /** The other parts that are at hand, each at its position in `partNames`. */
  parts: WebAssembly.Module[];
}

/** Gives a part at once, since the engine waits for it in the middle of a call. */
export type PartFetcher = (name: string) => WebAssembly.Module;

/** A call was broken off, because the part that it needed could not be had. */
export class PartNotLoaded extends Error {}

/** The parts that `first` can ask for. */
export function partNames(first: WebAssembly.Module): string[] {
  const [names] = WebAssembly.Module.customSections(first, "parts");
  return names ? new TextDecoder().decode(names).split(" ") : [];
}

/** Adds a part to the running instance that has these exports. */
export function linkPart(
  engine: CompiledEngine,
  exports: WebAssembly.Exports,
  position: number,
  fetchPart: PartFetcher | undefined,
): void {
  const name = partNames(engine.first)[position] ?? "";
  try {
    const part = engine.parts[position] ?? fetchPart?.(name);
    if (!part) throw new Error("this thread cannot wait for it");
    engine.parts[position] = part;
    // The instance writes its data and its functions into the memory and the table that it imports.
    new WebAssembly.Instance(part, { planpad: exports });
  } catch (error) {
    throw new PartNotLoaded(`its part \`${name}\` could not be loaded: ${error}`);
  }
}
