// Asks other hosts, within limits, and says in plain words why an answer could not be had.
//
// Invariant: a request is a plain GET with no credentials, no referrer and no added header.
import { diagnosticOf, type Headline } from "../diagnostics.js";
import * as Code from "../generated/codes.js";
import type { Diagnostic, Progress } from "../types.js";
import { addressOf, type Host, hostName } from "./hosts.js";

/** How long a host may stay silent, before or during an answer. */
const PATIENCE_MS = 15_000;
/** The size of one answer. GitHub's longest list of files has 7 MB. */
export const MAX_ANSWER_BYTES = 20 << 20;

/** How to reach other hosts. */
export interface Network {
  fetch: typeof fetch;
  /** The base address of a mirror of all hosts. */
  mirror?: string;
  /** Once it is aborted, the download rejects with its reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export type { Progress };

/** Only `absent` says that asking again is of no use. */
export type FailureKind = "absent" | "refused" | "limited" | "unreachable" | "damaged" | "too-large";

/** Why something could not be downloaded. Its message is whole sentences, with code between backticks. */
export class DownloadError extends Error {
  readonly kind: FailureKind;
  readonly diagnostic: Diagnostic;

  constructor(kind: FailureKind, detail: string, headline: Headline = Code.DownloadFailed) {
    super(detail);
    this.kind = kind;
    this.diagnostic = diagnosticOf("error", headline, detail);
  }
}

/** Its methods reject with a `DownloadError`, or with the reason of the network's signal. */
export class Client {
  readonly network: Network;

  constructor(network: Network) {
    this.network = network;
  }

  /** `path` is already escaped, and has no leading slash. */
  async json(host: Host, path: string): Promise<unknown> {
    const bytes = await this.bytes(host, path);
    try {
      return JSON.parse(new TextDecoder().decode(bytes));
    } catch {
      throw this.malformed(host);
    }
  }

  /** The error for an answer that is not what its host documents. */
  malformed(host: Host): DownloadError {
    return new DownloadError(
      "damaged",
      `The answer of ${this.nameOf(host)} was cut off, or is not what was asked for.`,
    );
  }

  /** The host that is really asked, for a message. */
  nameOf(host: Host): string {
    return hostName(host, this.network.mirror);
  }

  /** The body of the answer. Reading stops as soon as it has more than `limit` bytes. */
  async bytes(host: Host, path: string, limit = MAX_ANSWER_BYTES): Promise<Uint8Array<ArrayBuffer>> {
    const { fetch, mirror, signal } = this.network;
    signal?.throwIfAborted();
    const name = this.nameOf(host);
    const watch = new Watch(name, signal);
    let hasAnswered = false;
    try {
      const settings = { credentials: "omit", referrerPolicy: "no-referrer", signal: watch.signal } as const;
      const response = await watch.wait(fetch(addressOf(host, path, mirror), settings));
      hasAnswered = true;
      if (!response.ok) throw refusalOf(name, response);
      return await readBody(response, watch, limit, name);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof DownloadError) throw error;
      if (hasAnswered) throw new DownloadError("damaged", `The answer of ${name} was cut off.`);
      if (error instanceof Error && error.name === "TimeoutError") throw timedOut(name);
      throw new DownloadError("unreachable", `${name} could not be reached. Check the connection, and try again.`);
    } finally {
      watch.end();
    }
  }
}

/** The answer of the first route that gives one. Something is `absent` only if every route says so. */
export async function firstOf<T>(routes: (() => Promise<T>)[]): Promise<T> {
  const failures: DownloadError[] = [];
  for (const route of routes) {
    try {
      return await route();
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      failures.push(error);
    }
  }
  throw failures.find(({ kind }) => kind !== "absent") ?? failures[0];
}

/** Ends one request when its host goes silent or the caller gives up, even if `fetch` ignores its signal. */
class Watch {
  readonly #controller = new AbortController();
  readonly #name: string;
  readonly #outer: AbortSignal | undefined;

  constructor(name: string, outer: AbortSignal | undefined) {
    this.#name = name;
    this.#outer = outer;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  wait<T>(step: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const settle = (finish: () => void) => {
        clearTimeout(timer);
        this.#outer?.removeEventListener("abort", onAbort);
        finish();
      };
      const onAbort = () => settle(() => reject(this.#outer?.reason));
      const timer = setTimeout(() => settle(() => reject(timedOut(this.#name))), PATIENCE_MS);
      this.#outer?.addEventListener("abort", onAbort);
      Promise.resolve(step).then(
        (value) => settle(() => resolve(value)),
        (error) => settle(() => reject(error)),
      );
    });
  }

  end(): void {
    this.#controller.abort();
  }
}

async function readBody(response: Response, watch: Watch, limit: number, name: string) {
  const reader = response.body?.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  while (reader) {
    const { value } = await watch.wait(reader.read());
    if (!value) break;
    size += value.length;
    if (size > limit) throw new DownloadError("too-large", `The answer of ${name} is larger than it may be.`);
    chunks.push(value);
  }
  const whole = new Uint8Array(size);
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

function timedOut(name: string): DownloadError {
  return new DownloadError("unreachable", `The request to ${name} timed out. Try again.`);
}

function refusalOf(name: string, { status, headers }: Response): DownloadError {
  // GitHub's API says with 422 that a branch does not exist.
  if (status === 404 || status === 422) {
    return new DownloadError("absent", `${name} did not find it (status ${status}). It may be private, or misspelt.`);
  }
  if (status === 429 || (status === 403 && headers.get("x-ratelimit-remaining") === "0")) {
    const detail = `${name} has had too many requests from this address (status ${status}). Try again later.`;
    return new DownloadError("limited", detail);
  }
  if (status === 401 || status === 403) return new DownloadError("refused", `${name} refused it (status ${status}).`);
  return new DownloadError("unreachable", `${name} failed with status ${status}. Try again later.`);
}
