// The engine at work on one real folder.
import type { Content, Diagnostic, Engine, Request, Result } from "../types.js";
import type { Command } from "./command.js";
import { readWorkspace, type Workspace, workspacePath } from "./read.js";
import type { Terminal } from "./terminal.js";
import { writeFiles } from "./write.js";

/** What every command is given. */
export interface Setting extends Pick<Request, "seed" | "now"> {
  engine: Engine;
  terminal: Terminal;
  /** The folder's real path. */
  root: string;
  env: Record<string, string>;
}

export class Folder {
  readonly workspace: Workspace;
  readonly #setting: Setting;

  /** Reads the folder, and makes the paths in `command` those of the workspace. */
  constructor(setting: Setting, command: Command) {
    this.#setting = setting;
    const named = command.mapPaths((path) => workspacePath(setting.root, path));
    this.workspace = readWorkspace(setting.root, named, command.name === "fmt" && command.switch("recursive"));
  }

  get files(): Record<string, Content> {
    return this.workspace.files;
  }

  /** Writes nothing. */
  ask(args: string[], changes: Partial<Request> = {}): Promise<Result> {
    const { engine, env, seed, now } = this.#setting;
    return engine.run({ files: this.files, args, env, seed, now, ...changes });
  }

  /** Gives advice. */
  keep(wrote: Result["wrote"]): Diagnostic[] {
    return writeFiles(this.#setting.root, wrote, this.files);
  }
}

export function withWritten(files: Record<string, Content>, wrote: Result["wrote"]): Record<string, Content> {
  const entries = Object.entries({ ...files, ...wrote });
  return Object.fromEntries(entries.filter((entry): entry is [string, Content] => entry[1] !== null));
}
