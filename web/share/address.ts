/** The page's own address, which a link's fragment follows. */
export function siteUrl(): string {
  return location.origin + location.pathname;
}

/** Changes the address in place: no entry in the history, and no `hashchange`. */
export function showFragment(fragment: string): void {
  if (location.hash !== fragment) history.replaceState(history.state, "", siteUrl() + location.search + fragment);
}

export function wasReloaded(): boolean {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload";
}
