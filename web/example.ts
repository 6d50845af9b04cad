/** What the page opens on: short enough for one screen, with something in every panel. */
export const EXAMPLE: Record<string, string> = {
  "main.tf": `# Add a zone: the plan follows as you type.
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
`,
};
