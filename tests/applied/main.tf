# One object of each popular AWS type, with few arguments, so that the state shows what the provider fills in.
provider "aws" {
  region                  = "us-east-1"
  access_key              = "x"
  secret_key              = "x"
  max_retries             = 1
  s3_use_path_style       = true
  skip_metadata_api_check = true
}
variable "release" {
  default = 1
}
locals {
  tags    = var.release == 1 ? null : { Release = var.release }
  trust   = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
  allow   = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:ListAllMyBuckets", Resource = "*" }] })
  open    = jsonencode({ Version = "2012-10-17", Statement = [{ Sid = "All", Effect = "Allow", Action = "*", Resource = "*", Principal = "*" }] })
  subnets = [aws_subnet.x.id, aws_subnet.b.id]
}
data "archive_file" "code" {
  type        = "zip"
  output_path = "code.zip"
  source {
    filename = "main.py"
    content  = "def handle(event, context): pass"
  }
}

resource "aws_vpc" "x" {
  cidr_block = "10.0.0.0/16"
  tags       = local.tags
}
resource "aws_vpc" "b" {
  cidr_block = "10.1.0.0/16"
}
resource "aws_subnet" "x" {
  vpc_id            = aws_vpc.x.id
  cidr_block        = "10.0.1.0/24"
  availability_zone = "us-east-1a"
  tags              = local.tags
}
resource "aws_subnet" "b" {
  vpc_id            = aws_vpc.x.id
  cidr_block        = "10.0.2.0/24"
  availability_zone = "us-east-1b"
}
resource "aws_vpc_ipv4_cidr_block_association" "x" {
  vpc_id     = aws_vpc.b.id
  cidr_block = "10.2.0.0/16"
}
resource "aws_internet_gateway" "x" {
  vpc_id = aws_vpc.x.id
  tags   = local.tags
}
resource "aws_egress_only_internet_gateway" "x" {
  vpc_id = aws_vpc.x.id
}
resource "aws_eip" "x" {
  tags = local.tags
}
resource "aws_eip" "b" {}
resource "aws_nat_gateway" "x" {
  allocation_id = aws_eip.x.id
  subnet_id     = aws_subnet.x.id
  tags          = local.tags
}
resource "aws_route_table" "x" {
  vpc_id = aws_vpc.x.id
  tags   = local.tags
}
resource "aws_route" "x" {
  route_table_id         = aws_route_table.x.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.x.id
}
resource "aws_route_table_association" "x" {
  route_table_id = aws_route_table.x.id
  subnet_id      = aws_subnet.x.id
}
resource "aws_default_route_table" "x" {
  default_route_table_id = aws_vpc.b.default_route_table_id
}
resource "aws_default_security_group" "x" {
  vpc_id = aws_vpc.b.id
}
resource "aws_default_network_acl" "x" {
  default_network_acl_id = aws_vpc.b.default_network_acl_id
}
resource "aws_network_acl" "x" {
  vpc_id = aws_vpc.x.id
  tags   = local.tags
}
resource "aws_network_acl_rule" "x" {
  network_acl_id = aws_network_acl.x.id
  rule_number    = 100
  protocol       = "tcp"
  rule_action    = "allow"
  cidr_block     = "0.0.0.0/0"
  from_port      = 80
  to_port        = 80
}
resource "aws_security_group" "x" {
  name   = "web"
  vpc_id = aws_vpc.x.id
  tags   = local.tags
}
resource "aws_security_group_rule" "x" {
  security_group_id = aws_security_group.x.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.0.0.0/8"]
}
resource "aws_vpc_security_group_ingress_rule" "x" {
  security_group_id = aws_security_group.x.id
  ip_protocol       = "tcp"
  from_port         = 80
  to_port           = 80
  cidr_ipv4         = "10.0.0.0/8"
}
resource "aws_vpc_security_group_egress_rule" "x" {
  security_group_id = aws_security_group.x.id
  ip_protocol       = "-1"
  cidr_ipv4         = "0.0.0.0/0"
}
resource "aws_network_interface" "x" {
  subnet_id = aws_subnet.x.id
  tags      = local.tags
}
resource "aws_vpc_endpoint" "x" {
  vpc_id       = aws_vpc.x.id
  service_name = "com.amazonaws.us-east-1.s3"
  tags         = local.tags
}
resource "aws_vpc_peering_connection" "x" {
  vpc_id      = aws_vpc.x.id
  peer_vpc_id = aws_vpc.b.id
}
resource "aws_vpc_dhcp_options" "x" {
  domain_name = "shop.internal"
  tags        = local.tags
}
resource "aws_vpc_dhcp_options_association" "x" {
  vpc_id          = aws_vpc.b.id
  dhcp_options_id = aws_vpc_dhcp_options.x.id
}
resource "aws_vpn_gateway" "x" {
  tags = local.tags
}
resource "aws_customer_gateway" "x" {
  bgp_asn    = 65000
  ip_address = "203.0.113.1"
  type       = "ipsec.1"
}
resource "aws_ec2_transit_gateway" "x" {
  tags = local.tags
}
resource "aws_ec2_transit_gateway_route_table" "x" {
  transit_gateway_id = aws_ec2_transit_gateway.x.id
}
resource "aws_ec2_transit_gateway_vpc_attachment" "x" {
  transit_gateway_id = aws_ec2_transit_gateway.x.id
  vpc_id             = aws_vpc.x.id
  subnet_ids         = [aws_subnet.x.id]
}
resource "aws_ec2_managed_prefix_list" "x" {
  name           = "office"
  address_family = "IPv4"
  max_entries    = 5
}
resource "aws_flow_log" "x" {
  vpc_id               = aws_vpc.x.id
  traffic_type         = "ALL"
  log_destination_type = "s3"
  log_destination      = aws_s3_bucket.x.arn
}
resource "aws_key_pair" "x" {
  key_name   = "deploy"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"
}
resource "aws_instance" "x" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.x.id
  tags          = local.tags
}
resource "aws_eip_association" "x" {
  allocation_id = aws_eip.b.id
  instance_id   = aws_instance.x.id
}
resource "aws_ebs_volume" "x" {
  availability_zone = "us-east-1a"
  size              = 10
  tags              = local.tags
}
resource "aws_ebs_snapshot" "x" {
  volume_id = aws_ebs_volume.x.id
}
resource "aws_volume_attachment" "x" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.x.id
  instance_id = aws_instance.x.id
}
resource "aws_launch_template" "x" {
  name          = "web"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
  description   = "Release ${var.release}"
}
resource "aws_launch_configuration" "x" {
  name          = "web"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}
