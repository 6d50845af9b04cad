// Caches the site for offline use. It waits for the engine, so as not to compete with that download.
import { firstPart } from "../engine/download.js";
import { keepAnnouncedTables } from "./tables.js";

/** Long enough for the first plan, and for its cloud's table to be asked for. */
const DELAY_MS = 1000;

/** Registers the service worker. It does nothing under `npm start`. */
export function workOffline(): void {
  if (!FOR_RELEASE || !("serviceWorker" in navigator)) return;
  keepAnnouncedTables();
  firstPart()
    .then(() => new Promise((resolve) => setTimeout(resolve, DELAY_MS)))
    .then(() => navigator.serviceWorker.register(new URL("../../sw.js", import.meta.url)))
    // The page works without it, and the next visit tries again.
    .catch(() => undefined);
}
