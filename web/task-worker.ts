// A worker that answers one message at a time and can be stopped in the middle.

/** An answer, a failure, a sign that the worker is only waiting for a download, or how far it has come. */
export type WorkerReply =
  { value: unknown } | { error: string } | { waiting: true } | { blocked: true } | { progress: unknown };

const PULSE_MS = 500;
/** Pulses stop after two minutes, so that a download that has stalled still times out. */
const PULSES = 240;

/** Why a task was stopped from outside, rather than failing by itself. */
export class Abandoned extends Error {}

/** The page's side. A task that computes for too long ends the worker. */
export class TaskWorker {
  /** Hears what the task passes to `report`. */
  onProgress: ((progress: unknown) => void) | undefined;
  readonly #worker: Worker;
  #task: { resolve(value: unknown): void; reject(error: Error): void } | undefined;
  #stopped: Error | undefined;
  #heardAt = 0;
  /** The task is given this much more time, which does not count as computing. */
  #restartTimer: ((graceMilliseconds?: number) => void) | undefined;

  constructor(worker: Worker) {
    this.#worker = worker;
    worker.onmessage = ({ data }: MessageEvent<WorkerReply>) => {
      if ("error" in data) this.stop(new Error(data.error));
      else if ("waiting" in data) this.#restartTimer?.();
      else if ("blocked" in data) this.#restartTimer?.(PULSES * PULSE_MS);
      else if ("progress" in data) this.#advance(data.progress);
      else this.#task?.resolve(data.value);
    };
    worker.onerror = (event) => this.stop(new Error(event.message || "its script could not be loaded"));
  }

  /** Any failure ends the worker for good, since what it holds can no longer be trusted. */
  get alive(): boolean {
    return !this.#stopped;
  }

  /** For how long the task has been computing without a break. */
  get busyMilliseconds(): number {
    return this.#task ? performance.now() - this.#heardAt : 0;
  }

  /** The caller waits for each answer before it asks again. Time spent waiting for a download does not count. */
  async ask(message: unknown, seconds: number): Promise<unknown> {
    if (this.#stopped) throw this.#stopped;
    let timer: ReturnType<typeof setTimeout> | undefined;
    this.#restartTimer = (grace = 0) => {
      this.#heardAt = performance.now() + grace;
      clearTimeout(timer);
      timer = setTimeout(() => this.stop(new Error(`it took more than ${seconds} seconds`)), grace + seconds * 1000);
    };
    this.#restartTimer();
    try {
      return await new Promise((resolve, reject) => {
        this.#task = { resolve, reject };
        this.#worker.postMessage(message);
      });
    } finally {
      clearTimeout(timer);
      this.#task = undefined;
      this.#restartTimer = undefined;
    }
  }

  stop(reason: Error): void {
    this.#stopped ??= reason;
    this.#worker.terminate();
    this.#task?.reject(reason);
  }

  #advance(progress: unknown): void {
    this.#restartTimer?.();
    if (progress !== undefined && this.alive) this.onProgress?.(progress);
  }
}

/** For a long task in the worker: tells the page how far it has come, and so starts its limit on time afresh. */
export function report(progress: unknown): void {
  self.postMessage({ progress } satisfies WorkerReply);
}

/** For a download that blocks the worker, so that no pulse can tell the page of it. */
export function whileWaiting(download: () => void): void {
  self.postMessage({ blocked: true } satisfies WorkerReply);
  download();
  self.postMessage({ waiting: true } satisfies WorkerReply);
}

/** The worker's side: replies to each message with what `answer` gives or throws. */
export function serve<Message>(answer: (message: Message) => unknown): void {
  self.onmessage = async ({ data }: MessageEvent<Message>) => {
    // A timer cannot fire while the worker computes, so a pulse proves that it is only waiting.
    let left = PULSES;
    const pulse = setInterval(() => left-- > 0 && self.postMessage({ waiting: true } satisfies WorkerReply), PULSE_MS);
    try {
      self.postMessage({ value: await answer(data) } satisfies WorkerReply);
    } catch (error) {
      self.postMessage({ error: String(error) } satisfies WorkerReply);
    } finally {
      clearInterval(pulse);
    }
  };
}
