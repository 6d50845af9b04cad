// Takes steps: runs a command, edits the cloud or moves the clock, and notes it on the timeline.
//
// Invariant: one step at a time, each starting from what the last one wrote.

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { refusal } from "../../wasm/js/diagnostics.js";
import { fileKind, isHcl } from "../../wasm/js/file-kind.js";
import * as Code from "../../wasm/js/generated/codes.js";
import type { CloudEdit } from "../../wasm/js/generated/types.js";
import { digestOf } from "../../wasm/js/scenario/checksum.js";
import { CLOUD_FILE } from "../../wasm/js/scenario/scenario.js";
import type { Content } from "../../wasm/js/types.js";
import type { Editor } from "../editor/editor.js";
import type { EngineClient } from "../engine/client.js";
import type { Answer } from "../engine/protocol.js";
import { isBookkeeping, shortened } from "../files/paths.js";
import type { Transfer } from "../open/transfer.js";
import { count, messageOf } from "../words.js";
import { afterChdir, type Flags, GENERATE, inRoot, rootOf, valueOfFlag, without } from "./flags.js";
import type { Notices } from "./notices.js";
import type { Planner } from "./planner.js";
import { type Command, contentsOf, type Moment, type Step, type Timeline, withWritten } from "./timeline.js";
import type { Workspace, WorkspaceFile } from "./workspace.js";

/** The result of a command, with the fields that only the page gets. */
export type Ran = Answer<"step"> & {
  /** An `init` or a `get` has done nothing, because it would have to ask other hosts. */
  needsConsent?: true;
};

interface Parts {
  engine: EngineClient;
  workspace: Workspace;
  planner: Planner;
  editor: Editor;
  timeline: Timeline;
  notices: Notices;
  unplayed: ReadonlySignal<unknown>;
}

const NOT_REPLAYED = "The earlier steps have not been replayed, so no new one can follow them. The Plan tab says why.";
const WAY_TO_EDIT = "Open it in the playground to try that.";

/** Queues the steps that the user asks for, and writes their results into the workspace. */
export class Runner {
  readonly #pending = signal(0);
  readonly busy = computed(() => this.#pending.value > 0);
  /** The download that an `init` is waiting for. */
  readonly transfer = signal<Transfer | undefined>(undefined);
  readonly #parts: Parts;
  #queue: Promise<unknown> = Promise.resolve();
  /** Goes up when other work is loaded. A step that began under an earlier number must change nothing. */
  #era = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /**
   * Runs a command with the page's inputs and clock, and keeps what it wrote, also if it failed. Only a button that
   * names the hosts may pass `mayDownload`.
   */
  run(args: string[], mayDownload = false): Promise<Ran> {
    const { planner, timeline, workspace } = this.#parts;
    return this.#inTurn(async (era) => {
      if (!this.#ready(era)) return refusal(Code.EngineStopped, NOT_REPLAYED);
      const [before, env] = [timeline.capture(), planner.environment];
      const dialect = planner.dialect.peek();
      const result = await this.#ask(args, env, before, mayDownload);
      if (!isStep(result) || era !== this.#era) return result;
      if (isInstall(args)) {
        // Not a step, because a replay never downloads, and `-backend-config` may hold credentials. A link holds the
        // files that it wrote, without the modules, and its receiver is asked.
        workspace.change(new Map(Object.entries(result.wrote).map(([path, content]) => [path, fileOf(content)])));
        return result;
      }
      if (workspace.readOnly)
        return refusal(Code.ThisExampleIsReadOnly, `\`${afterChdir(args)[0]}\` would change it. ${WAY_TO_EDIT}`);

      const generated = generatedFile(args, result, before);
      const step = stepOf(before, { args, dialect, env, result });
      batch(() => {
        this.#take(step, result.wrote);
        const { flags } = planner;
        flags.value = flags.value === before.flags ? step.after.flags : unspent(flags.value, result, generated);
        if (generated) workspace.active.value = generated;
      });
      return result;
    });
  }

  /** What a command would do. Nothing is kept. */
  preview(args: string[]): Promise<Ran> {
    const moment = this.#parts.timeline.capture();
    return this.#ask(inRoot(moment.flags, args), this.#parts.planner.environment, moment);
  }

  /** Resolves to the reason if the engine refuses the edit. */
  editCloud(label: string, edit: CloudEdit): Promise<string | undefined> {
    const { planner, timeline, notices } = this.#parts;
    return this.#changeInTurn(async (era) => {
      const before = timeline.capture();
      const planned = planner.planned.value;
      const answer = planned && (await planner.ask(planned, "cloud.edit", edit));
      if (era !== this.#era) return undefined;
      if (!answer) return void notices.fail("The cloud could not be read, so it was left as it is.");
      if ("refusal" in answer) return answer.refusal;
      const wrote = { [CLOUD_FILE]: answer.file };
      batch(() => this.#take({ label, before, after: withWritten(before, wrote) }, wrote));
      return undefined;
    });
  }

  moveClock(to: (now: string) => string): Promise<void> {
    const { planner, timeline, notices } = this.#parts;
    return this.#changeInTurn(async (era) => {
      if (!this.#ready(era)) return void notices.fail(NOT_REPLAYED);
      const before = timeline.capture();
      const now = to(before.now);
      if (now === before.now) return;
      batch(() => {
        timeline.record({ label: "clock", before, after: { ...before, now } });
        planner.now.value = now;
      });
    });
  }

