// Fetches the files that an embed names, from the site of the page that it is in.
import { type Base, MAX_EXAMPLE_BYTES, readSources, type Sources } from "../../wasm/js/example-files.js";
import { fetchOwn } from "../own-site.js";

/** Throws a sentence for the example's author. */
export function fetchBase(sources: Sources): Promise<Base> {
  return readSources(sources, (address) => fetchOwn(address, MAX_EXAMPLE_BYTES));
}
