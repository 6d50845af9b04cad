// A second instance of the engine, on the page's own thread, for the keystrokes of small workspaces. Loaded on demand.
//
// Between a key and the frame that shows it, Chromium delivers no message from a worker. So only an analysis that is
// made here can be painted in that frame.
//
// Invariant: it gives the worker's very answer or none, and it gives up after a few milliseconds of work.

import type { Analysis } from "../../wasm/js/generated/types.js";
import { openSession, type Session } from "../../wasm/js/session.js";
import type { Files } from "../files/contents.js";
import { wholeEngine } from "./download.js";
import type { Command } from "./protocol.js";
import { firstQuiet } from "./quiet.js";

/** In the engine's steps of work. The limit for a run is 200 times as much. */
const FUEL = 100_000;
/** A parser does not stop for lack of fuel. */
const MAX_LENGTH = 64_000;
/** After it has given up, this many keys go straight to the worker. That doubles for as long as it goes on giving up. */
const KEYS_SKIPPED = { least: 4, most: 256 };

/** All the stores of a page share one. */
export class AtOnce {
  readonly #session: Session;
  #lacking: string[] = [];
  #skipped = 0;
  #toSkip = 0;

  private constructor(session: Session) {
    this.#session = session;
  }

  /** It needs every part of the engine, so it waits until the page fetches those anyway. */
  static async start(): Promise<AtOnce> {
    await firstQuiet;
    return new AtOnce(await openSession(await wholeEngine()));
  }

  /** Undefined if it is a job for the worker. */
  analyze(command: Command, files: Files): Analysis | undefined {
    let length = 0;
    for (const content of files.values()) length += content.length;
    if (length > MAX_LENGTH || this.#skipped++ < this.#toSkip) return undefined;
    this.#skipped = 0;
    try {
      const { analysis, lacking } = this.#session.analyzeAtOnce({ ...command, files: Object.fromEntries(files) }, FUEL);
      this.#lacking = lacking;
      if (analysis) this.#toSkip = 0;
      if (analysis || lacking.length) return analysis;
    } catch {
      // The worker will meet the same fault, and report it.
    }
    this.#toSkip = Math.min(KEYS_SKIPPED.most, Math.max(KEYS_SKIPPED.least, 2 * this.#toSkip));
    return undefined;
  }

  /** Loads the tables that the last analysis lacked. Call it once the worker has answered, which has then fetched them. */
  async catchUp(): Promise<void> {
    for (const name of this.#lacking.splice(0)) await this.#session.loadTable(name).catch(() => undefined);
  }
}
