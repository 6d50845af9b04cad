// The only place that names other hosts. Each allows requests from any origin, and needs no account.

/** By what each is asked for. */
export const HOSTS = {
  /** The versions of a registry's module. */
  registry: "api.opentofu.org",
  /** A repository's tags, and its list of files. */
  listing: "data.jsdelivr.com",
  /** Each file. */
  files: "cdn.jsdelivr.net",
  /** The commit of a branch, gists, and the second route for a list of files. */
  github: "api.github.com",
  /** The second route for each file. */
  raw: "raw.githubusercontent.com",
  /** The large files of a gist. */
  gist: "gist.githubusercontent.com",
} as const;

/** A key of `HOSTS`. */
export type Host = keyof typeof HOSTS;

/** With a mirror, `https://HOST/PATH` is asked as `MIRROR/HOST/PATH`. `path` is already escaped. */
export function addressOf(host: Host, path: string, mirror?: string): string {
  return `${mirror ? mirror.replace(/\/*$/, "/") : "https://"}${HOSTS[host]}/${path}`;
}

/** The name of the host that is really asked. */
export function hostName(host: Host, mirror?: string): string {
  return mirror ? new URL(mirror).host : HOSTS[host];
}

/** Every host that downloading a module may ask, for whoever must agree to it. */
export function moduleHosts(mirror?: string): string[] {
  const asked: Host[] = ["registry", "listing", "files", "github", "raw"];
  return [...new Set(asked.map((host) => hostName(host, mirror)))];
}

/** What a page's `connect-src` must allow. */
export function origins(mirror?: string): string[] {
  return mirror ? [new URL(mirror).origin] : Object.values(HOSTS).map((host) => `https://${host}`);
}
