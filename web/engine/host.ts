// The page's side of the engine: a queue of calls to a worker that is replaced whenever one fails.
import { compileEngine } from "../../wasm/js/compile.js";
import type { Content } from "../../wasm/js/types.js";
import { Abandoned, startWorker, TaskWorker } from "../task-worker.js";
import type { FileChanges, Message, Method } from "./protocol.js";

export type Files = ReadonlyMap<string, Content>;

/** All that an analysis depends on. The engine is a pure function, so this is enough to have it again. */
export interface Analysed {
  command: unknown;
  files: Files | undefined;
}

const CALL_SECONDS = 10;
/** Starting includes a download. */
const START_SECONDS = 120;

const NOTHING: Analysed = { command: { args: ["plan"] }, files: new Map() };

export class EngineHost {
  #worker: TaskWorker | undefined;
  /** The files that the worker holds. */
  #sent: Files = new Map();
  /** The analysis that the worker holds. */
  #held: Analysed | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** Only work that has its turn may send anything. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => undefined);
    return done;
  }

  async send(method: Method, argument: unknown, files?: Files): Promise<unknown> {
    const worker = this.#worker?.alive ? this.#worker : await this.#start();
    const changes = files ? changesBetween(this.#sent, files) : [];
    if (files) this.#sent = files;
    return worker.ask({ method, argument, changes } satisfies Message, CALL_SECONDS);
  }

  async analyze(analysed: Analysed): Promise<unknown> {
    const analysis = await this.send("analyze", analysed.command, analysed.files);
    this.#held = analysed;
    return analysis;
  }

  /** Makes this the analysis that the worker holds, if another or a restart has taken its place. */
  async restore(analysed = NOTHING): Promise<void> {
    if (this.#held !== analysed || !this.#worker?.alive) await this.analyze(analysed);
  }

  abandonAfter(milliseconds: number): void {
    if (this.#worker?.alive && this.#worker.busyMilliseconds > milliseconds) this.#worker.stop(new Abandoned());
  }

  async #start(): Promise<TaskWorker> {
    this.#sent = new Map();
    this.#held = undefined;
    const worker = new TaskWorker(startWorker(new URL("./engine-worker.js", import.meta.url)));
    try {
      // Compiled here, so that a restart neither downloads nor compiles the engine again.
      await worker.ask({ module: await compileEngine() } satisfies Message, START_SECONDS);
    } catch (error) {
      worker.stop(new Abandoned());
      throw error;
    }
    this.#worker = worker;
    return worker;
  }
}

export function changesBetween(before: Files, after: Files): FileChanges {
  const changes: FileChanges = [...after].filter(([path, content]) => before.get(path) !== content);
  for (const path of before.keys()) if (!after.has(path)) changes.push([path, null]);
  return changes;
}
