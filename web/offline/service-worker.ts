// Keeps each release whole in a cache of its own, for use offline and for tabs that outlive the release.
//
// Invariants: a cache that has the page has all the rest, but for the tables of providers that were never used. No cache
// goes while a tab may still load from it: a new worker never skips waiting, so it takes over only once every tab of the
// old one has closed.

interface Lasting extends Event {
  waitUntil(work: Promise<unknown>): void;
}

/** TypeScript's own types for a service worker cannot be loaded beside those for a page. */
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  oninstall(event: Lasting): void;
  onactivate(event: Lasting): void;
  onfetch(event: Lasting & { request: Request; respondWith(response: Promise<Response>): void }): void;
};

const { scope } = self.registration;
/** Other sites on this origin, and other copies of this one, have caches too. */
const PREFIX = `planpad ${scope} `;
const PAGE = "index.html";
/** The files whose names outlast a release. The page is stored last. */
const LASTING = ["icon.svg", "embed.js", "latest.js", "embed.html", PAGE];
/** For how long a connection that gives no answer is waited for, when there is a copy to fall back on. */
const PATIENCE_MS = 3000;

self.oninstall = (event) => event.waitUntil(keepRelease());

self.onactivate = (event) => event.waitUntil(Promise.all([self.clients.claim(), dropOtherReleases()]));

self.onfetch = (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const path = request.url.slice(scope.length).replace(/[?#].*/s, "") || PAGE;
  if (path.startsWith("v/"))
    event.respondWith(caches.match(scope + path).then((kept) => kept ?? fetchAndKeep(event, path)));
  else if (LASTING.includes(path)) event.respondWith(newest(request, path));
};

async function keepRelease(): Promise<void> {
  const cache = await caches.open(PREFIX + RELEASE);
  await cache.addAll([...RELEASE_FILES, ...(await usedBefore())].map((path) => `v/${RELEASE}/${path}`));
  for (const path of LASTING) {
    const response = await fetch(path, { cache: "no-cache" });
    const isOurs = response.ok && (path.endsWith(".svg") || (await response.clone().text()).includes(RELEASE));
    if (!isOurs) throw new Error(`${path} is not of release ${RELEASE}`);
    // A copy, because a host may have redirected the request, and a navigation refuses such a response.
    await cache.put(path, new Response(response.body, response));
  }
}

/** A table goes into the cache of its own release, which may be a newer one than this worker's. */
async function fetchAndKeep(event: Lasting & { request: Request }, path: string): Promise<Response> {
  const response = await fetch(event.request);
  const [, release] = /^v\/(\w+)\/tables\//.exec(path) ?? [];
  // Some hosts answer for a missing file with a page, and with success.
  if (!release || !response.ok || response.headers.get("content-type")?.includes("html")) return response;
  const cache = await caches.open(PREFIX + release);
  // A full disk costs only the offline copy.
  await cache.put(scope + path, response.clone()).catch(() => undefined);
  if (release === RELEASE)
    event.waitUntil(keepPieces(cache, path.slice(`v/${RELEASE}/`.length)).catch(() => undefined));
  return response;
}

/** A provider that was used must work offline with all its types. One at a time, so as not to slow the plan's own pieces. */
async function keepPieces(cache: Cache, index: string): Promise<void> {
  for (const piece of OPTIONAL_FILES.filter((path) => path !== index && indexOf(path) === index)) {
    if (!(await cache.match(`v/${RELEASE}/${piece}`))) await cache.add(`v/${RELEASE}/${piece}`);
  }
}

/** The file that lists a piece of a table. Any other path stays as it is. */
function indexOf(path: string): string {
  return path.replace(/\/\d+\.json$/, ".json");
}

/** The optional files that an earlier release has stored, so that an update leaves saved work usable offline. */
async function usedBefore(): Promise<string[]> {
  const stored: string[] = [];
  for (const name of await releases()) stored.push(...(await (await caches.open(name)).keys()).map(({ url }) => url));
  return OPTIONAL_FILES.filter((path) => stored.some((url) => url.endsWith(`/${indexOf(path)}`)));
}

async function dropOtherReleases(): Promise<void> {
  const others = (await releases()).filter((name) => name !== PREFIX + RELEASE);
  // One of them would be that newer worker's, which tidies up when its turn comes.
  if (self.registration.installing || self.registration.waiting) return;
  await Promise.all(others.map((name) => caches.delete(name)));
}

/** The host's answer, or else the copy from the latest release that is whole. */
async function newest(request: Request, path: string): Promise<Response> {
  // Past the browser's own cache, whose copy may point at a release that the host no longer has.
  const fetched = fetch(request, { cache: "no-cache" });
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([fetched.catch(() => undefined), late]);
  if (answer && answer.status < 500) return answer;
  for (const cacheName of (await releases()).reverse()) {
    if (await caches.match(PAGE, { cacheName })) return (await caches.match(path, { cacheName })) ?? fetched;
  }
  return fetched;
}

/** Oldest first. */
async function releases(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(PREFIX));
}

export {};
