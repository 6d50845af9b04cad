// Stores for offline use the providers' tables that were fetched before the service worker took over the page.
//
// The engine's worker fetches them, and a page cannot see a worker's requests, so the worker announces each one.

const CHANNEL = "planpad tables";

/** For the engine's worker. */
export function announceTables(): void {
  let channel: BroadcastChannel | undefined;
  const announce = (entries: PerformanceObserverEntryList) => {
    for (const { name } of entries.getEntries().filter(({ name }) => name.includes("/tables/"))) {
      channel ??= new BroadcastChannel(CHANNEL);
      channel.postMessage(name);
    }
  };
  new PerformanceObserver(announce).observe({ type: "resource" });
}

/** For the page. The service worker stores every table that is fetched through it. */
export function keepAnnouncedTables(): void {
  const { serviceWorker } = navigator;
  if (serviceWorker.controller) return;
  const folder = new URL("./tables/", import.meta.url).href;
  const inControl = new Promise((resolve) => serviceWorker.addEventListener("controllerchange", resolve));
  new BroadcastChannel(CHANNEL).onmessage = ({ data }) => {
    if (typeof data !== "string" || !data.startsWith(folder)) return;
    // Without it the page only needs the network for that provider, as for any other.
    inControl.then(() => fetch(data)).catch(() => undefined);
  };
}
