// Finds the versions of a registry's module. A page cannot follow the registry protocol, so it asks the API behind
// OpenTofu's registry site, or else takes the repository's tags.
import { type Client, DownloadError, firstOf } from "./client.js";
import { isFixedRef } from "./repository.js";

/** Each without a leading `v`. `address` is `NAMESPACE/NAME/SYSTEM`. */
export async function versionsOf(client: Client, address: string, repository: string): Promise<string[]> {
  const listed = await firstOf([
    () => ask(client, "registry", `registry/docs/modules/${address.toLowerCase()}/index.json`, "id"),
    () => ask(client, "listing", `v1/packages/gh/${repository}`, "version"),
  ]);
  // The second route would find a module that the registry has withdrawn, so this is no failure of the first.
  if (listed.isBlocked) throw new DownloadError("absent", "The registry has blocked this module.");
  return listed.versions;
}

async function ask(client: Client, host: "registry" | "listing", path: string, field: string) {
  const answer = (await client.json(host, path)) as { versions?: unknown; is_blocked?: unknown } | null;
  if (!Array.isArray(answer?.versions)) throw client.malformed(host);
  const names = answer.versions.map((version) => version?.[field]).filter(isFixedRef);
  return { versions: names.map((name) => name.replace(/^v/, "")), isBlocked: answer.is_blocked === true };
}
