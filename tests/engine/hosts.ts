// Stands in for the hosts that modules and repositories come from. It opens no connection.
import { createHash } from "node:crypto";

/** The files of each tag or branch, by `OWNER/NAME`. The default branch is `HEAD`. */
export type Repositories = Record<string, Record<string, Record<string, string | Uint8Array>>>;

const hash = (algorithm, ...parts) => parts.reduce((sum, part) => sum.update(part), createHash(algorithm));
const commitOf = (name, ref, files) => hash("sha1", JSON.stringify([name, ref, files])).digest("hex");

/**
 * Gives a `fetch` that answers as the hosts document, also under any mirror's address. `asked` lists each request as
 * `HOST/PATH`. `interfere` may answer in place of a host, and is given the true answer.
 */
export function fakeHosts(
  repositories: Repositories,
  interfere = (_address: string, answer: Response): Response | Promise<Response> => answer,
) {
  const asked: string[] = [];
  const refsOf = (name) => Object.entries(repositories).find(([own]) => own.toLowerCase() === name.toLowerCase())?.[1];
  const find = (name, ...spellings) => {
    const isMeant = ([ref, files]) => spellings.includes(ref) || spellings.includes(commitOf(name, ref, files));
    const [ref, files] = Object.entries(refsOf(name) ?? {}).find(isMeant) ?? [];
    const entries = files && Object.entries(files).map(([path, content]) => ({ path, bytes: Buffer.from(content) }));
    return entries && { commit: commitOf(name, ref, files), entries };
  };
  const versions = (name) =>
    refsOf(name) && Object.keys(refsOf(name)).flatMap((tag) => /^v?(\d+\.\d+\.\d+.*)/.exec(tag)?.[1] ?? []);
  const json = (found, shape) => found && Response.json(shape(found));
  const file = (found, path) => {
    const bytes = found?.entries.find((entry) => entry.path === decodeURIComponent(path))?.bytes;
    return bytes && new Response(bytes);
  };
  const routes: [RegExp, (...parts: string[]) => Response | undefined][] = [
    [
      /^api\.opentofu\.org\/registry\/docs\/modules\/([^/A-Z]+)\/([^/A-Z]+)\/([^/A-Z]+)\/index\.json$/,
      (owner, name, system) =>
        json(versions(`${owner}/terraform-${system}-${name}`), (all) => ({
          versions: all.map((id) => ({ id: `v${id}` })),
        })),
    ],
    [
      /^data\.jsdelivr\.com\/v1\/packages\/gh\/([^@]+)$/,
      (name) => json(versions(name), (all) => ({ versions: all.map((version) => ({ version })) })),
    ],
    [
      /^data\.jsdelivr\.com\/v1\/packages\/gh\/([^@]+)@([^?]+)\?structure=flat$/,
      (name, ref) =>
        json(find(name, ref, `v${ref}`), ({ entries }) => ({
          files: entries.map(({ path, bytes }) => ({
            name: `/${path}`,
            size: bytes.length,
            hash: hash("sha256", bytes).digest("base64"),
          })),
        })),
    ],
    [/^cdn\.jsdelivr\.net\/gh\/([^@]+)@([^/]+)\/(.+)$/, (name, ref, path) => file(find(name, ref, `v${ref}`), path)],
    [
      /^api\.github\.com\/repos\/([^/]+\/[^/]+)\/commits\/(.+)$/,
      (name, ref) => json(find(name, ref), ({ commit }) => ({ sha: commit })),
    ],
    [
      /^api\.github\.com\/repos\/([^/]+\/[^/]+)\/git\/trees\/([^?]+)\?recursive=1$/,
      (name, ref) =>
        json(find(name, ref), ({ entries }) => ({
          tree: entries.map(({ path, bytes }) => ({
            path,
            type: "blob",
            mode: "100644",
            size: bytes.length,
            sha: hash("sha1", `blob ${bytes.length}\0`, bytes).digest("hex"),
          })),
        })),
    ],
    [/^raw\.githubusercontent\.com\/([^/]+\/[^/]+)\/([^/]+)\/(.+)$/, (name, ref, path) => file(find(name, ref), path)],
  ];
  const fetch = async (input) => {
    const address = String(input).replace(/^.*?\/(?=(api|data|cdn|raw|gist)\.\w+\.(org|com|net)\/)/, "");
    asked.push(address);
    const answer = routes.flatMap(([pattern, give]) => {
      const match = pattern.exec(address);
      return (match && give(...match.slice(1))) ?? [];
    });
    return interfere(address, answer[0] ?? new Response("Not Found", { status: 404 }));
  };
  return { fetch, asked };
}