resource "aws_autoscaling_group" "x" {
  name                = "web"
  min_size            = 0
  max_size            = var.release
  vpc_zone_identifier = [aws_subnet.x.id]
  launch_template {
    id = aws_launch_template.x.id
  }
}
resource "aws_autoscaling_policy" "x" {
  name                   = "up"
  autoscaling_group_name = aws_autoscaling_group.x.name
  adjustment_type        = "ChangeInCapacity"
  scaling_adjustment     = 1
}
resource "aws_autoscaling_schedule" "x" {
  scheduled_action_name  = "night"
  autoscaling_group_name = aws_autoscaling_group.x.name
  recurrence             = "0 17 * * *"
  min_size               = 0
  max_size               = 1
  desired_capacity       = 0
}
resource "aws_lb" "x" {
  name    = "web"
  subnets = local.subnets
}
resource "aws_lb_target_group" "x" {
  name     = "web"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.x.id
  tags     = local.tags
}
resource "aws_lb_listener" "x" {
  load_balancer_arn = aws_lb.x.arn
  port              = 80
  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.x.arn
  }
}
resource "aws_lb_listener_rule" "x" {
  listener_arn = aws_lb_listener.x.arn
  priority     = 10
  action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.x.arn
  }
  condition {
    path_pattern {
      values = ["/api/*"]
    }
  }
}
resource "aws_lb_target_group_attachment" "x" {
  target_group_arn = aws_lb_target_group.x.arn
  target_id        = aws_instance.x.id
}

