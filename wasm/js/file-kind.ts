// Tells what a file is from its name, by the engine's own table. It works before the engine has arrived.
import { FILE_ENDINGS } from "./generated/names.js";
import { CLOUD_FILE } from "./scenario/scenario.js";

/** What the engine does with a file, such as `configuration`, `variables` or `state`. */
export type FileKind = (typeof FILE_ENDINGS)[keyof typeof FILE_ENDINGS];

/** Undefined for any other file, such as a template. */
export function fileKind(path: string): FileKind | undefined {
  return Object.entries(FILE_ENDINGS).find(([ending]) => path.endsWith(ending))?.[1];
}

/** Whether an editor or a code block should show it as JSON. */
export function isJson(path: string): boolean {
  const name = path.toLowerCase();
  return name.endsWith(".json") || fileKind(name) === "state";
}

/** Whether it should be shown as HCL. A lock file is, though the language does not load it. */
export function isHcl(path: string): boolean {
  const name = path.toLowerCase();
  return name.endsWith(".hcl") || (fileKind(name) !== undefined && !isJson(name));
}

/** A file that commands keep for themselves: a state, the cloud, or the name of the workspace in use. */
export function isBookkeeping(path: string): boolean {
  return path === CLOUD_FILE || path === ".terraform/environment" || `/${path}`.endsWith("/terraform.tfstate");
}
