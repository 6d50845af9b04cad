// Downloads an archive from a GitHub release, and verifies it against the SHA-256 that its publisher gives.
//
// Invariant: a mirror supplies only the archive. The checksum always comes from GitHub, and without one nothing is used.
import { createHash } from "node:crypto";
import { Failure } from "./shell.mjs";

/**
 * @typedef {object} Asset
 * @property {string} repository As `OWNER/NAME`.
 * @property {string} tag
 * @property {string} name
 * @property {boolean} [checksumFile] The checksum is in `NAME.sha256`. GitHub lists none for releases before June 2025.
 *
 * @typedef {{ site: string, api: string, mirror?: string }} Hosts
 */

/** @type {Hosts} */
export const GITHUB = { site: "https://github.com", api: "https://api.github.com" };

/**
 * The archive's bytes. Throws if they do not match the published checksum, or if there is none.
 * @param {Asset} asset
 * @param {Hosts} hosts
 */
export async function downloadVerified(asset, hosts) {
  const expected = await publishedChecksum(asset, hosts);
  if (!expected) throw new Failure(`${asset.repository} publishes no SHA-256 checksum for ${asset.name}`);
  const url = addressOf(asset, hosts.mirror ?? hosts.site);
  const bytes = new Uint8Array(await (await get(url)).arrayBuffer());
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual !== expected) throw new Failure(`${url} has the SHA-256 ${actual}, but its publisher gives ${expected}`);
  return bytes;
}

/**
 * @param {Asset} asset
 * @param {Hosts} hosts
 */
async function publishedChecksum(asset, hosts) {
  if (asset.checksumFile) {
    const text = await (await get(`${addressOf(asset, hosts.site)}.sha256`)).text();
    return /^[0-9a-f]{64}\b/.exec(text.toLowerCase())?.[0];
  }
  /** @type {{ assets: { name: string, digest?: string | null }[] }} */
  const release = await (await get(`${hosts.api}/repos/${asset.repository}/releases/tags/${asset.tag}`)).json();
  const digest = release.assets.find(({ name }) => name === asset.name)?.digest;
  return /^sha256:([0-9a-f]{64})$/.exec(digest ?? "")?.[1];
}

/**
 * @param {Asset} asset
 * @param {string} host
 */
function addressOf({ repository, tag, name }, host) {
  return `${host}/${repository}/releases/download/${tag}/${name}`;
}

/** @param {string} url */
async function get(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(120_000) });
  if (!response.ok) throw new Failure(`${url} answered ${response.status}`);
  return response;
}
