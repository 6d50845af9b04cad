// One search over all that the site has to read. It is loaded when someone first types in a search field.

import { errors } from "./content/errors.js";
import { examples } from "./content/examples.js";
import { functionDocs } from "./content/functions.js";
import { MANUAL } from "./content/manual.js";
import { tour } from "./content/tour.js";
import { entriesOfManual, entryOfFunction, entryOfPiece } from "./entries.js";
import { Search } from "./search.js";

/** Without the engine it still finds everything but functions. */
export async function searchOfEverything(): Promise<Search> {
  const functions = await functionDocs().catch(() => []);
  const forUsers = [...MANUAL].filter(([page]) => !/^(README$|contributing$|internals\/)/.test(page));
  const search = new Search([
    ...tour.lessons.map((piece) => entryOfPiece("learn", piece)),
    ...examples.map((piece) => entryOfPiece("examples", piece)),
    ...errors.map((piece) => entryOfPiece("errors", piece)),
    ...functions.map(entryOfFunction),
    ...forUsers.flatMap(([page, text]) => entriesOfManual(page, text)),
  ]);
  await search.prepare();
  return search;
}
