import forUsers from "folder:docs";
import internals from "folder:docs/internals";

/** The text of each page of the manual, by its path under `docs/` without `.md`. */
export const MANUAL = new Map([...pagesOf(forUsers, ""), ...pagesOf(internals, "internals/")]);

function pagesOf(files: Record<string, string>, folder: string): [string, string][] {
  return Object.entries(files).map(([name, text]) => [folder + name.replace(/\.md$/, ""), text]);
}
