// The addresses of the pages beside the playground: `#/learn`, `#/learn/count`, `#/functions/join`.
//
// Invariant: people hold these addresses, so none ever changes. Every other fragment belongs to the playground.

export const PLAYGROUND = "#";

/** The playground's whole address, also from an embed on another site. This code lies in `v/RELEASE/`. */
export const SITE = new URL("../../", import.meta.url).href;

/** The name of each in the address, and in the header. */
export const AREAS = [
  ["learn", "Learn"],
  ["examples", "Examples"],
  ["errors", "Errors"],
  ["functions", "Functions"],
  ["manual", "Manual"],
] as const;

/** `#/learn/count` has the area `learn` and the item `count`. */
export interface Route {
  /** One of `AREAS`, unless the address is mistyped. */
  area: string;
  /** Empty for the area's index. */
  item: string;
}

/** Undefined for a fragment that belongs to the playground. */
export function routeOf(fragment: string): Route | undefined {
  const [, area, item = ""] = /^#\/([^/]+)\/?(.*?)\/?$/.exec(fragment) ?? [];
  return area === undefined ? undefined : { area, item: decoded(item) };
}

/** The fragment, with its `#`, of an item or of the area's index. */
export function addressOf(area: (typeof AREAS)[number][0] | "course" | "open-course", item?: string): string {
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
