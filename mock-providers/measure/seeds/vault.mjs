/** @type {Record<string, import("./index.mjs").Seed>} */
export const VAULT = {
  vault_consul_secret_backend: { set: { token: "new" } },
  vault_jwt_auth_backend: {
    set: { oidc_discovery_url: "https://new.example.com" },
    omit: ["jwks_url", "jwks_pairs", "jwt_validation_pubkeys"],
  },
  vault_kmip_secret_ca_imported: { set: { scope_name: "new", role_name: "new" } },
  vault_kubernetes_auth_backend_config: { set: { kubernetes_ca_cert: "new" } },
  vault_plugin: { set: { sha256: "0".repeat(64), command: "new" } },
};
