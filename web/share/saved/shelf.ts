// Saved workspaces in IndexedDB: `summaries` by id, and `parts` by id and number.
//
// Invariant: each write is one transaction, committed at once, so a crash leaves the old workspace or the new one.
import type { Work } from "../../store/load.js";
import { messageOf } from "../../words.js";
import { type Parts, problemOf, type Summary, unpack } from "./format.js";

/** One row of the list of saved work. */
export interface Listed {
  id: string;
  /** Absent if it cannot be opened. */
  summary?: Summary;
  problem?: "newer" | "damaged";
}

/** One save: the new summary, the parts to store, and the numbers of those no longer used. */
export interface Write {
  summary: Summary;
  put: Parts;
  remove: readonly number[];
}

const UNREADABLE = {
  newer: "That work was saved by a newer version of Planpad, and has been left as it is. Reload the page to update it.",
  damaged: "That saved work is damaged and cannot be opened. It has been left as it is.",
};
const STORES = ["summaries", "parts"];
/** Some browsers never answer when their storage is off or broken. */
const OPEN_SECONDS = 10;

/** Opens the database on first use, and again if the browser closes it. */
export class Shelf {
  #database: IDBDatabase | undefined;
  #opening: Promise<IDBDatabase> | undefined;

  /** The latest first. */
  async list(): Promise<Listed[]> {
    const [ids, all] = await this.#transact("readonly", (summaries) => [summaries.getAllKeys(), summaries.getAll()]);
    const time = (summary: Partial<Summary> | null) => Number(summary?.updated) || 0;
    return ids.result
      .map((id, i) => ({ id: String(id), summary: all.result[i], problem: problemOf(all.result[i]) }))
      .sort((a, b) => time(b.summary) - time(a.summary))
      .map(({ id, summary, problem }) => (problem ? { id, problem } : { id, summary }));
  }

  /** Throws what the user should read. */
  async read(id: string): Promise<{ work: Work; summary: Summary }> {
    const [{ result: summary }, keys, values] = await this.#transact("readonly", (summaries, parts) => [
      summaries.get(id),
      parts.getAllKeys(partsOf(id)),
      parts.getAll(partsOf(id)),
    ]).catch((error) => {
      throw new Error(`Your saved work could not be read (${messageOf(error)}). It has been left as it is.`);
    });
    if (summary === undefined) throw new Error("Another tab has changed or deleted that workspace.");
    const problem = problemOf(summary);
    if (problem) throw new Error(UNREADABLE[problem]);
    try {
      const parts = new Map(keys.result.map((key, i) => [(key as [string, number])[1], values.result[i]]));
      return { work: unpack(parts), summary };
    } catch {
      throw new Error(UNREADABLE.damaged);
    }
  }

  /** Gives whether the workspace was there before. */
  async write(id: string, { summary, put, remove }: Write): Promise<boolean> {
    const [earlier] = await this.#transact("readwrite", (summaries, parts) => {
      const found = summaries.count(id);
      for (const [number, part] of put) parts.put(part, [id, number]);
      for (const number of remove) parts.delete([id, number]);
      summaries.put(summary, id);
      summaries.transaction.commit();
      return [found];
    });
    return earlier.result > 0;
  }

  /** With `revision`, only if it has not been saved again since. */
  async remove(id: string, revision?: number): Promise<void> {
    await this.#transact("readwrite", (summaries, parts) => {
      const found = summaries.get(id);
      found.onsuccess = () => {
        if (revision !== undefined && found.result?.revision !== revision) return;
        summaries.delete(id);
        parts.delete(partsOf(id));
      };
      return [];
    });
  }

  // With the database open, the requests are made before this returns, which a page that is closing relies on.
  async #transact<const R extends IDBRequest[]>(
    mode: IDBTransactionMode,
    requests: (summaries: IDBObjectStore, parts: IDBObjectStore) => R,
  ): Promise<R> {
    const transaction = (this.#database ?? (await this.#open())).transaction(STORES, mode);
    let made: R;
    try {
      made = requests(transaction.objectStore("summaries"), transaction.objectStore("parts"));
    } catch (error) {
      transaction.abort();
      throw error;
    }
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(made);
      transaction.onabort = () => reject(transaction.error ?? new Error("the browser gave up"));
    });
  }

  #open(): Promise<IDBDatabase> {
    this.#opening ??= new Promise<IDBDatabase>((resolve, reject) => {
      // No version is asked for, so this release can still open what a later one has upgraded.
      const request = indexedDB.open("planpad");
      setTimeout(() => reject(new Error("the browser's storage does not answer")), OPEN_SECONDS * 1000);
      request.onupgradeneeded = () => {
        for (const name of STORES) request.result.createObjectStore(name);
      };
      request.onerror = () => reject(request.error);
      request.onsuccess = () => {
        const database = request.result;
        const drop = () => {
          database.close();
          this.#database = undefined;
        };
        Object.assign(database, { onversionchange: drop, onclose: drop });
        this.#database = database;
        resolve(database);
      };
    }).finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }
}

function partsOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}
