// The arguments of the `provider` block with which each provider starts without a network or an account.

const DEAD = "127.0.0.1:9";

/**
 * Those of all major versions together.
 * @type {Record<string, object>}
 */
const SETTINGS = {
  aws: {
    region: "us-east-1",
    access_key: "x",
    secret_key: "x",
    max_retries: 1,
    skip_credentials_validation: true,
    skip_get_ec2_platforms: true,
    skip_metadata_api_check: true,
    skip_requesting_account_id: true,
  },
  azuread: { tenant_id: "22222222-2222-2222-2222-222222222222", use_cli: true },
  azurerm: {
    features: {},
    subscription_id: "11111111-1111-1111-1111-111111111111",
    use_cli: true,
    resource_provider_registrations: "none",
    skip_provider_registration: true,
  },
  docker: { host: `tcp://${DEAD}`, disable_docker_daemon_check: true },
  github: { base_url: `http://${DEAD}/` },
  google: { access_token: "x", project: "my-project", region: "us-central1", zone: "us-central1-a" },
  helm: { kubernetes: { host: `http://${DEAD}`, token: "x" } },
  kubernetes: { host: `http://${DEAD}`, token: "x" },
  vault: {
    address: `http://${DEAD}`,
    token: "x",
    skip_child_token: true,
    skip_get_vault_version: true,
    max_retries: 0,
  },
};

/**
 * @param {string} name
 * @param {import("../schema.mjs").Block} block The schema of this version's `provider` block.
 */
export function offlineSettings(name, { attributes = {}, block_types: blocks = {} }) {
  const settings = Object.entries(SETTINGS[name] ?? {}).filter(([key]) => key in attributes || key in blocks);
  // azurerm 4 has both, and refuses the older one beside the newer.
  const isSuperseded = (/** @type {string} */ key) =>
    key === "skip_provider_registration" && "resource_provider_registrations" in attributes;
  return Object.fromEntries(settings.filter(([key]) => !isSuperseded(key)));
}
