// The text that version 1 links are compressed against. Deflate refers to nearby text more cheaply, so the rarest
// phrases come first. It is never parsed, and need not be valid.
//
// Invariant: not one character ever changes, since every link that anyone holds points into it.

export const DICTIONARY = `-- terraform.tfstate --
{"version":4,"terraform_version":"1.11.5","serial":1,"lineage":"","outputs":{},"resources":[{"module":"module.","mode":"managed","type":"","name":"","provider":"provider[\\"registry.opentofu.org/hashicorp/aws\\"]","instances":[{"index_key":0,"status":"tainted","schema_version":0,"attributes":{"arn":"arn:aws:ec2:us-east-1:123456789012:","id":"","tags":null,"tags_all":{},"timeouts":null},"sensitive_attributes":[],"dependencies":[""]}]}],"check_results":null}
{
  "version": 4,
  "terraform_version": "1.11.5",
  "serial": 1,
  "lineage": "",
  "outputs": {},
  "resources": [
    {
      "mode": "managed",
      "provider": "provider[\\"terraform.io/builtin/terraform\\"]",
      "instances": [
        {
          "schema_version": 0,
          "attributes": {
            "id": "",
            "input": null,
          },
          "sensitive_attributes": []
        }
      ]
    }
  ],
  "check_results": null
}
-- .planpad/cloud.json --
{
  "version": 1,
  "objects": {
    "aws_": {
      "": {
        "owner_id": "",
        "tags_all": {},
        "region": false,
      }
    }
  },
  "failures": [
    {
      "address": "",
      "action": "create",
      "partial": true
    }
  ]
}
$ step 'cloud edit'
$ step 'cloud delete'
$ clock 2026-01-01T00:00:00Z
-- main.tftest.hcl --
mock_provider "aws" {}

run "test" {
  command = plan

  variables {
  assert {
resource "kubernetes_deployment_v1" "app" {
  metadata {
    namespace = kubernetes_namespace
  spec {
    replicas = 2
    selector {
      match_labels = {
    template {
        container {
          image = "nginx:latest"
provider "azurerm" {
  features {}
  subscription_id = "00000000-0000-0000-0000-000000000000"
resource "azurerm_resource_group" "example" {
  location = "West Europe"
resource "azurerm_virtual_network" "azurerm_subnet" "azurerm_storage_account"
  address_space       = ["address_prefixes
  location            = azurerm_resource_group.example.location
  resource_group_name = azurerm_resource_group.example.name
  account_tier             = "Standard"
  account_replication_type = "LRS"
provider "google" {
  project = "my-project"
  region  = "us-central1"
resource "google_storage_bucket" "google_compute_instance" "google_compute_subnetwork" "google_compute_network"
  auto_create_subnetworks = false
  ip_cidr_range machine_type = "e2-micro"
  boot_disk {
    initialize_params {
  network_interface {
resource "aws_db_instance" "aws_lambda_function" "aws_route_table_association" "aws_internet_gateway"
  engine instance_class allocated_storage username password function_name handler runtime
data "aws_caller_identity" "current" {}
data "aws_availability_zones" "available" {
data "aws_iam_policy_document" "
  statement {
    actions   = ["s3:GetObject"]
    resources = ["*"]
    principals {
      identifiers = [
resource "aws_iam_role_policy_attachment" "policy_arn = "arn:aws:iam::aws:policy/
resource "aws_iam_role" "this" {
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Action    = "sts:AssumeRole"
      Effect    = "Allow"
      Principal = { Service = "ec2.amazonaws.com" }
    }]
  })
data "aws_ami" "ubuntu" {
  most_recent = true
  owners      = ["amazon"]

  filter {
    values = [
resource "aws_security_group" "web" {
  dynamic "ingress" {
    content {
      from_port   = ingress.value
  egress {
    from_port   = 443
    to_port     = 0
    protocol    = "tcp"
    cidr_blocks = ["0.0.0.0/0"]
resource "aws_s3_bucket_versioning" "logs" {
  versioning_configuration {
    status = "Enabled"
resource "aws_s3_bucket" "example" {
  bucket = aws_s3_bucket.
  force_destroy = true
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  enable_dns_hostnames = true
resource "aws_subnet" "private" "public" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 8, count.index)
  availability_zone = "eu-west-1a"
resource "aws_instance" "web" {
  ami           = "ami-12345678"
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.
  vpc_security_group_ids = [aws_security_group.
  user_data = <<-EOT
  EOT

  tags = {
    Name        = "\${var.name}-\${count.index}"
    Environment = var.environment
terraform {
  required_version = ">= 1.0"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 5.0"
    }
  }
}

provider "aws" {
  region = "us-east-1"
}
templatefile("\${path.module}/ yamldecode(file( jsondecode( base64encode( timestamp() nonsensitive( coalesce(
distinct( compact( element( setproduct( zipmap( replace( substr( upper( lower( split(",", join(", ", format("%s
tostring( tonumber( tolist( tomap( concat( flatten([ lookup( merge( keys( values( range( try( can(regex("^
ephemeral "check "removed {
import {
  to = 
  id = "
moved {
  from = 
  to   = 
  lifecycle {
    create_before_destroy = true
    prevent_destroy = true
    ignore_changes = [tags]
    replace_triggered_by = [
    precondition {
    postcondition {
  validation {
    condition     = contains(["dev", "staging", "prod"], var.environment)
    error_message = "The value must be 
module "network" {
  source = "./modules/
  depends_on = [
resource "time_rotating" "time_static" "tls_private_key" "random_password" "random_integer" "random_string"
  special = false
resource "local_file" "config" {
  filename = "\${path.module}/
  content  = "hello world"
resource "null_resource" "example" {
  triggers = {
resource "random_id" "suffix" {
  byte_length = 4
  keepers = {
$ options -target= -replace= -refresh-only -destroy
$ input $ env TF_VAR_$ destroy
$ tab Graph
$ tab State
$ open $ rm $ console $ plan
-- terraform.tfvars --
-- outputs.tf --
-- variables.tf --
  type = map(object({
    enabled = optional(bool, false)
  }))
  sensitive = true
  nullable = null
  type    = number
  type    = map(string)
  type    = list(string)
  default = ["a", "b", "c"]
  count = length(var.names)
  for_each = { for k, v in var. : k => v if 
  for_each = toset(var.
  triggers_replace = each.value
variable "name" {
  description = "The name of the 
  type        = string
  default     = "
-- main.tf (no-eol) --
-- main.tf --
# Add a zone: the plan follows as you type.
variable "zones" {
  default = ["east", "west"]
}

locals {
  subnets = {
    for i, zone in var.zones :
    zone => cidrsubnet("10.0.0.0/16", 8, i)
  }
}

resource "random_pet" "cluster" {
  length = 2
  prefix = "demo"
}

resource "terraform_data" "server" {
  for_each = local.subnets
  input = {
    name    = "\${random_pet.cluster.id}-\${each.key}"
    address = cidrhost(each.value, 10)
  }
}

output "subnets" {
  value = local.subnets
}
$ apply
$ gave `;
