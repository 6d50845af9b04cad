const LISTENS = { set: { listen: true }, fill: { send: true, manage: true } };
const DAILY = { fill: { "backup.frequency": "Daily" }, state: { "backup.frequency": "Weekly" } };
const TLS = { fill: { minimum_tls_version: "1.2" } };
const WEB_APP = { omit: ["site_config.virtual_application.virtual_directory"] };
const TENANT = { set: { strata_cloud_manager_tenant_name: "new" } };

/** @type {Record<string, import("./index.mjs").Seed>} */
export const AZURERM = {
  azurerm_api_management_api: { set: { display_name: "new", protocols: ["https"] } },
  azurerm_api_management_api_diagnostic: { set: { identifier: "applicationinsights" } },
  azurerm_application_gateway: { set: { "sku.tier": "Standard_v2", "sku.name": "Standard_v2", "sku.capacity": 2 } },
  azurerm_backup_policy_file_share: DAILY,
  azurerm_backup_policy_vm: { ...DAILY, blocks: ["retention_daily"] },
  azurerm_bastion_host: {
    set: {
      "ip_configuration.public_ip_address_id":
        "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/new/providers/Microsoft.Network/publicIPAddresses/new",
    },
  },
  azurerm_container_app: {
    together: [["ingress", "ingress.traffic_weight.latest_revision"]],
    fill: { "ingress.traffic_weight.latest_revision": true },
    omit: ["ingress.traffic_weight.revision_suffix"],
  },
  azurerm_container_registry: { set: { sku: "Premium" } },
  azurerm_container_registry_task: { blocks: ["platform", "docker_step"] },
  azurerm_elastic_san: { set: { base_size_in_tib: 2 }, state: { base_size_in_tib: 1 } },
  azurerm_elastic_san_volume: { set: { size_in_gib: 2 }, state: { size_in_gib: 1 } },
  azurerm_eventhub: {
    fill: { "retention_description.cleanup_policy": "Delete", "retention_description.retention_time_in_hours": 2 },
    omit: ["retention_description.tombstone_retention_time_in_hours"],
  },
  azurerm_eventhub_authorization_rule: LISTENS,
  azurerm_eventhub_namespace: TLS,
  azurerm_eventhub_namespace_authorization_rule: LISTENS,
  azurerm_frontdoor: {
    set: {
      "routing_rule.name": "rule",
      "routing_rule.frontend_endpoints": ["front"],
      "frontend_endpoint.name": "front",
      "backend_pool.name": "pool",
      "backend_pool.load_balancing_name": "balance",
      "backend_pool.health_probe_name": "probe",
      "backend_pool_load_balancing.name": "balance",
      "backend_pool_health_probe.name": "probe",
      "routing_rule.forwarding_configuration.backend_pool_name": "pool",
    },
    omit: ["routing_rule.redirect_configuration"],
  },
  azurerm_iothub_shared_access_policy: { set: { registry_read: true } },
  azurerm_kubernetes_cluster_node_pool: {
    together: [["upgrade_settings", "upgrade_settings.max_surge"]],
    fill: { "upgrade_settings.max_surge": "10%" },
    omit: ["upgrade_settings.max_unavailable"],
  },
  azurerm_machine_learning_datastore_blobstorage: { set: { account_key: "new" } },
  azurerm_managed_redis: { blocks: ["default_database"] },
  azurerm_mongo_cluster: {
    set: {
      administrator_username: "new",
      administrator_password: "New-password-1",
      compute_tier: "M30",
      high_availability_mode: "Disabled",
      shard_count: 2,
      storage_size_in_gb: 64,
      version: "7.0",
    },
  },
  azurerm_monitor_activity_log_alert: { set: { location: "global" } },
  azurerm_monitor_alert_prometheus_rule_group: { set: { "rule.alert": "new" } },
  azurerm_mssql_database: { fill: { transparent_data_encryption_enabled: true } },
  azurerm_mssql_elasticpool: {
    set: {
      "sku.name": "GP_Gen5",
      "sku.tier": "GeneralPurpose",
      "sku.family": "Gen5",
      "sku.capacity": 4,
      "per_database_settings.min_capacity": 0,
      "per_database_settings.max_capacity": 2,
      max_size_gb: 10,
    },
    omit: ["max_size_bytes"],
  },
  azurerm_network_manager_ipam_pool_static_cidr: {
    set: { address_prefixes: ["10.0.0.0/24"] },
    omit: ["number_of_ip_addresses_to_allocate"],
  },
  azurerm_palo_alto_next_generation_firewall_virtual_hub_strata_cloud_manager: TENANT,
  azurerm_palo_alto_next_generation_firewall_virtual_network_strata_cloud_manager: TENANT,
  azurerm_postgresql_flexible_server: {
    together: [["cluster", "version"]],
    fill: { version: "17" },
    state: { version: "16" },
  },
  azurerm_redis_cache: { set: { sku_name: "Premium", family: "P", capacity: 1 } },
  azurerm_relay_hybrid_connection_authorization_rule: LISTENS,
  azurerm_relay_namespace_authorization_rule: LISTENS,
  azurerm_servicebus_namespace: TLS,
  azurerm_servicebus_namespace_authorization_rule: LISTENS,
  azurerm_servicebus_queue_authorization_rule: LISTENS,
  azurerm_servicebus_topic_authorization_rule: LISTENS,
  azurerm_voice_services_communications_gateway: {
    set: { e911_type: "Standard" },
    omit: ["service_location.esrp_addresses"],
  },
  azurerm_windows_web_app: WEB_APP,
  azurerm_windows_web_app_slot: WEB_APP,
};
