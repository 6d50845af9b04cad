// Where OpenTofu keeps a folder's states and its own data. The engine always sees them under their usual names.

import fs from "node:fs";
import { isAbsolute, posix, relative, resolve, sep } from "node:path";
import { diagnosticOf } from "../diagnostics.js";
import * as Code from "../generated/codes.js";
import type { LocalBackend } from "../generated/types.js";
import type { Content, Diagnostic } from "../types.js";

export const DEFAULT_STATE = "terraform.tfstate";
export const WORKSPACES = "terraform.tfstate.d";
const DATA = ".terraform";
/** The file that holds the name of the selected workspace. */
export const CHOICE = `${DATA}/environment`;
/** The list of modules that `tofu init` has downloaded. */
export const MANIFEST = `${DATA}/modules/modules.json`;

/** Maps the engine's fixed names to real paths, which a local backend or `TF_DATA_DIR` can change. */
export class Places {
  /** `.terraform`, or what `TF_DATA_DIR` names. Like the others, it is a path from the folder. */
  readonly data: string;
  state = DEFAULT_STATE;
  workspaces = WORKSPACES;
  /** False if the backend's arguments could not be worked out, so that no state can be found. */
  isKnown = true;
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
    this.data = workspacePath(root, process.env.TF_DATA_DIR || DATA);
  }

  /** An argument that the block lacks may have been given to `tofu init -backend-config`. Gives advice. */
  useBackend({ path, workspaceDir, isKnown }: LocalBackend): Diagnostic[] {
    const recorded = this.#recordedBackend();
    const choose = (written: string | null, remembered: unknown, usual: string) =>
      workspacePath(this.#root, written ?? (typeof remembered === "string" && remembered ? remembered : usual));
    this.state = choose(path, recorded?.path, DEFAULT_STATE);
    this.workspaces = choose(workspaceDir, recorded?.workspace_dir, WORKSPACES);
    this.isKnown = isKnown;

    // Either the block was edited since, or that flag overrode it. Nothing here tells which.
    const initialised = choose(null, recorded?.path, this.state);
    if (initialised === this.state) return [];
    const detail = `Planpad reads \`${this.state}\`, as the \`backend\` block says, but \`init\` recorded \`${initialised}\`.`;
    const hints = [`To use that state, pass \`-state=${initialised}\`.`];
    return [{ ...diagnosticOf("advice", Code.InitializedWithAnotherState, detail), hints }];
  }

  /** The real file that the engine knows as `name`. */
  realPath(name: string): string {
    if (name === DEFAULT_STATE) return this.state;
    if (name.startsWith(`${WORKSPACES}/`)) return posix.join(this.workspaces, name.slice(WORKSPACES.length));
    return name === CHOICE || name === MANIFEST ? posix.join(this.data, name.slice(DATA.length)) : name;
  }

  /** The engine's name for a real file, if that is the state of a workspace. */
  workspaceStateName(path: string): string | undefined {
    const workspace = posix.dirname(path);
    const isOne = posix.basename(path) === DEFAULT_STATE && posix.dirname(workspace) === this.workspaces;
    return isOne && workspace !== "." ? stateName(posix.basename(workspace)) : undefined;
  }

  /** With an absolute `TF_DATA_DIR`, OpenTofu lists absolute folders, which the engine cannot reach. */
  withRelativeFolders(manifest: Content): Content {
    const modules = modulesIn(manifest);
    if (!modules.some(({ Dir }) => isAbsolute(Dir))) return manifest;
    const moved = modules.map((module) => ({ ...module, Dir: workspacePath(this.#root, module.Dir) }));
    return JSON.stringify({ Modules: moved });
  }

  #recordedBackend(): Record<string, unknown> | undefined {
    try {
      const { backend } = JSON.parse(fs.readFileSync(resolve(this.#root, this.data, DEFAULT_STATE), "utf8"));
      return backend.type === "local" ? backend.config : undefined;
    } catch {
      return undefined;
    }
  }
}

/** The engine's name for the state of a workspace. */
export function stateName(workspace: string): string {
  return workspace === "default" ? DEFAULT_STATE : `${WORKSPACES}/${workspace}/${DEFAULT_STATE}`;
}

/** The entries of `modules.json`. It is for the engine to report a damaged one. */
export function modulesIn(manifest: Content | undefined): { Dir: string }[] {
  try {
    return JSON.parse(String(manifest)).Modules.filter((module: { Dir?: unknown }) => typeof module.Dir === "string");
  } catch {
    return [];
  }
}

/** The workspace's name for a path that was typed. */
export function workspacePath(root: string, path: string): string {
  return relative(root, resolve(root, path)).replaceAll(sep, "/") || ".";
}
