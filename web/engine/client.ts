// The page's side of the engine: a queue of calls to a worker that is replaced whenever one fails.
import { compileEngine } from "../../wasm/js/compile.js";
import type { QueryAnswer, QueryArgument, QueryName } from "../../wasm/js/queries/index.js";
import type { Content } from "../../wasm/js/types.js";
import { Abandoned, TaskWorker } from "../task-worker.js";
import type { Answer, Calls, FileChanges, Message, Method } from "./protocol.js";

export type Files = ReadonlyMap<string, Content>;

const CALL_SECONDS = 10;
/** Starting includes a download. */
const START_SECONDS = 120;

export class EngineClient {
  #worker: TaskWorker | undefined;
  /** The files that the worker holds. */
  #sent: Files = new Map();
  #queue: Promise<unknown> = Promise.resolve();
  #analyzing = false;
  #hasAnalysis = false;

  /** False after a restart, which takes the latest analysis with it. */
  get hasAnalysis(): boolean {
    return this.#hasAnalysis && this.#worker?.alive === true;
  }

  /** `run` and `analyze` need `files`. */
  call<M extends Method>(method: M, argument: Parameters<Calls[M]>[0], files?: Files): Promise<Answer<M>> {
    const answer = this.#queue.then(() => this.#send(method, argument, files));
    this.#queue = answer.catch(() => undefined);
    return answer as Promise<Answer<M>>;
  }

  /** Asks about the latest analysis, after the calls that are already waiting. */
  ask<N extends QueryName>(name: N, argument: QueryArgument<N>): Promise<QueryAnswer<N>> {
    return this.call("ask", [name, argument] as never) as Promise<QueryAnswer<N>>;
  }

  /** Stops an analysis that has computed for this long. Its call rejects with `Abandoned`. */
  abandonAnalysisAfter(milliseconds: number): void {
    if (this.#analyzing && this.#worker && this.#worker.busyMilliseconds > milliseconds) {
      this.#worker.stop(new Abandoned());
    }
  }

  async #send(method: Method, argument: unknown, files: Files | undefined): Promise<unknown> {
    const worker = this.#worker?.alive ? this.#worker : await this.#start();
    const changes = files ? changesBetween(this.#sent, files) : [];
    if (files) this.#sent = files;
    this.#analyzing = method === "analyze";
    try {
      const answer = await worker.ask({ method, argument, changes } satisfies Message, CALL_SECONDS);
      if (method === "analyze") this.#hasAnalysis = true;
      return answer;
    } finally {
      this.#analyzing = false;
    }
  }

  async #start(): Promise<TaskWorker> {
    this.#sent = new Map();
    this.#hasAnalysis = false;
    const worker = new TaskWorker(new Worker(new URL("./engine-worker.js", import.meta.url), { type: "module" }));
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
