// One download from other hosts, which a visitor has asked for. Loaded on demand.
//
// Invariants: the page reaches other hosts only through here. What is kept for offline use comes only from a download
// that was whole and passed its checks.
import { signal } from "@preact/signals";
import type { Network, Progress } from "../../wasm/js/download/client.js";

/** The service worker removes only caches whose names start with `planpad` and a space. */
const CACHE = "planpad-downloads";
/** Ten or so of the largest public modules, with the modules that they call. The oldest answers go first. */
const ANSWERS_KEPT = 3000;

/** The site's own mirror, if it has one. */
export const mirror = MIRROR || undefined;

/** `a, b and c`, for a button that must name whom it asks. */
export function listed(hosts: string[]): string {
  return new Intl.ListFormat("en-GB").format(hosts);
}

/** Reports its progress, and can be stopped. */
export class Transfer {
  /** Undefined until the first file is asked for. */
  readonly progress = signal<Progress | undefined>(undefined);
  readonly #controller = new AbortController();
  readonly #answers = new Map<string, Response>();

  /** Makes the work reject, with an error that says so. */
  stop(): void {
    this.#controller.abort(new Error("The download was stopped."));
  }

  get isStopped(): boolean {
    return this.#controller.signal.aborted;
  }

  get network(): Network {
    const onProgress = (progress: Progress) => (this.progress.value = progress);
    return {
      fetch: (url, init) => this.#fetch(String(url), init),
      mirror,
      signal: this.#controller.signal,
      onProgress,
    };
  }

  /** Keeps the answers for when a host cannot be reached. Without room or a cache, they are only not kept. */
  async keep(): Promise<void> {
    try {
      const cache = await caches.open(CACHE);
      await Promise.allSettled([...this.#answers].map(([url, answer]) => cache.put(url, answer)));
      for (const request of (await cache.keys()).slice(0, -ANSWERS_KEPT)) await cache.delete(request);
    } catch {
      // The files are in the workspace, which is saved.
    }
  }

  /** The host comes first, so that the newest version is never hidden by an old list. */
  async #fetch(url: string, init: RequestInit | undefined): Promise<Response> {
    try {
      const answer = await fetch(url, init);
      if (answer.ok && answer.body) return this.#noted(url, answer.body);
      return answer;
    } catch (error) {
      const kept = await globalThis.caches?.match(url, { cacheName: CACHE }).catch(() => undefined);
      if (kept) return kept;
      throw error;
    }
  }

  /** Copies a body as it is read. A clone would not do, since it is aborted with its request. */
  #noted(url: string, body: ReadableStream<Uint8Array<ArrayBuffer>>): Response {
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    const copier = new TransformStream<Uint8Array<ArrayBuffer>>({
      transform(chunk, controller) {
        chunks.push(chunk);
        controller.enqueue(chunk);
      },
      flush: () => void this.#answers.set(url, new Response(new Blob(chunks))),
    });
    return new Response(body.pipeThrough(copier));
  }
}
