// The repositories that the stand-in for other hosts serves. All of them are written for these tests.

const backend = (key: string) => `terraform {
  backend "s3" {
    bucket = "acme-state"
    key    = "${key}"
    region = "eu-west-1"
  }
}
provider "aws" { region = "eu-west-1" }
`;

/** Two stacks, of which one reads the other's state. */
export const STACKS = {
  "README.md": `# Acme's stacks

Apply [the network](network) first.

<img src="https://example.com/pixel.png" onerror="document.title = 'ran'"><script>document.title = "ran"</script>

![status](https://example.com/badge.svg) [run](javascript:document.title='ran')
`,
  "docs/diagram.png": new Uint8Array([137, 80, 78, 71]),
  "network/main.tf": `${backend("network")}resource "aws_vpc" "main" { cidr_block = "10.7.0.0/16" }
output "vpc_id" { value = aws_vpc.main.id }
output "cidr" { value = aws_vpc.main.cidr_block }
`,
  "service/main.tf": `${backend("service")}variable "tier" { type = string }
data "terraform_remote_state" "network" {
  backend = "s3"
  config  = { bucket = "acme-state", key = "network", region = "eu-west-1" }
}
module "subnet" {
  source = "../modules/subnet"
  vpc_id = data.terraform_remote_state.network.outputs.vpc_id
  cidr   = cidrsubnet(data.terraform_remote_state.network.outputs.cidr, 8, 3)
  name   = var.tier
}
`,
  "service/dev.tfvars": 'tier = "development"\n',
  "service/prod.tfvars": 'tier = "production"\n',
  "modules/subnet/main.tf": `variable "vpc_id" {}
variable "cidr" {}
variable "name" {}
resource "aws_subnet" "this" {
  vpc_id     = var.vpc_id
  cidr_block = var.cidr
  tags       = { Name = var.name }
}
`,
};

/** A cluster in a network of its own, from registry modules, in the manner of the tutorials for EKS. */
export const CLUSTER = `provider "aws" { region = "us-east-2" }

data "aws_availability_zones" "here" {}

resource "random_string" "tail" {
  length  = 6
  special = false
}

module "network" {
  source  = "acme/network/aws"
  version = "~> 5.1"
  cidr    = "10.20.0.0/16"
  zones   = slice(data.aws_availability_zones.here.names, 0, 3)
}

module "cluster" {
  source     = "acme/cluster/aws"
  version    = "20.0.0"
  name       = "lesson-\${random_string.tail.result}"
  subnet_ids = module.network.subnet_ids
  groups     = { small = 2, spare = 1 }
}

output "endpoint" { value = module.cluster.endpoint }
`;

const network = (bits: number) => ({
  "main.tf": `# The network module, with subnets of ${bits} more bits.
variable "cidr" {}
variable "zones" {}
resource "aws_vpc" "this" { cidr_block = var.cidr }
resource "aws_subnet" "private" {
  count             = length(var.zones)
  vpc_id            = aws_vpc.this.id
  availability_zone = var.zones[count.index]
  cidr_block        = cidrsubnet(var.cidr, ${bits}, count.index + 1)
}
output "subnet_ids" { value = aws_subnet.private[*].id }
`,
  "examples/all/main.tf": 'module "network" { source = "../.." }\n',
});

export const MODULES = {
  "acme/terraform-aws-network": {
    "v5.0.0": network(4),
    "v5.1.0": network(6),
    "v5.2.0": network(8),
    "v6.0.0": network(7),
  },
  "acme/terraform-aws-key": {
    "1.0.0": { "main.tf": 'resource "aws_kms_key" "this" {}\noutput "arn" { value = aws_kms_key.this.arn }\n' },
  },
  "acme/terraform-aws-cluster": {
    "v20.0.0": {
      "main.tf": `variable "name" {}
variable "subnet_ids" {}
variable "groups" {}
module "key" {
  source  = "acme/key/aws"
  version = "1.0.0"
}
resource "aws_iam_role" "this" {
  name               = "cluster"
  assume_role_policy = templatefile("\${path.module}/templates/trust.json", { service = "eks" })
}
resource "aws_eks_cluster" "this" {
  name     = var.name
  role_arn = aws_iam_role.this.arn
  vpc_config { subnet_ids = var.subnet_ids }
  encryption_config {
    resources = ["secrets"]
    provider { key_arn = module.key.arn }
  }
}
module "group" {
  source     = "./modules/group"
  for_each   = var.groups
  cluster    = aws_eks_cluster.this.name
  role       = aws_iam_role.this.arn
  subnet_ids = var.subnet_ids
  size       = each.value
}
output "endpoint" { value = aws_eks_cluster.this.endpoint }
`,
      "templates/trust.json":
        '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"Service":"${service}.amazonaws.com"}}]}',
      "modules/group/main.tf": `variable "cluster" {}
variable "role" {}
variable "subnet_ids" {}
variable "size" {}
resource "aws_eks_node_group" "this" {
  cluster_name  = var.cluster
  node_role_arn = var.role
  subnet_ids    = var.subnet_ids
  scaling_config {
    min_size     = 1
    max_size     = 3
    desired_size = var.size
  }
}
`,
    },
  },
};

/** More root modules than are opened at once. */
export const COURSE = Object.fromEntries(
  Array.from({ length: 130 }, (_, i) => [`day${i + 1}/main.tf`, `output "day" { value = "this is day ${i + 1}" }\n`]),
);
