// The engine at work on one real folder.
//
// Invariant: what a command writes goes to the pretend layer, unless writing that very file is the command's purpose.

import { join } from "node:path";
import { diagnosticOf } from "../diagnostics.js";
import { fileKind } from "../file-kind.js";
import * as Code from "../generated/codes.js";
import type { Disk, Project, Response } from "../generated/types.js";
import { CLOUD_FILE } from "../scenario/scenario.js";
import type { Session } from "../session-types.js";
import type { Content, Diagnostic, Request, Result } from "../types.js";
import { type Command, type NamedPaths, Refusal } from "./command.js";
import { adoptStates } from "./layer/adopt.js";
import { Layer, type PretendWrite } from "./layer/layer.js";
import { digest, fingerprint } from "./layer/record.js";
import { HOME } from "./layer/transaction.js";
import { layersNear, statesNear } from "./neighbours.js";
import { CHOICE, DEFAULT_STATE, Places, stateName, WORKSPACES, workspacePath } from "./places.js";
import { Reader } from "./read.js";
import { SharedCloud } from "./shared-cloud.js";
import { uninterrupted } from "./signals.js";
import { rangesOf, type Terminal } from "./terminal.js";
import { type View, viewOf } from "./view.js";
import { prepareWrites, type RealWrite } from "./write.js";

/** What every command is given. */
export interface Setting extends Pick<Request, "dialect" | "seed" | "now"> {
  engine: Session;
  terminal: Terminal;
  /** The folder's real path. */
  root: string;
  /** The real path of the folder that the program was started in, before any `-chdir`. */
  start: string;
  env: Record<string, string>;
}

/** What is known about a folder besides its files. */
export interface Workspace {
  /** Whether the configuration holds the name of this file, or of a folder above it. */
  mentions(path: string): boolean;
  /** About the layer. Every command prints it. */
  advice: Diagnostic[];
}

/** A result, with the files that it lacked if they could not be read. */
export type Answer = Result & Pick<Response, "needed" | "missingModules" | "tones">;

/** The flags that name a state to write besides the one in use. */
const STATE_OUTPUTS = ["state-out", "backup", "backup-out"];

/** A real folder as one command sees it, through the pretend layer. `ask` runs the engine, and `keep` writes. */
export class Folder {
  /** Whether answers need tones even if this terminal shows none, as a plan that is saved for later does. */
  wantsTones = false;
  readonly workspace: Workspace;
  readonly #setting: Setting;
  readonly #command: Command;
  readonly #places: Places;
  readonly #reader: Reader;
  /** Real paths that the command line or the engine has asked for by name. */
  readonly #wanted: Set<string>;
  /** The pretend states of other folders, for `terraform_remote_state`. */
  #otherStates = new Map<string, Content | null>();
  /** Set where other roots of the project have objects. */
  #sharedCloud: SharedCloud | undefined;
  /** What the engine sees as written, though it is not. See `assume`. */
  #assumed: Result["wrote"] = {};
  #layer: Layer | undefined;
  #view: View;
  /** See `Disk.unseenState`. */
  #unseenState: string | undefined;
  /** What `describe` found wrong with the variables and the backend. */
  #inputErrors: Diagnostic[] = [];

  /** Reads the folder, and makes the paths in `command` those of the workspace. */
  static async open(setting: Setting, command: Command): Promise<Folder> {
    // A command that edits the user's text sees the real files, and writes to them.
    const layer = command.traits.editsFiles ? undefined : await Layer.open(setting.root);
    const named = command.mapPaths((path) => workspacePath(setting.root, path));
    const places = new Places(setting.root);
    const reader = await Reader.open(setting, places, named, layer);
    const folder = new Folder(setting, command, layer, { named, places, reader });
    if (layer) await folder.#findStates(layer);
    return folder;
  }

