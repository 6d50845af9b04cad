// The releases of providers that are measured. `plugin/settings.mjs` has the settings with which they start offline.
import fs from "node:fs";

/**
 * @typedef {object} Cloud One release of a provider.
 * @property {string} name
 * @property {string} version
 * @property {URL} table Its file, which for an older major version holds only the differences from the next.
 * @property {boolean} hasLater Its major version has later releases, which conda-forge lacks.
 * @property {Record<string, string>} markers Settings whose values give them away where they turn up in a plan.
 * @property {string[]} derived Top-level attributes that follow from others by a rule, and that no probe sets.
 */

/** @type {Record<string, Partial<Pick<Cloud, "markers" | "derived">>>} */
const PROVIDERS = {
  aws: { markers: { region: "ca-central-1" }, derived: ["tags_all"] },
  google: {
    markers: { project: "marker-project", zone: "marker-zone1-a", region: "marker-region1" },
    derived: ["effective_labels", "terraform_labels", "effective_annotations"],
  },
  azurerm: { markers: { subscription_id: "11111111-1111-1111-1111-111111111111" } },
  kubernetes: {},
  azuread: {},
  docker: {},
  github: {},
  helm: {},
  vault: {},
};

export const NAMES = Object.keys(PROVIDERS);

/**
 * The releases that the provider's manifest lists, newest first.
 * @param {string} name
 * @returns {Cloud[]}
 */
export function releasesOf(name) {
  const folder = new URL(`../providers/${name}/`, import.meta.url);
  /** @type {{ versions: { version: string, table: string, hasLater?: boolean }[] }} */
  const { versions } = JSON.parse(fs.readFileSync(new URL("manifest.json", folder), "utf8"));
  return versions.map(({ version, table, hasLater = false }) => ({
    name,
    version,
    table: new URL(table, folder),
    hasLater,
    markers: {},
    derived: [],
    ...PROVIDERS[name],
  }));
}

/** @param {Cloud} cloud */
export const majorOf = ({ version }) => version.split(".")[0] ?? "";
