// The address bar. It names the playground's work, or a route such as `#/learn`, for which a link can stand in.

let standIn: { link: string; route: string } | undefined;

/** The page's own address, which a link's fragment follows. */
export function siteUrl(): string {
  return location.origin + location.pathname;
}

/** Changes the address in place: no entry in the history, and no `hashchange`. */
export function showFragment(fragment: string): void {
  if (location.hash !== fragment) history.replaceState(history.state, "", siteUrl() + location.search + fragment);
}

export function isRoute(fragment: string): boolean {
  return fragment.startsWith("#/") || fragment === standIn?.link;
}

/** Shows a link to what a lesson or an example holds, without leaving its page. */
export function standInForRoute(link: string): void {
  standIn = { link, route: standIn?.route ?? location.hash };
  showFragment(link);
}

/** Puts the route back, unless the visitor has gone elsewhere. */
export function endStandIn(): void {
  if (location.hash === standIn?.link) showFragment(standIn.route);
  standIn = undefined;
}

export function wasReloaded(): boolean {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload";
}
