// Reads the address of a GitHub repository, folder or file, or of a gist, in the forms that people copy.
import { isPlainPath, isRepositoryName } from "../../wasm/js/download/paths.js";

/** One way to read an address. `path` is empty for the whole repository. */
export interface Place {
  /** Undefined for the default branch. */
  ref: string | undefined;
  path: string;
}

/** A branch's name may have slashes, so where it ends and the path begins is only known once GitHub is asked. */
export type Address = { repository: string; places: Place[] } | { gist: string };

/** Each further guess costs one of the few requests that GitHub allows. */
const SLASHES_IN_A_REF = 3;

/** Undefined for anything else. */
export function parseAddress(typed: string): Address | undefined {
  const text = typed
    .trim()
    .replace(/^git::/, "")
    .replace(/^(ssh:\/\/)?git@github\.com[:/]/, "github.com/");
  const [, location = "", query] = /^(?:https?:\/\/)?(?:www\.)?([^?#\s]*)(?:\?([^#\s]*))?(?:#\S*)?$/i.exec(text) ?? [];
  const [first = "", ...others] = decoded(location).split("/").filter(Boolean);
  // No owner's name has a dot, so `OWNER/NAME` is told from a host by that.
  const [host, names] = first.includes(".") ? [first.toLowerCase(), others] : ["github.com", [first, ...others]];
  if (host === "gist.github.com" || host === "gist.githubusercontent.com") return gistIn(names);
  const [owner, name, ...rest] = names;
  const repository = `${owner}/${name?.replace(/\.git$/, "")}`;
  if (!name || !isRepositoryName(repository) || (rest.length > 0 && !isPlainPath(rest.join("/")))) return undefined;
  if (host === "raw.githubusercontent.com") return { repository, places: splits(rest) };
  if (host !== "github.com") return undefined;
  const [view = "", ...after] = rest;
  if (["tree", "blob", "raw", "commit"].includes(view)) return { repository, places: splits(after) };
  if (view === "releases" && after[0] === "tag") return { repository, places: splits(after.slice(1)) };
  // As a module's source is written: `github.com/OWNER/NAME//FOLDER?ref=TAG`.
  return { repository, places: [{ ref: new URLSearchParams(query).get("ref") ?? undefined, path: rest.join("/") }] };
}

function gistIn(names: string[]): Address | undefined {
  // The owner's name comes first, if at all. A revision may follow the id.
  const [gist, revision] = names.slice(names.length > 1 ? 1 : 0).map((name) => name.replace(/\.git$/, ""));
  if (!gist || !/^[0-9a-f]+$/i.test(gist)) return undefined;
  return { gist: revision && /^[0-9a-f]{40}$/.test(revision) ? `${gist}/${revision}` : gist };
}

function splits(all: string[]): Place[] {
  const names = all[0] === "refs" && ["heads", "tags"].includes(all[1] ?? "") ? all.slice(2) : all;
  if (!names.length) return [{ ref: undefined, path: "" }];
  const split = (_: string, at: number) => ({
    ref: names.slice(0, at + 1).join("/"),
    path: names.slice(at + 1).join("/"),
  });
  return names.slice(0, SLASHES_IN_A_REF + 1).map(split);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