resource "aws_iam_role" "x" {
  name               = "app"
  assume_role_policy = local.trust
  tags               = local.tags
}
resource "aws_iam_policy" "x" {
  name   = "list"
  policy = local.allow
  tags   = local.tags
}
resource "aws_iam_role_policy" "x" {
  name   = "list"
  role   = aws_iam_role.x.name
  policy = local.allow
}
resource "aws_iam_role_policy_attachment" "x" {
  role       = aws_iam_role.x.name
  policy_arn = aws_iam_policy.x.arn
}
resource "aws_iam_instance_profile" "x" {
  name = "app"
  role = aws_iam_role.x.name
  tags = local.tags
}
resource "aws_iam_user" "x" {
  name = "neo"
  tags = local.tags
}
resource "aws_iam_user_policy" "x" {
  name   = "list"
  user   = aws_iam_user.x.name
  policy = local.allow
}
resource "aws_iam_user_policy_attachment" "x" {
  user       = aws_iam_user.x.name
  policy_arn = aws_iam_policy.x.arn
}
resource "aws_iam_user_login_profile" "x" {
  user = aws_iam_user.x.name
}
resource "aws_iam_access_key" "x" {
  user = aws_iam_user.x.name
}
resource "aws_iam_group" "x" {
  name = "admins"
}
resource "aws_iam_group_policy" "x" {
  name   = "list"
  group  = aws_iam_group.x.name
  policy = local.allow
}
resource "aws_iam_group_policy_attachment" "x" {
  group      = aws_iam_group.x.name
  policy_arn = aws_iam_policy.x.arn
}
resource "aws_iam_group_membership" "x" {
  name  = "admins"
  group = aws_iam_group.x.name
  users = [aws_iam_user.x.name]
}
resource "aws_iam_openid_connect_provider" "x" {
  url             = "https://id.example.com/pool"
  client_id_list  = ["sts.amazonaws.com"]
  thumbprint_list = ["0123456789012345678901234567890123456789"]
}
resource "aws_iam_service_linked_role" "x" {
  aws_service_name = "elasticbeanstalk.amazonaws.com"
}
resource "aws_kms_key" "x" {
  tags = local.tags
}
resource "aws_kms_alias" "x" {
  name          = "alias/shop"
  target_key_id = aws_kms_key.x.key_id
}
resource "aws_secretsmanager_secret" "x" {
  name = "token"
  tags = local.tags
}
resource "aws_secretsmanager_secret_version" "x" {
  secret_id     = aws_secretsmanager_secret.x.id
  secret_string = "fake"
}
resource "aws_ssm_parameter" "x" {
  name  = "/shop/colour"
  type  = "String"
  value = "red-${var.release}"
}
resource "aws_ssm_document" "x" {
  name          = "hello"
  document_type = "Command"
  content       = jsonencode({ schemaVersion = "2.2", description = "Hello", mainSteps = [{ action = "aws:runShellScript", name = "run", inputs = { runCommand = ["true"] } }] })
}
resource "aws_acm_certificate" "x" {
  domain_name       = "shop.example.org"
  validation_method = "DNS"
  tags              = local.tags
}

