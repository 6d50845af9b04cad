// Where the site has the engine's parts. The page and the worker both fetch them.

/** Of one of `partNames`. */
export function partAddress(name: string): URL {
  return new URL(`parts/${name}.wasm`, import.meta.url);
}
