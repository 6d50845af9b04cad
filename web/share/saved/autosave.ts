// Decides when a store's work is saved, and says when that fails.

import type { Store } from "../../store/index.js";
import { messageOf } from "../../words.js";
import { watchWork } from "../changes.js";
import type { Saver } from "./saver.js";
import { isOpenElsewhere } from "./tabs.js";

/** Returns how to stop. */
export function autosave(store: Store, saver: Saver, save: (isEdit: boolean) => void): () => void {
  const { notices } = store;
  let complaint: number | undefined;
  let stopped = false;
  const stops = [
    watchWork(store, async (isEdit) => {
      if (isEdit || saver.work) return save(isEdit);
      // A look around is worth saving, but not worth a copy.
      if (saver.origin && !(await isOpenElsewhere(saver.origin.id)) && !stopped) save(false);
    }),
    saver.failure.subscribe((failure) => {
      if (failure) {
        complaint ??= notices.fail(failureText(failure));
      } else if (complaint !== undefined) {
        notices.dismiss(complaint);
        complaint = undefined;
      }
    }),
    saver.forked.subscribe((forked) => {
      if (forked) notices.tell("This work is open in another tab too, so your edits here are saved as a copy.");
    }),
  ];
  return () => {
    stopped = true;
    for (const stop of stops) stop();
  };
}

/** Tells the user whether storage is full or blocked, and what to do about it. */
export function failureText(failure: unknown): string {
  const full = failure instanceof DOMException && failure.name === "QuotaExceededError";
  const why = full ? "full. Delete a workspace to make room, or" : "blocked. Allow this site to store data, or";
  const cause = full ? "" : ` (${messageOf(failure).replace(/\.$/, "")})`;
  return `Your work is not being saved: this browser's storage is ${why} keep it with Share${cause}.`;
}