resource "aws_s3_bucket" "x" {
  bucket = "orchard-assets"
  tags   = local.tags
}
resource "aws_s3_bucket_versioning" "x" {
  bucket = aws_s3_bucket.x.id
  versioning_configuration {
    status = "Enabled"
  }
}
resource "aws_s3_bucket_policy" "x" {
  bucket = aws_s3_bucket.b.id
  policy = local.open
}
resource "aws_s3_bucket" "b" {
  bucket = "orchard-site"
}
resource "aws_s3_bucket_acl" "x" {
  bucket = aws_s3_bucket.b.id
  acl    = "private"
}
resource "aws_s3_bucket_public_access_block" "x" {
  bucket = aws_s3_bucket.x.id
}
resource "aws_s3_bucket_ownership_controls" "x" {
  bucket = aws_s3_bucket.x.id
  rule {
    object_ownership = "BucketOwnerPreferred"
  }
}
resource "aws_s3_bucket_server_side_encryption_configuration" "x" {
  bucket = aws_s3_bucket.x.id
  rule {
    apply_server_side_encryption_by_default {
      sse_algorithm = "AES256"
    }
  }
}
resource "aws_s3_bucket_cors_configuration" "x" {
  bucket = aws_s3_bucket.b.id
  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }
}
resource "aws_s3_bucket_website_configuration" "x" {
  bucket = aws_s3_bucket.b.id
  index_document {
    suffix = "index.html"
  }
}
resource "aws_s3_bucket_notification" "x" {
  bucket = aws_s3_bucket.x.id
  queue {
    queue_arn = aws_sqs_queue.x.arn
    events    = ["s3:ObjectCreated:*"]
  }
}
resource "aws_s3_object" "x" {
  bucket  = aws_s3_bucket.b.id
  key     = "readme.txt"
  content = "Release ${var.release}"
}
resource "aws_efs_file_system" "x" {
  tags = local.tags
}
resource "aws_efs_mount_target" "x" {
  file_system_id = aws_efs_file_system.x.id
  subnet_id      = aws_subnet.x.id
}
resource "aws_efs_access_point" "x" {
  file_system_id = aws_efs_file_system.x.id
}
resource "aws_ecr_repository" "x" {
  name = "web"
  tags = local.tags
}
resource "aws_ecr_repository_policy" "x" {
  repository = aws_ecr_repository.x.name
  policy     = jsonencode({ Version = "2012-10-17", Statement = [{ Sid = "Pull", Effect = "Allow", Principal = "*", Action = "ecr:BatchGetImage" }] })
}
resource "aws_ecr_lifecycle_policy" "x" {
  repository = aws_ecr_repository.x.name
  policy     = jsonencode({ rules = [{ rulePriority = 1, selection = { tagStatus = "any", countType = "imageCountMoreThan", countNumber = 5 }, action = { type = "expire" } }] })
}
resource "aws_dynamodb_table" "x" {
  name         = "orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
  tags = local.tags
}
resource "aws_dynamodb_table_item" "x" {
  table_name = aws_dynamodb_table.x.name
  hash_key   = "id"
  item       = jsonencode({ id = { S = "1" } })
}
resource "aws_db_subnet_group" "x" {
  name       = "shop"
  subnet_ids = local.subnets
  tags       = local.tags
}
resource "aws_db_parameter_group" "x" {
  name   = "shop"
  family = "postgres16"
}
resource "aws_db_option_group" "x" {
  name                 = "shop"
  engine_name          = "mysql"
  major_engine_version = "8.0"
}
resource "aws_rds_cluster_parameter_group" "x" {
  name   = "shop"
  family = "aurora-postgresql16"
}
resource "aws_rds_cluster" "x" {
  cluster_identifier  = "shop"
  engine              = "aurora-postgresql"
  master_username     = "shop"
  master_password     = "fake-password"
  skip_final_snapshot = true
}
resource "aws_rds_cluster_instance" "x" {
  identifier         = "shop-1"
  cluster_identifier = aws_rds_cluster.x.id
  engine             = "aurora-postgresql"
  instance_class     = "db.t3.medium"
}
resource "aws_elasticache_subnet_group" "x" {
  name       = "shop"
  subnet_ids = local.subnets
}
resource "aws_backup_vault" "x" {
  name = "shop"
}
resource "aws_glue_catalog_database" "x" {
  name = "shop"
}