  /** Resolves when the steps asked for so far have been taken. */
  async idle(): Promise<void> {
    await this.#queue;
  }

  /** Keeps the steps that are under way from changing the work that has replaced theirs. */
  forget(): void {
    this.#era += 1;
    this.transfer.peek()?.stop();
  }

  #ready(era: number): boolean {
    return era === this.#era && !this.#parts.unplayed.peek();
  }

  /** For a step that is known to be a change before it is taken. */
  async #changeInTurn<T>(step: (era: number) => Promise<T>): Promise<T | undefined> {
    const { workspace, notices } = this.#parts;
    if (workspace.readOnly) return void notices.tell(`This example is read-only. ${WAY_TO_EDIT}`);
    return this.#inTurn(step);
  }

  #inTurn<T>(step: (era: number) => Promise<T>): Promise<T> {
    const era = this.#era;
    this.#pending.value += 1;
    // A step takes its inputs from the live plan, so it waits for that to catch up with the files.
    const done = this.#queue
      .then(() => this.#parts.planner.settled())
      .then(() => step(era))
      .finally(() => (this.#pending.value -= 1));
    this.#queue = done.catch(() => undefined);
    return done;
  }

  async #ask(args: string[], env: Record<string, string>, moment: Moment, mayDownload = false): Promise<Ran> {
    const { engine, planner } = this.#parts;
    try {
      const command = {
        args,
        env,
        now: moment.now,
        seed: planner.seed.peek(),
        dialect: planner.dialect.peek(),
      };
      if (!isInstall(args)) return await engine.call("step", command, contentsOf(moment));
      const { install } = await import("../open/install.js");
      const files = Object.fromEntries(contentsOf(moment));
      return await install(engine, { ...command, files }, this.transfer, mayDownload);
    } catch (error) {
      return refusal(Code.EngineStopped, `${messageOf(error)}. Your files are unchanged.`);
    }
  }

  #take(step: Step, wrote: Record<string, Content | null>): void {
    const { workspace, timeline, editor } = this.#parts;
    timeline.record(step);
    const plain = new Map<string, WorkspaceFile | undefined>();
    const editedMeanwhile = new Map<string, WorkspaceFile | undefined>();
    for (const [path, content] of Object.entries(wrote)) {
      const current = workspace.contents.value.get(path);
      const file = fileOf(content);
      // The user's own text goes through the editor, so that its undo history has the change.
      if (current !== step.before.files.get(path)?.content) editedMeanwhile.set(path, file);
      else if (typeof current !== "string" || typeof content !== "string" || isBookkeeping(path)) plain.set(path, file);
      else editor.rewrite(path, content);
    }
    workspace.change(plain);
    if (!editedMeanwhile.size) return;
    const message = `That overwrote ${count(editedMeanwhile.size, "file")} that you edited while it ran.`;
    workspace.changeWithUndo(editedMeanwhile, message, "Bring back");
  }
}

function fileOf(content: Content | null): WorkspaceFile | undefined {
  return content === null ? undefined : { content };
}

function isInstall(args: string[]): boolean {
  return ["init", "get"].includes(afterChdir(args)[0] ?? "");
}

/** The worker gives it with most results, since it takes a while for a large state. */
export function digestOfStep(result: Pick<Ran, "ok" | "wrote" | "digest">): string {
  return result.digest ?? digestOf(result);
}

/** Whether a command belongs on the timeline: it applied a plan, or wrote a file. */
export function isStep({ ok, events, wrote }: Ran): boolean {
  return (ok && events !== undefined) || Object.keys(wrote).length > 0;
}

/** The timeline's step for a command that has run. It changes nothing itself. */
export function stepOf(before: Moment, command: Command): Step {
  const { args, result } = command;
  const flags = unspent(before.flags, result, generatedFile(args, result, before));
  return { label: labelOf(args), before, after: { ...withWritten(before, result.wrote), flags }, command };
}

/**
 * Drops the flags that a command has used up. A `-replace` that stayed on would replace the new object again, and
 * `-generate-config-out` would refuse to overwrite the new file.
 */
function unspent(flags: Flags, { steps: operations }: Ran, generated: string | undefined): Flags {
  const created = operations?.filter(({ action, outcome }) => action === "create" && outcome === "done");
  const spent = new Set(created?.map(({ address }) => `-replace=${address}`));
  return (generated ? without(flags, GENERATE) : flags).filter((flag) => !spent.has(flag));
}

function generatedFile(args: string[], { wrote }: Ran, before: Moment): string | undefined {
  if (valueOfFlag(args, GENERATE) === undefined) return undefined;
  return Object.keys(wrote).find(
    (path) => !before.files.has(path) && fileKind(path) === "configuration" && isHcl(path),
  );
}

function labelOf(args: string[]): string {
  const [command = "", second] = afterChdir(args);
  const name = command === "state" || command === "workspace" ? `${command} ${second}` : command;
  const root = rootOf(args.slice(0, 1));
  return root === "." ? name : `${name} in ${shortened(root)}`;
}
