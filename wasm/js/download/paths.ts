// Checks and joins the paths and names that other hosts, and links, give.

/** Whether it stays inside the folder that it starts from, and means the same on every system. */
export function isPlainPath(path: unknown): path is string {
  if (typeof path !== "string" || path.length > 1000 || /[\\:\p{Cc}]/u.test(path)) return false;
  return path.split("/").every((name) => name !== "" && name !== "." && name !== "..");
}

/** Whether it has the form `OWNER/NAME`. */
export function isRepositoryName(name: unknown): name is string {
  return isPlainPath(name) && /^[\w.-]+\/[\w.-]+$/.test(name);
}

/** For an address. The slashes stay. */
export function escaped(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** What the paths in `folder` start with. That is nothing for `.`. */
export function prefixOf(folder: string): string {
  return folder === "." ? "" : `${folder}/`;
}

/** The folder that holds `path`, which is `.` at the top. */
export function parentOf(path: string): string {
  return path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : ".";
}