resource "aws_lambda_function" "x" {
  function_name = "hello"
  role          = aws_iam_role.x.arn
  runtime       = "python3.12"
  handler       = "main.handle"
  filename      = data.archive_file.code.output_path
  tags          = local.tags
}
resource "aws_lambda_alias" "x" {
  name             = "live"
  function_name    = aws_lambda_function.x.function_name
  function_version = "$LATEST"
}
resource "aws_lambda_permission" "x" {
  statement_id  = "events"
  function_name = aws_lambda_function.x.function_name
  action        = "lambda:InvokeFunction"
  principal     = "events.amazonaws.com"
}
resource "aws_lambda_function_url" "x" {
  function_name      = aws_lambda_function.x.function_name
  authorization_type = "AWS_IAM"
}
resource "aws_lambda_layer_version" "x" {
  layer_name = "shared"
  filename   = data.archive_file.code.output_path
}
resource "aws_lambda_event_source_mapping" "x" {
  function_name    = aws_lambda_function.x.arn
  event_source_arn = aws_sqs_queue.x.arn
}
resource "aws_sqs_queue" "x" {
  name = "jobs"
  tags = local.tags
}
resource "aws_sqs_queue" "b" {
  name = "dead"
}
resource "aws_sqs_queue_policy" "x" {
  queue_url = aws_sqs_queue.b.id
  policy    = local.open
}
resource "aws_sns_topic" "x" {
  name = "alerts"
  tags = local.tags
}
resource "aws_sns_topic" "b" {
  name = "open"
}
resource "aws_sns_topic_policy" "x" {
  arn    = aws_sns_topic.b.arn
  policy = local.open
}
resource "aws_sns_topic_subscription" "x" {
  topic_arn = aws_sns_topic.x.arn
  protocol  = "sqs"
  endpoint  = aws_sqs_queue.x.arn
}
resource "aws_kinesis_stream" "x" {
  name        = "clicks"
  shard_count = 1
}
resource "aws_cloudwatch_log_group" "x" {
  name = "/shop/web"
  tags = local.tags
}
resource "aws_cloudwatch_log_stream" "x" {
  name           = "main"
  log_group_name = aws_cloudwatch_log_group.x.name
}
resource "aws_cloudwatch_log_metric_filter" "x" {
  name           = "errors"
  pattern        = "ERROR"
  log_group_name = aws_cloudwatch_log_group.x.name
  metric_transformation {
    name      = "Errors"
    namespace = "Shop"
    value     = "1"
  }
}
resource "aws_cloudwatch_metric_alarm" "x" {
  alarm_name          = "busy"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 1
  metric_name         = "CPUUtilization"
  namespace           = "AWS/EC2"
  period              = 60
  statistic           = "Average"
  threshold           = 80 + var.release
}
resource "aws_cloudwatch_dashboard" "x" {
  dashboard_name = "shop"
  dashboard_body = jsonencode({ widgets = [] })
}
resource "aws_cloudwatch_event_bus" "x" {
  name = "shop"
}
resource "aws_cloudwatch_event_rule" "x" {
  name                = "hourly"
  schedule_expression = "rate(1 hour)"
  tags                = local.tags
}
resource "aws_cloudwatch_event_target" "x" {
  rule      = aws_cloudwatch_event_rule.x.name
  target_id = "queue"
  arn       = aws_sqs_queue.x.arn
}
resource "aws_scheduler_schedule" "x" {
  name                = "hourly"
  schedule_expression = "rate(1 hour)"
  flexible_time_window {
    mode = "OFF"
  }
  target {
    arn      = aws_sqs_queue.x.arn
    role_arn = aws_iam_role.x.arn
  }
}
resource "aws_cloudtrail" "x" {
  name           = "audit"
  s3_bucket_name = aws_s3_bucket.x.id
}
resource "aws_ecs_cluster" "x" {
  name = "shop"
  tags = local.tags
}
resource "aws_ecs_task_definition" "x" {
  family                = "web"
  container_definitions = jsonencode([{ name = "web", image = "nginx", memory = 128, essential = true }])
}
resource "aws_eks_cluster" "x" {
  name     = "shop"
  role_arn = aws_iam_role.x.arn
  vpc_config {
    subnet_ids = local.subnets
  }
}
resource "aws_eks_node_group" "x" {
  cluster_name    = aws_eks_cluster.x.name
  node_group_name = "main"
  node_role_arn   = aws_iam_role.x.arn
  subnet_ids      = local.subnets
  scaling_config {
    desired_size = 1
    min_size     = 1
    max_size     = 2
  }
}
resource "aws_eks_fargate_profile" "x" {
  cluster_name           = aws_eks_cluster.x.name
  fargate_profile_name   = "main"
  pod_execution_role_arn = aws_iam_role.x.arn
  subnet_ids             = local.subnets
  selector {
    namespace = "default"
  }
}
resource "aws_api_gateway_rest_api" "x" {
  name = "shop"
}
resource "aws_api_gateway_resource" "x" {
  rest_api_id = aws_api_gateway_rest_api.x.id
  parent_id   = aws_api_gateway_rest_api.x.root_resource_id
  path_part   = "orders"
}
resource "aws_api_gateway_method" "x" {
  rest_api_id   = aws_api_gateway_rest_api.x.id
  resource_id   = aws_api_gateway_resource.x.id
  http_method   = "GET"
  authorization = "NONE"
}
resource "aws_api_gateway_integration" "x" {
  rest_api_id = aws_api_gateway_rest_api.x.id
  resource_id = aws_api_gateway_resource.x.id
  http_method = aws_api_gateway_method.x.http_method
  type        = "MOCK"
}
resource "aws_api_gateway_deployment" "x" {
  rest_api_id = aws_api_gateway_integration.x.rest_api_id
}
resource "aws_api_gateway_stage" "x" {
  rest_api_id   = aws_api_gateway_rest_api.x.id
  deployment_id = aws_api_gateway_deployment.x.id
  stage_name    = "live"
}
resource "aws_api_gateway_api_key" "x" {
  name = "partner"
}
resource "aws_apigatewayv2_api" "x" {
  name          = "shop"
  protocol_type = "HTTP"
}
resource "aws_apigatewayv2_integration" "x" {
  api_id           = aws_apigatewayv2_api.x.id
  integration_type = "AWS_PROXY"
  integration_uri  = aws_lambda_function.x.invoke_arn
}
resource "aws_apigatewayv2_route" "x" {
  api_id    = aws_apigatewayv2_api.x.id
  route_key = "GET /orders"
}
resource "aws_apigatewayv2_stage" "x" {
  api_id = aws_apigatewayv2_api.x.id
  name   = "live"
}
resource "aws_cognito_user_pool" "x" {
  name = "shop"
}
resource "aws_cognito_user_pool_client" "x" {
  name         = "web"
  user_pool_id = aws_cognito_user_pool.x.id
}
resource "aws_route53_zone" "x" {
  name = "orchard-shop.org"
  tags = local.tags
}
resource "aws_route53_record" "x" {
  zone_id = aws_route53_zone.x.id
  name    = "www"
  type    = "A"
  ttl     = 60 * var.release
  records = ["203.0.113.7"]
}
resource "aws_route53_health_check" "x" {
  type = "HTTP"
  fqdn = "orchard-shop.org"
  port = 80
}
resource "aws_cloudfront_origin_access_control" "x" {
  name                              = "site"
  origin_access_control_origin_type = "s3"
  signing_behavior                  = "always"
  signing_protocol                  = "sigv4"
}
resource "aws_cloudfront_distribution" "x" {
  enabled             = true
  wait_for_deployment = false
  origin {
    origin_id   = "site"
    domain_name = aws_s3_bucket.b.bucket_regional_domain_name
  }
  default_cache_behavior {
    target_origin_id       = "site"
    viewer_protocol_policy = "allow-all"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    cache_policy_id        = "658327ea-f89d-4fab-a63d-7e88639e58f6"
  }
  restrictions {
    geo_restriction {
      restriction_type = "none"
    }
  }
  viewer_certificate {
    cloudfront_default_certificate = true
  }
}
resource "aws_wafv2_ip_set" "x" {
  name               = "office"
  scope              = "REGIONAL"
  ip_address_version = "IPV4"
  addresses          = ["203.0.113.0/24"]
}
resource "aws_service_discovery_private_dns_namespace" "x" {
  name = "shop.internal"
  vpc  = aws_vpc.x.id
}
resource "aws_ses_domain_identity" "x" {
  domain = "orchard-shop.org"
}

