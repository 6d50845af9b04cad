// The address bar. It names the playground's work, or a route such as `#/learn`, for which a link can stand in.
//
// Invariant: an entry of the browser's history remembers what it showed. So Back and a reload lead to the workspace or
// the lesson that a link was made from, while the same link, pasted, opens as what it holds.

/** What an entry of the history showed: a workspace, by its key in this tab, or a route. */
interface Entry {
  workspace?: string;
  route?: string;
}

let latestStandIn: string | undefined;

/** The page's own address, which a link's fragment follows. */
export function siteUrl(): string {
  return location.origin + location.pathname;
}

/** Changes the address in place: no entry in the history, and no `hashchange`. */
export function showFragment(fragment: string, entry: Entry = {}): void {
  const isSame = location.hash === fragment && JSON.stringify(entry) === JSON.stringify(currentEntry());
  if (!isSame) history.replaceState(entry, "", siteUrl() + location.search + fragment);
}

/** Starts a new entry with the same address, so that Back leads to what is on screen now. */
export function addEntry(): void {
  history.pushState({}, "");
}

/** Empty for an address that was typed or followed. */
export function currentEntry(): Entry {
  return history.state ?? {};
}

/** Whether the fragment belongs to a page other than the playground. */
export function isRoute(fragment: string): boolean {
  return fragment.startsWith("#/");
}

/** As `isRoute`, for an address that the visitor has just left, where a link may have stood in. */
export function wasRoute(fragment: string): boolean {
  return isRoute(fragment) || fragment === latestStandIn;
}

/** Whether a page other than the playground is on screen. */
export function isOnRoute(): boolean {
  return isRoute(currentEntry().route ?? location.hash);
}

/** Shows a link to what a lesson or an example holds, without leaving its page. */
export function standInForRoute(link: string): void {
  latestStandIn = link;
  showFragment(link, { route: currentEntry().route ?? location.hash });
}

/** Puts the route back, if a link stands in for one. */
export function endStandIn(): void {
  const { route } = currentEntry();
  if (route !== undefined) showFragment(route);
}
