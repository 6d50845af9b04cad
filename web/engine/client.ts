// One workspace's view of the engine. All the clients of a page share one worker.
//
// Invariant: a question is answered from this client's latest analysis, whatever other clients have asked since.
import type { QueryAnswer, QueryArgument, QueryName, Session } from "../../wasm/js/session-types.js";
import type { Request } from "../../wasm/js/types.js";
import type { Files } from "../files/contents.js";
import { Abandoned } from "../task-worker.js";
import type { AtOnce } from "./at-once.js";
import { type Analysed, EngineHost } from "./host.js";
import type { Answer, Calls, Command, Method } from "./protocol.js";

const sharedHost = new EngineHost();

let atOnce: AtOnce | undefined;
/** That happens at the first key, and only once: without it the worker answers all the same, a frame later. */
let hasAskedForAtOnce = false;

/** Remembers its latest analysis, so that the shared worker can compute it again when another client has used it. */
export class EngineClient {
  readonly #host: EngineHost;
  readonly #readsAnalysis: boolean;
  #latest: Analysed | undefined;
  #analyzing = false;
  /** Whether the worker is busy with a call of this client's. */
  #hasTurn = false;
  #isClosed = false;
  #isKeyDown = false;

  /** Without `readsAnalysis`, the questions before its first analysis need none, so the worker keeps the one it holds. */
  constructor(host = sharedHost, { readsAnalysis = true } = {}) {
    this.#host = host;
    this.#readsAnalysis = readsAnalysis;
  }

  /** False before the first analysis, and after one that failed. */
  get hasAnalysis(): boolean {
    return this.#latest !== undefined;
  }

  /** `run`, `step` and `analyze` need `files`. */
  call<M extends Method>(method: M, argument: Parameters<Calls[M]>[0], files?: Files): Promise<Answer<M>> {
    const isTyped = method === "analyze" && this.#isKeyDown && this.hasAnalysis;
    const answer = isTyped && files && atOnce ? this.#analyzeTyped(atOnce, argument as Command, files) : undefined;
    return (answer ?? this.#inTurn(method, argument, files)) as Promise<Answer<M>>;
  }

  /** While a key is down in `editor`, a small workspace is analysed on the page's thread, in time for the key's frame. */
  followKeys(editor: HTMLElement): void {
    const press = () => {
      this.#isKeyDown = true;
      if (hasAskedForAtOnce) return;
      hasAskedForAtOnce = true;
      import("./at-once.js").then(async ({ AtOnce }) => (atOnce = await AtOnce.start())).catch(() => undefined);
    };
    // Before the editor's own listener, which makes some edits itself.
    editor.addEventListener("keydown", press, { capture: true });
    for (const type of ["keyup", "focusout"]) editor.addEventListener(type, () => (this.#isKeyDown = false));
  }

  /** Runs a command as the page does, which is whatever `required_version` asks for. */
  run({ files, ...command }: Request): Promise<Answer<"run">> {
    return this.call("run", { ...command, page: true }, new Map(Object.entries(files)));
  }

  /** As `run`, for a caller that does not read the plan's JSON. */
  step({ files, ...command }: Request): Promise<Answer<"step">> {
    return this.call("step", command, new Map(Object.entries(files)));
  }

  /** Asks about the latest analysis, after the calls that are already waiting. */
  ask<N extends QueryName>(name: N, argument: QueryArgument<N>): Promise<QueryAnswer<N>> {
    return this.call("ask", [name, argument] as never) as Promise<QueryAnswer<N>>;
  }

  /** The same, for code that the page shares with the command line. */
  get asker(): Pick<Session, "ask"> {
    return { ask: ([name, argument]) => this.ask(name, argument) };
  }

  /** Stops this client's analysis if it has computed for this long. Its call rejects with `Abandoned`. */
  abandonAnalysisAfter(milliseconds: number): void {
    if (this.#analyzing) this.#host.abandonAfter(milliseconds);
  }

  /** Ends the call that the worker is computing, if it is this client's. It rejects with `Abandoned`. */
  interrupt(): void {
    if (this.#hasTurn) this.#host.abandonAfter(0);
  }

  /** As `interrupt`, and every later call rejects too. */
  close(): void {
    this.#isClosed = true;
    this.interrupt();
  }

  #inTurn(method: Method, argument: unknown, files: Files | undefined): Promise<unknown> {
    return this.#host.inTurn(() => {
      if (this.#isClosed) throw new Abandoned();
      this.#hasTurn = true;
      return this.#send(method, argument, files).finally(() => (this.#hasTurn = false));
    });
  }

  async #analyzeTyped(near: AtOnce, command: Command, files: Files): Promise<unknown> {
    const analysis = near.analyze(command, files);
    if (!analysis) return this.#inTurn("analyze", command, files).finally(() => void near.catchUp());
    // The worker makes it too, but only when it is asked about it. Questions that wait already are about the last one.
    void this.#host.inTurn(async () => (this.#latest = { command, files }));
    return analysis;
  }

  async #send(method: Method, argument: unknown, files: Files | undefined): Promise<unknown> {
    if (method === "run" || method === "step") return this.#host.send(method, argument, files);
    if (method === "analyze") return this.#analyze({ command: argument, files });
    if (this.#readsAnalysis || this.#latest) await this.#host.restore(this.#latest);
    return this.#host.send(method, argument);
  }

  async #analyze(analysed: Analysed): Promise<unknown> {
    this.#latest = undefined;
    this.#analyzing = true;
    try {
      const analysis = await this.#host.analyze(analysed);
      this.#latest = analysed;
      return analysis;
    } finally {
      this.#analyzing = false;
    }
  }
}
