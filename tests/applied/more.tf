# More AWS types, in the manner of `main.tf`.
provider "aws" {
  region                  = "eu-west-1"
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
  tags  = var.release == 1 ? null : { Release = var.release }
  trust = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "glue.amazonaws.com" } }] })
  open  = jsonencode({ Version = "2012-10-17", Statement = [{ Sid = "All", Effect = "Allow", Action = "*", Resource = "*", Principal = "*" }] })
}

resource "aws_vpc" "b" {
  cidr_block = "10.0.0.0/16"
}
resource "aws_subnet" "b" {
  vpc_id     = aws_vpc.b.id
  cidr_block = "10.0.1.0/24"
}
resource "aws_route_table" "b" {
  vpc_id = aws_vpc.b.id
}
resource "aws_internet_gateway" "b" {}
resource "aws_iam_role" "b" {
  name               = "job"
  assume_role_policy = local.trust
}
resource "aws_iam_user" "b" {
  name = "neo"
}
resource "aws_iam_group" "b" {
  name = "ops"
}
resource "aws_s3_bucket" "b" {
  bucket = "orchard-more"
}
resource "aws_kms_key" "b" {}
resource "aws_cognito_user_pool" "b" {
  name = "shop"
}
resource "aws_glue_catalog_database" "b" {
  name = "shop"
}
resource "aws_api_gateway_rest_api" "b" {
  name = "shop"
}
resource "aws_api_gateway_api_key" "b" {
  name = "shop"
}
resource "aws_ecs_cluster" "b" {
  name = "shop"
}
resource "aws_secretsmanager_secret" "b" {
  name = "token"
}
resource "aws_cloudwatch_event_bus" "b" {
  name = "shop"
}

resource "aws_internet_gateway_attachment" "x" {
  vpc_id              = aws_vpc.b.id
  internet_gateway_id = aws_internet_gateway.b.id
}
resource "aws_main_route_table_association" "x" {
  vpc_id         = aws_vpc.b.id
  route_table_id = aws_route_table.b.id
}
resource "aws_ec2_tag" "x" {
  resource_id = aws_vpc.b.default_network_acl_id
  key         = "Team"
  value       = "web"
}
resource "aws_iam_user_group_membership" "x" {
  user   = aws_iam_user.b.name
  groups = [aws_iam_group.b.name]
}
resource "aws_iam_account_password_policy" "x" {
  minimum_password_length = 12
}
resource "aws_iam_policy_attachment" "x" {
  name       = "read"
  roles      = [aws_iam_role.b.name]
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}
resource "aws_s3_bucket_accelerate_configuration" "x" {
  bucket = aws_s3_bucket.b.id
  status = "Enabled"
}
resource "aws_kms_grant" "x" {
  key_id            = aws_kms_key.b.key_id
  grantee_principal = aws_iam_role.b.arn
  operations        = ["Decrypt"]
}
resource "aws_secretsmanager_secret_policy" "x" {
  secret_arn = aws_secretsmanager_secret.b.arn
  policy     = local.open
}
resource "aws_cloudwatch_log_resource_policy" "x" {
  policy_name     = "open"
  policy_document = local.open
}
resource "aws_cloudwatch_event_archive" "x" {
  name             = "shop"
  event_source_arn = aws_cloudwatch_event_bus.b.arn
}
resource "aws_cognito_user_pool_domain" "x" {
  domain       = "orchard"
  user_pool_id = aws_cognito_user_pool.b.id
}
resource "aws_cognito_resource_server" "x" {
  identifier   = "shop"
  name         = "shop"
  user_pool_id = aws_cognito_user_pool.b.id
}
resource "aws_glue_crawler" "x" {
  name          = "scan"
  role          = aws_iam_role.b.arn
  database_name = aws_glue_catalog_database.b.name
  s3_target {
    path = "s3://orchard-more"
  }
}
resource "aws_api_gateway_usage_plan" "x" {
  name = "basic"
}
resource "aws_api_gateway_usage_plan_key" "x" {
  key_id        = aws_api_gateway_api_key.b.id
  key_type      = "API_KEY"
  usage_plan_id = aws_api_gateway_usage_plan.x.id
}
resource "aws_api_gateway_model" "x" {
  rest_api_id  = aws_api_gateway_rest_api.b.id
  name         = "Order"
  content_type = "application/json"
  schema       = "{}"
}
resource "aws_api_gateway_request_validator" "x" {
  rest_api_id = aws_api_gateway_rest_api.b.id
  name        = "body"
}
resource "aws_ecs_cluster_capacity_providers" "x" {
  cluster_name       = aws_ecs_cluster.b.name
  capacity_providers = ["FARGATE"]
}
resource "aws_ses_email_identity" "x" {
  email = "shop@example.org"
}
resource "aws_route53_delegation_set" "x" {}
resource "aws_codedeploy_app" "x" {
  name = "shop"
}
resource "aws_iot_thing" "x" {
  name = "sensor"
}
resource "aws_ssm_maintenance_window" "x" {
  name     = "sunday"
  schedule = "cron(0 4 ? * SUN *)"
  duration = 3
  cutoff   = 1
}
resource "aws_redshift_subnet_group" "x" {
  name       = "shop"
  subnet_ids = [aws_subnet.b.id]
}
resource "aws_scheduler_schedule_group" "x" {
  name = "nightly"
  tags = local.tags
}
