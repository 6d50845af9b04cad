// Caches the site for offline use. It waits for the first plan, so as not to compete with its downloads.
import { wholeEngine } from "../engine/download.js";
import { firstQuiet } from "../engine/quiet.js";
import { keepAnnouncedTables } from "./tables.js";

/** Registers the service worker. It does nothing under `npm start`. */
export function workOffline(): void {
  if (!FOR_RELEASE || !("serviceWorker" in navigator)) return;
  keepAnnouncedTables();
  firstQuiet
    // The service worker then finds the parts in the browser's cache.
    .then(wholeEngine)
    .then(() => navigator.serviceWorker.register(new URL("../../sw.js", import.meta.url)))
    // The page works without it, and the next visit tries again.
    .catch(() => undefined);
}