  /** As `open`, with the objects of the project's other roots in the cloud. */
  static async inProject(setting: Setting, command: Command): Promise<Folder> {
    const folder = await Folder.open(setting, command);
    if (folder.#layer) await folder.#shareCloud(folder.#layer);
    return folder;
  }

  private constructor(
    setting: Setting,
    command: Command,
    layer: Layer | undefined,
    { named, places, reader }: { named: NamedPaths; places: Places; reader: Reader },
  ) {
    this.#setting = setting;
    this.#command = command;
    this.#layer = layer;
    this.#wanted = new Set([...named.inputs, ...named.outputs]);
    this.#places = places;
    this.#reader = reader;
    this.workspace = { mentions: (path) => reader.mentions(path), advice: [] };
    this.#view = this.#look();
  }

  /** As the engine sees them. A large or distant file is among them only once `ask` has needed it. */
  get files(): Record<string, Content> {
    return this.#view.files;
  }

  /** The files that exist and are not among `files`. */
  get unread(): string[] {
    return this.#view.disk.unread ?? [];
  }

  /** The files that providers have written to the layer, or removed in it. */
  get providersFiles(): Result["wrote"] {
    const isTheirs = (path: string) => !this.#layer?.coversState(path) && !/^\.(terraform|planpad)\//.test(path);
    return Object.fromEntries([...(this.#layer?.contents ?? [])].filter(([path]) => isTheirs(path)));
  }

  /** From now on the engine sees these changes, which are kept nowhere. */
  assume(wrote: Result["wrote"]): void {
    this.#assumed = { ...this.#assumed, ...wrote };
    if (this.stateInUse in wrote) this.#unseenState = undefined;
    this.#view = this.#look();
  }

  /** As `ask`, with changes that only this answer sees. */
  async askAfter(wrote: Result["wrote"], args: string[]): Promise<Answer> {
    const before = this.#assumed;
    this.assume(wrote);
    try {
      return await this.ask(args);
    } finally {
      this.#assumed = before;
      this.assume({});
    }
  }

  /** Brings these of `unread` among `files`, if they can be read. */
  read(names: string[]): void {
    this.#fetch(names);
  }

  /** The files after `wrote`, under every name that a diagnostic may have for them. */
  sources(wrote: Result["wrote"] = {}): Record<string, Content> {
    const files = withWritten(this.files, wrote);
    const renamed = Object.entries(files).map(([name, content]) => [this.#places.realPath(name), content]);
    return { ...files, ...Object.fromEntries(renamed) };
  }

  /** Writes nothing. With `files` among the changes, the engine sees just those. */
  async ask(args: string[], changes: Partial<Request> = {}): Promise<Answer> {
    const { engine, env, dialect, seed, now } = this.#setting;
    if (changes.files) return engine.run({ args, env, dialect, seed, now, ...changes, files: changes.files });
    const colour = this.wantsTones || this.#setting.terminal.coloursText;
    const result = await this.#askUntilAnswered({ args, ...changes }, { unseenState: this.#unseenState, colour });
    const ranges = [...result.diagnostics, ...result.advice].flatMap(rangesOf);
    for (const range of ranges) range.filename = this.#places.realPath(range.filename);
    return result;
  }

  /** What the configuration declares, whatever else is wrong with it. */
  async describe(): Promise<Project | undefined> {
    const args = this.#command.flagsWhere((name) => name === "var" || name === "var-file");
    const { project, diagnostics } = await this.#askUntilAnswered({ args }, { describe: true });
    this.#inputErrors = diagnostics.filter(({ severity }) => severity === "error");
    return project;
  }

  /** Writes what a command wrote, and `asked` with it, all or nothing. Gives advice. */
  async keep(wrote: Result["wrote"], asked: RealWrite[] = []): Promise<Diagnostic[]> {
    const layer = this.#layer;
    const real = [...asked];
    const pretend: PretendWrite[] = [];
    const exported = new Map<string, string>();
    const cloud = wrote[CLOUD_FILE];
    const divided = cloud ? this.#sharedCloud?.divide(cloud) : undefined;
    for (const [name, content] of Object.entries(divided ? { ...wrote, [CLOUD_FILE]: divided.own } : wrote)) {
      const path = this.#places.realPath(name);
      if (!layer) {
        real.push({ path: name, content });
      } else if (name === this.#lastValue("generate-config-out")) {
        real.push({ path: name, content, objection: () => "exists already" });
      } else if (content !== null && this.#isExport(name, layer)) {
        const objection = (present: Buffer) =>
          digest(present) === layer.exported.get(name) ? undefined : "may track real objects: Planpad did not write it";
        real.push({ path: name, content, mode: 0o600, objection });
        exported.set(name, digest(content));
      } else {
        pretend.push({ path, content, isState: this.#isState(name) });
      }
    }
    // The cloud now has this state's objects as they are today, so the state must stay as it is too.
    const state = this.stateInUse;
    const stateText = this.files[state];
    if (CLOUD_FILE in wrote && !(state in wrote) && stateText !== undefined) {
      pretend.push({ path: this.#places.realPath(state), content: stateText, isState: true });
    }

    const write = prepareWrites(this.#setting.root, real);
    if (layer && (pretend.length || exported.size)) await layer.write(pretend, { exported, write });
    else if (real.length) await uninterrupted(write);
    await divided?.returnLent();
    const isFirstState = layer?.states.length === 0 && pretend.some(({ isState }) => isState);
    return isFirstState ? [FIRST_STATE] : [];
  }

  /** Finds out where the states are, which may take the engine, and reads the one in use. */
  async #findStates(opened: Layer): Promise<void> {
    const { root } = this.#setting;
    const [places, reader] = [this.#places, this.#reader];
    const backend = reader.mentions("backend") ? (await this.describe())?.localBackend : undefined;
    if (backend) this.workspace.advice.push(...places.useBackend(backend));
    this.#preferNamedState();

    const moved = places.isKnown ? await adoptStates(root, (name) => places.realPath(name)) : undefined;
    const layer = moved ? await Layer.open(root) : opened;
    this.#layer = layer;
    for (const path of moved ?? []) reader.forget(path);
    if (moved?.length) this.workspace.advice.push(movedAdvice(moved));
    if (reader.mentions("terraform_remote_state")) {
      this.#otherStates = await statesNear(root, this.#setting.start, reader.layered);
    }

    const name = this.stateInUse;
    const path = places.realPath(name);
    reader.addWorkspaces(places.workspaces);
    if (!layer.coversState(path)) reader.add(path);
    if (!layer.coversState(places.state) && path !== places.state) reader.note(places.state);
    this.#view = this.#look();

    if (layer.hasChangedBeneath(path)) this.workspace.advice.push(changedAdvice(path));
    const isReal = () => name in this.files && fingerprint(join(root, path)) !== layer.exported.get(path);
    if (layer.isCloudDerived && !layer.coversState(path) && isReal()) this.#unseenState = name;
  }

  async #shareCloud(layer: Layer): Promise<void> {
    const others = await layersNear(this.#setting.root, this.#setting.start);
    this.#sharedCloud = SharedCloud.of(layer.contents.get(CLOUD_FILE), others);
    if (!this.#sharedCloud) return;
    this.#view = this.#look();
    if (this.#sharedCloud.followsState && this.stateInUse in this.files) this.#unseenState = this.stateInUse;
  }

  /** A state that is typed is that very file, even if it has the name that a backend's state is given. */
  #preferNamedState(): void {
    const typed = this.#command.name === "show" ? this.#command.operands[0] : this.#lastValue("state");
    if (typed === DEFAULT_STATE) this.#places.state = DEFAULT_STATE;
    if (typed?.startsWith(`${WORKSPACES}/`)) this.#places.workspaces = WORKSPACES;
    if (typed !== undefined && !this.#command.name.startsWith("workspace")) this.#places.isKnown = true;
  }

  async #askUntilAnswered(request: Omit<Request, "files">, wishes: Partial<Disk>) {
    const { engine, env, dialect, seed, now } = this.#setting;
    for (;;) {
      const { files, disk } = this.#view;
      const result = await engine.run({ env, dialect, seed, now, ...request, files, disk: { ...disk, ...wishes } });
      const [first] = result.needed ?? [];
      if (first === undefined) return result;
      if (!this.#fetch(result.needed ?? [])) return this.#withoutFile(result, first);
    }
  }

  /** False if the engine would see no more than it did. */
  #fetch(names: string[]): boolean {
    const before = this.#wanted.size;
    for (const name of names) this.#wanted.add(name);
    const hasRead = this.#reader.fetch(names.map((name) => this.#places.realPath(name)));
    this.#view = this.#look();
    return hasRead || this.#wanted.size > before;
  }

  /** The engine's error for a file that it needs, with the reason if that is known only here. */
  #withoutFile<R extends Result>(result: R, name: string): R {
    const path = this.#places.realPath(name);
    if (!this.#places.isKnown && (name === DEFAULT_STATE || name.startsWith(`${WORKSPACES}/`))) {
      const { diagnostic } = new Refusal(
        Code.StateCannotBeFound,
        'The arguments of `backend "local"` cannot be worked out, so there is no telling which file holds the state.',
        "They can use only variables and local values. Set those variables with `-var` or `-var-file`.",
      );
      return { ...result, diagnostics: [...this.#inputErrors, diagnostic] };
    }
    const problem = this.#reader.problems.get(path);
    if (!problem) return result;
    const detail = `The answer depends on \`${path}\`. ${problem}`;
    return { ...result, diagnostics: [diagnosticOf("error", Code.FileThatIsNeededWasLeftOut, detail)] };
  }

  #look(): View {
    const covering = [...this.#otherStates, ...(this.#layer?.contents ?? [])];
    if (this.#sharedCloud) covering.push([CLOUD_FILE, this.#sharedCloud.text]);
    const { files, disk } = viewOf(this.#reader, covering, this.#places, this.#wanted);
    const unread = disk.unread?.filter((path) => !Object.hasOwn(this.#assumed, path));
    return { files: withWritten(files, this.#assumed), disk: { ...disk, unread } };
  }

  /** The engine's name for the state that the command works on. */
  get stateInUse(): string {
    const selected = String(this.files[CHOICE] ?? "").trim();
    // To `show`, `-state` is a switch.
    const named = this.#command.name === "show" ? undefined : this.#lastValue("state");
    return named ?? stateName(this.#setting.env.TF_WORKSPACE || selected || "default");
  }

  #isState(name: string): boolean {
    return fileKind(name) === "state" || name === this.stateInUse || this.#isStateOutput(name);
  }

  #isStateOutput(name: string): boolean {
    return STATE_OUTPUTS.some((flag) => name === this.#lastValue(flag));
  }

  /** Such a flag asks for a real file, unless it names a state that OpenTofu or Planpad would go on to use. */
  #isExport(name: string, layer: Layer): boolean {
    if (!this.#isStateOutput(name)) return false;
    const places = this.#places;
    const isInUse = [this.stateInUse, DEFAULT_STATE, places.state].includes(name);
    const isOfWorkspace = name.startsWith(`${WORKSPACES}/`) || places.workspaceStateName(name) !== undefined;
    return !isInUse && !isOfWorkspace && !layer.coversState(name);
  }

  #lastValue(flag: string): string | undefined {
    return this.#command.values(flag).at(-1);
  }
}

/** The files as they are after a command's writes. */
export function withWritten(files: Record<string, Content>, wrote: Result["wrote"]): Record<string, Content> {
  const entries = Object.entries({ ...files, ...wrote });
  return Object.fromEntries(entries.filter((entry): entry is [string, Content] => entry[1] !== null));
}

const FIRST_STATE = diagnosticOf(
  "advice",
  Code.StateIsPretend,
  `No cloud was called. The new state, and any files that providers wrote, are in \`${HOME}/\`, where OpenTofu and Terraform do not look. \`planpad reset\` drops them.`,
);

function movedAdvice(paths: string[]): Diagnostic {
  const named = paths.map((path) => `\`${path}\``).join(", ");
  const detail = `An earlier version of Planpad wrote ${named}. Pretend states are now kept in \`${HOME}/\`, where OpenTofu and Terraform do not look.`;
  return diagnosticOf("advice", Code.PretendStatesWereMoved, detail);
}

function changedAdvice(path: string): Diagnostic {
  const detail = `\`${path}\` has changed since Planpad's pretend state began. Commands go on using the pretend state, so they do not show that change.`;
  const hints = ["`planpad reset` drops the pretend layer, and commands then start from the real state."];
  return { ...diagnosticOf("advice", Code.RealStateHasChanged, detail), hints };
}
