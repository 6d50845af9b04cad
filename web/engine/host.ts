// The page's side of the engine: a queue of calls to a worker that is replaced whenever one fails.
//
// The worker starts on the first part of the engine, and is sent the others once the page has had a quiet moment.

import type { CompiledEngine } from "../../wasm/js/parts.js";
import { changesBetween, type Files } from "../files/contents.js";
import { startWorker } from "../start-worker.js";
import { Abandoned, TaskWorker } from "../task-worker.js";
import { firstPart, wholeEngine } from "./download.js";
import type { Message, Method } from "./protocol.js";
import { asWork, firstQuiet } from "./quiet.js";

/** All that an analysis depends on. The engine is a pure function, so this is enough to have it again. */
export interface Analysed {
  command: unknown;
  files: Files | undefined;
}

const CALL_SECONDS = 10;
/** Starting includes a download. */
const START_SECONDS = 120;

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
  /** Once every part has arrived. */
  #whole: CompiledEngine | undefined;
  readonly #name: string | undefined;

  /** A host for work on the side names its worker. */
  constructor(aside?: { name: string }) {
    this.#name = aside?.name;
    // If this fails, a call that needs a part fetches it, and reports what goes wrong.
    firstQuiet.then(() => this.#sendParts()).catch(() => undefined);
  }

  /** Runs `work` after all earlier work. Only code that runs inside it may call the worker. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => undefined);
    return done;
  }

  send(method: Method, argument: unknown, files?: Files): Promise<unknown> {
    return asWork(this.#ask(method, argument, files));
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

  async #sendParts(): Promise<void> {
    this.#whole = await wholeEngine();
    const message: Message = { parts: this.#whole.parts };
    await this.inTurn(async () => this.#worker?.alive && this.#worker.ask(message, CALL_SECONDS));
  }

  async #start(): Promise<TaskWorker> {
    this.#sent = new Map();
    this.#held = undefined;
    const worker = new TaskWorker(startWorker(new URL("./engine-worker.js", import.meta.url), this.#name));
    try {
      // Compiled here, so that a restart neither downloads nor compiles the engine again.
      await worker.ask({ engine: this.#whole ?? (await firstPart()) } satisfies Message, START_SECONDS);
    } catch (error) {
      worker.stop(new Abandoned());
      throw error;
    }
    this.#worker = worker;
    return worker;
  }
}
