// The providers that are measured, and the settings with which each starts without a network or an account.

/**
 * @typedef {object} Cloud
 * @property {string} name
 * @property {string} version
 * @property {string} settings The body of its `provider` block.
 * @property {Record<string, string>} markers Settings whose values give them away where they turn up in a plan.
 * @property {string[]} derived Top-level attributes that follow from others by a rule, and that no probe sets.
 */

/** @type {Cloud[]} */
export const CLOUDS = [
  {
    name: "aws",
    version: "6.46.0",
    settings: `
      access_key = "x"
      secret_key = "x"
      max_retries = 1
      skip_credentials_validation = true
      skip_metadata_api_check = true
      skip_requesting_account_id = true`,
    markers: { region: "ca-west-1" },
    derived: ["tags_all"],
  },
  {
    name: "google",
    version: "7.33.0",
    settings: `access_token = "x"`,
    markers: { project: "marker-project", zone: "marker-zone1-a", region: "marker-region1" },
    derived: ["effective_labels", "terraform_labels", "effective_annotations"],
  },
  {
    name: "azurerm",
    version: "4.74.0",
    settings: `
      features {}
      use_cli = true
      resource_provider_registrations = "none"`,
    markers: { subscription_id: "11111111-1111-1111-1111-111111111111" },
    derived: [],
  },
  {
    name: "kubernetes",
    version: "3.1.0",
    settings: `
      host = "http://127.0.0.1:9"
      token = "x"`,
    markers: {},
    derived: [],
  },
];
