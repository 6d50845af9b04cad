// What the benchmark plans. `target` is how many times faster than OpenTofu a re-plan must be.
import { fileURLToPath } from "node:url";
import { readCase } from "../conformance/lib/case.mjs";
import { oracle } from "../conformance/lib/oracle.mjs";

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
  { name: "1,000 for_each instances", target: 60, make: single(THOUSAND_INSTANCES) },
  { name: "null-label", target: 40, needs: needsModules, make: real("null-label", "main.tf") },
  { name: "null-label, editing its largest file", target: 40, needs: needsModules, make: real("null-label") },
  { name: "aws-vpc", target: 260, needs: needsAws, make: real("aws-vpc", "main.tf") },
  { name: "aws-vpc, editing its largest file", target: 260, needs: needsAws, make: real("aws-vpc") },
];
