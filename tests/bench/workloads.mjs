// What the benchmark plans. `target` is how many times faster than OpenTofu a re-plan must be.
// With `isApplied`, Planpad has a state, while OpenTofu plans with none. With `asksAws`, its provider needs the emulator.
import { fileURLToPath } from "node:url";
import { readCase, vendored } from "../conformance/lib/case.mjs";
import { oracle } from "../conformance/lib/oracle.mjs";
import { AWS_PROVIDER } from "./shop.mjs";

const FOUR_RESOURCES = `variable "words" {
  default = 2
}
resource "random_pet" "name" {
  length = var.words
}
resource "random_integer" "port" {
  min = 1024
  max = 65535
}
resource "null_resource" "restart" {
  triggers = { name = random_pet.name.id }
}
resource "terraform_data" "server" {
  input = { name = random_pet.name.id, url = "http://localhost:\${random_integer.port.result}" }
}
output "url" {
  value = terraform_data.server.input.url
}
`;

const THOUSAND_INSTANCES = `locals {
  hosts = { for i in range(1000) : "host-\${i}" => { index = i, cidr = cidrsubnet("10.0.0.0/8", 12, i) } }
}
resource "terraform_data" "host" {
  for_each = local.hosts
  input    = { name = each.key, cidr = each.value.cidr }
}
`;

const EKS_CLUSTER = `${AWS_PROVIDER}
module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "21.19.0"

  name               = "demo"
  kubernetes_version = "1.33"
  vpc_id             = "vpc-0a1b2c3d4e5f60718"
  subnet_ids         = ["subnet-0a1b2c3d4e5f60711", "subnet-0a1b2c3d4e5f60712"]

  enable_cluster_creator_admin_permissions = true

  eks_managed_node_groups = {
    for name, size in { system = 2, apps = 4 } : name => {
      instance_types = ["m6i.large"]
      min_size       = 1
      max_size       = 2 * size
      desired_size   = size

      use_latest_ami_release_version = false
    }
  }
}
`;

/** The two modules are given as local ones, so that neither tool has anything to download. */
function eks() {
  const local = (text, name, path) =>
    text.replace(new RegExp(`source +?= "terraform-aws-modules/${name}/aws"\\n +version.*`), `source = "${path}"`);
  const files = {
    "main.tf": local(EKS_CLUSTER, "eks", "./eks"),
    ...vendored("eks", "terraform-aws-modules/terraform-aws-eks", "bef29c4d95"),
    ...vendored("kms", "terraform-aws-modules/terraform-aws-kms", "28846a0d9b"),
  };
  files["eks/main.tf"] = local(files["eks/main.tf"], "kms", "../kms");
  return { files, edited: "main.tf" };
}

const single = (text) => () => ({ files: { "main.tf": text }, edited: "main.tf" });

/** With no `edited`, the largest file of the module is. */
const real = (name, edited) => () => {
  const [{ edits }] = readCase(fileURLToPath(new URL(`../conformance/cases/real/${name}.case`, import.meta.url)));
  const bySize = Object.keys(edits)
    .filter((path) => /^m\/[^/]+\.tf$/.test(path))
    .sort((a, b) => edits[b].length - edits[a].length);
  return { files: edits, edited: edited ?? bySize[0] };
};

const needsModules = () =>
  process.env.PLANPAD_MODULES ? undefined : "Set PLANPAD_MODULES: see docs/internals/testing.md.";
const needsAws = () => needsModules() ?? (oracle.hasProvider("aws") ? undefined : "Run install-oracle --clouds.");

export const WORKLOADS = [
  { name: "4 resources", target: 200, make: single(FOUR_RESOURCES) },
  { name: "1,000 for_each instances", target: 150, make: single(THOUSAND_INSTANCES) },
  { name: "null-label", target: 40, needs: needsModules, make: real("null-label", "main.tf") },
  { name: "null-label, editing its largest file", target: 40, needs: needsModules, make: real("null-label") },
  { name: "aws-vpc", target: 1000, needs: needsAws, make: real("aws-vpc", "main.tf") },
  { name: "aws-vpc, editing its largest file", target: 1000, needs: needsAws, make: real("aws-vpc") },
  { name: "aws-vpc, with a state", target: 500, needs: needsAws, make: real("aws-vpc", "main.tf"), isApplied: true },
  { name: "aws-eks", target: 500, needs: needsAws, make: eks, asksAws: true },
];
