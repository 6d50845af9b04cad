// Generated configurations of any size, for the benchmarks that are not about one public module.

export const AWS_PROVIDER = `provider "aws" {
  region                  = "us-east-1"
  access_key              = "x"
  secret_key              = "x"
  skip_metadata_api_check = true
}
`;

const OBJECTS_PER_SERVICE = 10;

const SERVICE = `variable "name" {
  type = string
}
variable "cidr" {
  type = string
}
variable "tags" {
  type = map(string)
}

resource "aws_vpc" "this" {
  cidr_block = var.cidr
  tags       = merge(var.tags, { Name = var.name })
}
resource "aws_subnet" "this" {
  for_each          = { a = 0, b = 1 }
  vpc_id            = aws_vpc.this.id
  cidr_block        = cidrsubnet(var.cidr, 2, each.value)
  availability_zone = "us-east-1\${each.key}"
  tags              = merge(var.tags, { Name = "\${var.name}-\${each.key}" })
}
resource "aws_security_group" "this" {
  name   = var.name
  vpc_id = aws_vpc.this.id
  dynamic "ingress" {
    for_each = [80, 443]
    content {
      from_port   = ingress.value
      to_port     = ingress.value
      protocol    = "tcp"
      cidr_blocks = [var.cidr]
    }
  }
}
resource "aws_instance" "this" {
  for_each               = aws_subnet.this
  ami                    = "ami-0a1b2c3d4e5f60718"
  instance_type          = "t3.micro"
  subnet_id              = each.value.id
  vpc_security_group_ids = [aws_security_group.this.id]
  tags                   = var.tags
}
resource "aws_s3_bucket" "this" {
  bucket = "shop-\${var.name}"
  tags   = var.tags
}
resource "aws_sqs_queue" "this" {
  name = var.name
}
resource "aws_iam_role" "this" {
  name = var.name
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}
resource "aws_cloudwatch_log_group" "this" {
  name              = "/shop/\${var.name}"
  retention_in_days = 30
}

output "queue" {
  value = aws_sqs_queue.this.arn
}
`;

/** A configuration of this many AWS objects, of eight types, with a test file. */
export const awsShop = (objects) => ({
  "main.tf": `${AWS_PROVIDER}
variable "team" {
  default = "checkout"
}

module "service" {
  source = "./service"
  count  = ${objects / OBJECTS_PER_SERVICE}
  name   = "service-\${count.index}"
  cidr   = cidrsubnet("10.0.0.0/8", 12, count.index)
  tags   = { Team = var.team }
}

output "queues" {
  value = module.service[*].queue
}
`,
  "service/main.tf": SERVICE,
  "tests/main.tftest.hcl": `run "queues" {
  assert {
    condition     = endswith(output.queues[0], ":service-0")
    error_message = "The first queue has the wrong name."
  }
}
`,
});

/** This many separate blocks, in pairs, of providers that the real tool runs with no network. */
export const pairs = (blocks) =>
  [...Array.from({ length: blocks / 2 }, (_, i) => pair(i)), 'variable "stage" {\n  default = "dev"\n}\n'].join("");

const pair = (i) => `resource "random_pet" "name${i}" {
  length = 2
}
resource "terraform_data" "server${i}" {
  input = { name = upper(random_pet.name${i}.id), index = ${i}, stage = var.stage }
}
`;
