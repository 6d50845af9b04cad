const DEVICES = { omit: ["ebs_block_device", "ephemeral_block_device"] };
const ENDPOINT = { fill: { "endpoint_configuration.types": ["REGIONAL"] } };
const TARGET_GROUP = { set: { port: 80, protocol: "HTTP", vpc_id: "vpc-1" } };
const IPAM = { fill: { "operating_regions.region_name": "ca-central-1" } };
const CLUSTER_NETWORK = { set: { odb_network_id: "network", cloud_exadata_infrastructure_id: "infrastructure" } };

/** @type {Record<string, import("./index.mjs").Seed>} */
export const AWS = {
  aws_alb_target_group: TARGET_GROUP,
  aws_ami_copy: DEVICES,
  aws_ami_from_instance: DEVICES,
  aws_api_gateway_authorizer: { set: { authorizer_uri: "uri" }, fill: { type: "REQUEST" } },
  aws_api_gateway_domain_name: ENDPOINT,
  aws_api_gateway_integration: { fill: { timeout_milliseconds: 1000 } },
  aws_api_gateway_rest_api: ENDPOINT,
  aws_bedrockagent_flow: { omit: ["definition.node.configuration", "definition.connection.configuration"] },
  aws_bedrockagentcore_gateway_target: { blocks: ["target_configuration.mcp.mcp_server"] },
  aws_cloudcontrolapi_resource: { set: { schema: '{"typeName":"A::B::C"}' } },
  aws_cloudwatch_log_delivery_destination: { blocks: ["delivery_destination_configuration"] },
  aws_cloudwatch_metric_alarm: { set: { comparison_operator: "LessThanThreshold", evaluation_periods: 2 } },
  aws_directory_service_trust: { state: { trust_direction: "Two-Way" } },
  aws_dynamodb_table: {
    set: { hash_key: "key", "attribute.name": "key", "attribute.type": "S" },
    fill: {
      range_key: "key",
      "global_secondary_index.name": "index",
      "global_secondary_index.hash_key": "key",
      "global_secondary_index.range_key": "key",
      "local_secondary_index.range_key": "key",
    },
    together: [["global_secondary_index", "global_secondary_index.hash_key"]],
    omit: ["global_secondary_index.key_schema"],
  },
  aws_ecr_repository: {
    together: [["image_tag_mutability_exclusion_filter", "image_tag_mutability"]],
    fill: { image_tag_mutability: "MUTABLE_WITH_EXCLUSION" },
  },
  aws_ecs_capacity_provider: { blocks: ["auto_scaling_group_provider"] },
  aws_ecs_service: { fill: { force_new_deployment: true } },
  aws_elasticache_cluster: {
    fill: { engine_version: "1.6.17" },
    state: { engine_version: "1.6.12", engine_version_actual: "1.6.12" },
  },
  aws_elasticache_global_replication_group: {
    fill: { engine_version: "7.0" },
    state: { engine_version: "6.2", engine_version_actual: "6.2.6" },
  },
  aws_elasticache_replication_group: {
    fill: { engine_version: "7.0" },
    state: { engine_version: "6.2", engine_version_actual: "6.2.6" },
    omit: ["node_group_configuration"],
  },
  aws_elasticache_serverless_cache: { fill: { major_engine_version: "8" }, state: { major_engine_version: "7" } },
  aws_instance: { omit: ["launch_template"] },
  aws_iot_authorizer: { set: { token_key_name: "name", token_signing_public_keys: { key: "new" } } },
  aws_iot_ca_certificate: { set: { verification_certificate_pem: "pem" } },
  aws_kinesis_firehose_delivery_stream: { set: { destination: "extended_s3" }, blocks: ["extended_s3_configuration"] },
  aws_kinesis_stream: { set: { shard_count: 2 } },
  aws_lambda_function: {
    set: { handler: "new.handler", runtime: "python3.13" },
    fill: {
      "environment.variables": { key: "new" },
      "vpc_config.subnet_ids": ["new"],
      "vpc_config.security_group_ids": ["new"],
      "image_config.command": ["new"],
      "image_config.entry_point": ["new"],
      "image_config.working_directory": "/new",
    },
  },
  aws_lb_target_group: TARGET_GROUP,
  aws_lightsail_instance: { set: { availability_zone: "ca-central-1a" } },
  aws_odb_cloud_autonomous_vm_cluster: CLUSTER_NETWORK,
  aws_odb_cloud_vm_cluster: CLUSTER_NETWORK,
  aws_odb_network_peering_connection: { set: { odb_network_id: "network" } },
  aws_route53_resolver_firewall_rule: { set: { firewall_domain_list_id: "list" } },
  aws_sagemaker_app_image_config: { blocks: ["code_editor_app_image_config"] },
  aws_sagemaker_domain: { omit: ["domain_settings"] },
  aws_secretsmanager_secret_version: { fill: { secret_string: "new" }, omit: ["secret_binary"] },
  aws_sns_topic_subscription: {
    together: [["filter_policy_scope", "filter_policy"]],
    fill: { filter_policy: '{"a":["b"]}' },
  },
  aws_ssmincidents_replication_set: { blocks: ["regions"] },
  aws_timestreaminfluxdb_db_cluster: {
    set: { allocated_storage: 20, bucket: "new", organization: "new", username: "new", password: "newpassword1" },
    fill: { deployment_type: "MULTI_NODE_READ_REPLICAS" },
    together: [["name", "deployment_type"]],
  },
  aws_verifiedpermissions_policy: { omit: ["definition.static"] },
  aws_vpc_ipam: IPAM,
  aws_vpc_ipam_resource_discovery: IPAM,
  aws_workspaces_directory: { set: { directory_id: "d-1234567890" } },
};
