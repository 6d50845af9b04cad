// Opens a large folder or zip with only what one root module needs. Loaded on demand.
import { contentOf } from "../../wasm/js/content.js";
import { MAX_WORKSPACE_FILES } from "../../wasm/js/scenario/scenario.js";
import type { Session } from "../../wasm/js/session-types.js";
import type { Content } from "../../wasm/js/types.js";
import type { Intake, Unread } from "../files/intake.js";
import { pathProblem } from "../files/paths.js";
import { findRoots, heldSources, type Source, takeProject } from "./project.js";

/** Undefined if it is better taken whole: it has no root, or it has only one and fits in a workspace. */
export async function takeLarge(ask: Session["ask"], all: Unread[]): Promise<Intake | undefined> {
  const byPath = new Map(all.map((file) => [file.path, file]));
  // Reading it whole says which paths are at fault.
  if (byPath.size < all.length || all.some(({ path }) => pathProblem(path))) return undefined;
  const roots = await findRoots(
    ask,
    all.map(({ path }) => [path, undefined]),
  );
  if (roots.length < (all.length > MAX_WORKSPACE_FILES ? 1 : 2)) return undefined;
  const source: Source = {
    name: crypto.getRandomValues(new Uint32Array(2)).join("-"),
    sizes: new Map(all.map(({ path, size }) => [path, size])),
    async read(paths) {
      const contents: [string, Content][] = [];
      for (const path of paths) contents.push([path, contentOf((await byPath.get(path)?.read()) ?? new Uint8Array())]);
      return Object.fromEntries(contents);
    },
    readsAtMost: 3000,
    room: { files: 10_000, bytes: 64 << 20 },
  };
  heldSources.set(source.name, source);
  return takeProject(ask, source, "", false);
}