data "aws_vpc" "x" {
  id = aws_vpc.x.id
}
data "aws_subnet" "x" {
  id = aws_subnet.x.id
}
data "aws_security_group" "x" {
  id = aws_security_group.x.id
}
data "aws_internet_gateway" "x" {
  internet_gateway_id = aws_internet_gateway.x.id
}
data "aws_nat_gateway" "x" {
  id = aws_nat_gateway.x.id
}
data "aws_route_table" "x" {
  route_table_id = aws_route_table.x.id
}
data "aws_eip" "x" {
  id = aws_eip.x.id
}
data "aws_instance" "x" {
  instance_id = aws_instance.x.id
}
data "aws_ebs_volume" "x" {
  filter {
    name   = "volume-id"
    values = [aws_ebs_volume.x.id]
  }
}
data "aws_key_pair" "x" {
  key_name = aws_key_pair.x.key_name
}
data "aws_launch_template" "x" {
  name = aws_launch_template.x.name
}
data "aws_lb_target_group" "x" {
  name = aws_lb_target_group.x.name
}
data "aws_iam_role" "x" {
  name = aws_iam_role.x.name
}
data "aws_iam_user" "x" {
  user_name = aws_iam_user.x.name
}
data "aws_iam_group" "x" {
  group_name = aws_iam_group.x.name
}
data "aws_iam_policy" "x" {
  arn = aws_iam_policy.x.arn
}
data "aws_iam_instance_profile" "x" {
  name = aws_iam_instance_profile.x.name
}
data "aws_kms_key" "x" {
  key_id = aws_kms_key.x.id
}
data "aws_kms_alias" "x" {
  name = aws_kms_alias.x.name
}
data "aws_secretsmanager_secret" "x" {
  name = aws_secretsmanager_secret.x.name
}
data "aws_secretsmanager_secret_version" "x" {
  secret_id = aws_secretsmanager_secret_version.x.secret_id
}
data "aws_ssm_parameter" "x" {
  name = aws_ssm_parameter.x.name
}
data "aws_s3_bucket" "x" {
  bucket = aws_s3_bucket.x.id
}
data "aws_s3_object" "x" {
  bucket = aws_s3_object.x.bucket
  key    = aws_s3_object.x.key
}
data "aws_ecr_repository" "x" {
  name = aws_ecr_repository.x.name
}
data "aws_dynamodb_table" "x" {
  name = aws_dynamodb_table.x.name
}
data "aws_db_subnet_group" "x" {
  name = aws_db_subnet_group.x.name
}
data "aws_lambda_function" "x" {
  function_name = aws_lambda_function.x.function_name
}
data "aws_sqs_queue" "x" {
  name = aws_sqs_queue.x.name
}
data "aws_sns_topic" "x" {
  name = aws_sns_topic.x.name
}
data "aws_cloudwatch_log_group" "x" {
  name = aws_cloudwatch_log_group.x.name
}
data "aws_ecs_cluster" "x" {
  cluster_name = aws_ecs_cluster.x.name
}
data "aws_ecs_task_definition" "x" {
  task_definition = aws_ecs_task_definition.x.family
}
data "aws_eks_cluster" "x" {
  name = aws_eks_cluster.x.name
}
data "aws_route53_zone" "x" {
  zone_id = aws_route53_zone.x.id
}
data "aws_efs_file_system" "x" {
  file_system_id = aws_efs_file_system.x.id
}
data "aws_caller_identity" "x" {}
data "aws_availability_zones" "x" {}
data "aws_availability_zone" "x" {
  name = "us-east-1b"
}
data "aws_canonical_user_id" "x" {}
data "aws_ec2_instance_type" "x" {
  instance_type = "t3.micro"
}
data "aws_vpc" "default" {
  default = true
}
data "aws_subnet" "default" {
  default_for_az    = true
  availability_zone = "us-east-1a"
}
data "aws_ami" "x" {
  most_recent = true
  owners      = ["amazon"]
}
