// The page's side of the engine: a queue of calls to a worker that is replaced whenever one fails.
//
// The worker starts on the first part of the engine. A call that crashes there is made again on the whole.

import { isKind } from "../../wasm/js/diagnostics.js";
import * as Code from "../../wasm/js/generated/codes.js";
import type { Result } from "../../wasm/js/types.js";
import { changesBetween, type Files } from "../files/contents.js";
import { startWorker } from "../start-worker.js";
import { Abandoned, Crashed, TaskWorker } from "../task-worker.js";
import { firstPart, wholeEngine } from "./download.js";
import type { Message, Method } from "./protocol.js";

/** All that an analysis depends on. The engine is a pure function, so this is enough to have it again. */
export interface Analysed {
  command: unknown;
  files: Files | undefined;
}

const CALL_SECONDS = 10;
/** Starting includes a download. */
const START_SECONDS = 120;

/** The download of the rest waits, so that it does not slow what the first plan still needs, such as a table. */
const REST_AFTER_MS = 1000;

const NOTHING: Analysed = { command: { args: ["plan"] }, files: new Map() };

/** Owns the worker, and tracks its files so that each call sends only those that changed. */
export class EngineHost {
  /** Hears the progress of a long call. */
  onProgress: ((progress: unknown) => void) | undefined;
  #isClosed = false;
  #worker: TaskWorker | undefined;
  /** The files that the worker holds. */
  #sent: Files = new Map();
  /** The analysis that the worker holds. */
  #held: Analysed | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #whole: WebAssembly.Module | undefined;
  #hasAskedForRest = false;
  readonly #name: string | undefined;

  /** A host for work on the side names its worker, and skips the first part. */
  constructor(aside?: { name: string; whole: WebAssembly.Module }) {
    this.#name = aside?.name;
    this.#whole = aside?.whole;
  }

  /** Runs `work` after all earlier work. Only code that runs inside it may call the worker. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => undefined);
    return done;
  }

  async send(method: Method, argument: unknown, files?: Files): Promise<unknown> {
    if (this.#whole) return this.#ask(method, argument, files);
    // A query has no files: it reads the analysis, which the new worker must then compute again.
    const held = files ? undefined : this.#held;
    try {
      const answer = await this.#ask(method, argument, files);
      // `run` reports a crash as a diagnostic. The other calls throw.
      const hasCrashed =
        (method === "run" || method === "step") && isKind((answer as Result).diagnostics[0], Code.InternalError);
      if (!hasCrashed) {
        this.#fetchRestSoon();
        return answer;
      }
    } catch (error) {
      if (!(error instanceof Crashed)) throw error;
    }
    await this.#goWhole(held);
    return this.#ask(method, argument, files);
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

  /** Ends the worker for good. Every call, under way or later, rejects with `Abandoned`. */
  close(): void {
    this.#isClosed = true;
    this.#worker?.stop(new Abandoned());
  }

  abandonAfter(milliseconds: number): void {
    if (this.#worker?.alive && this.#worker.busyMilliseconds > milliseconds) this.#worker.stop(new Abandoned());
  }

  async #ask(method: Method, argument: unknown, files: Files | undefined): Promise<unknown> {
    const worker = this.#worker?.alive ? this.#worker : await this.#start();
    if (this.#isClosed) this.close();
    worker.onProgress = this.onProgress;
    const changes = files ? changesBetween(this.#sent, files) : [];
    if (files) this.#sent = files;
    return worker.ask({ method, argument, changes } satisfies Message, CALL_SECONDS);
  }

  /** If this fails, the first call that needs the rest fetches it, and reports what goes wrong. */
  #fetchRestSoon(): void {
    if (this.#hasAskedForRest) return;
    this.#hasAskedForRest = true;
    const change = () => this.inTurn(async () => this.#whole ?? this.#goWhole(this.#held));
    setTimeout(
      () =>
        wholeEngine()
          .then(change)
          .catch(() => undefined),
      REST_AFTER_MS,
    );
  }

  async #goWhole(held: Analysed | undefined): Promise<void> {
    this.#worker?.stop(new Abandoned());
    this.#whole = await wholeEngine();
    if (held) await this.analyze(held);
  }

  async #start(): Promise<TaskWorker> {
    this.#sent = new Map();
    this.#held = undefined;
    const worker = new TaskWorker(startWorker(new URL("./engine-worker.js", import.meta.url), this.#name));
    try {
      // Compiled here, so that a restart neither downloads nor compiles the engine again.
      await worker.ask({ module: this.#whole ?? (await firstPart()).module } satisfies Message, START_SECONDS);
    } catch (error) {
      worker.stop(new Abandoned());
      throw error;
    }
    this.#worker = worker;
    return worker;
  }
}
