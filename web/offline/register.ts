// Has the site kept for offline use, once the engine has arrived: until then the connection is needed for that.
import { firstPart } from "../engine/download.js";

/** Long enough for the first plan, and for its cloud's table to be asked for. */
const DELAY_MS = 1000;

export function workOffline(): void {
  if (!FOR_RELEASE || !("serviceWorker" in navigator)) return;
  firstPart()
    .then(() => new Promise((resolve) => setTimeout(resolve, DELAY_MS)))
    .then(() => navigator.serviceWorker.register(new URL("../../sw.js", import.meta.url)))
    // The page works without it, and the next visit tries again.
    .catch(() => undefined);
}
