/** @type {Record<string, import("./index.mjs").Seed>} */
export const GOOGLE = {
  google_bigtable_instance: { blocks: ["cluster"], omit: ["instance_type"] },
  google_bigtable_table: { omit: ["column_family.type", "row_key_schema"] },
  google_cloud_run_domain_mapping: { blocks: ["metadata"] },
  google_cloudbuild_trigger: { fill: { "build.timeout": "60s" } },
  google_compute_firewall: { set: { source_service_accounts: ["new@example.com"] } },
  google_compute_router: {
    together: [["bgp.advertised_ip_ranges", "bgp.advertise_mode"]],
    fill: { "bgp.advertise_mode": "CUSTOM" },
    state: { "bgp.advertise_mode": "DEFAULT" },
  },
  google_container_cluster: { fill: { "node_pool.name": "new" } },
  google_dns_managed_zone: {
    together: [["forwarding_config", "forwarding_config.target_name_servers.ipv4_address"]],
    fill: { "forwarding_config.target_name_servers.ipv4_address": "10.0.0.2" },
  },
};
