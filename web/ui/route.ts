// The addresses of the tour, the gallery and the function reference: `#/learn`, `#/learn/count`, `#/functions/join`.
//
// Invariant: people hold these addresses, so none ever changes. Every other fragment belongs to the playground.

export const PLAYGROUND = "#";

export const AREAS = [
  ["examples", "Examples"],
  ["learn", "Learn"],
  ["functions", "Functions"],
] as const;

export interface Route {
  /** One of `AREAS`, unless the address is mistyped. */
  area: string;
  /** Empty for the area's index. */
  item: string;
}

export function routeOf(fragment: string): Route | undefined {
  const [, area, item = ""] = /^#\/([^/]+)\/?(.*?)\/?$/.exec(fragment) ?? [];
  return area === undefined ? undefined : { area, item: decoded(item) };
}

export function addressOf(area: (typeof AREAS)[number][0], item?: string): string {
  return item ? `#/${area}/${item}` : `#/${area}`;
}

/** Some tools escape the colons of `provider::time::rfc3339_parse`. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
