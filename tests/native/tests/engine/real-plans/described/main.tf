terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
    random    = { source = "hashicorp/random", version = ">= 3.0, < 9" }
  }
}
provider "random" { alias = "b" }
variable "e" {
  type      = string
  ephemeral = true
  default   = "x"
}
variable "r" { type = object({ a = optional(string) }) }
variable "n" {
  default     = null
  sensitive   = true
  description = "d"
}
ephemeral "random_password" "p" { length = 3 }
module "m" {
  source     = "./m"
  count      = 1
  providers  = { random = random.b }
  depends_on = [terraform_data.a]
  v          = provider::terraform::encode_expr(var.r)
}
data "local_file" "f" { filename = "m/main.tf" }
resource "terraform_data" "a" {
  for_each = { a = 1 }
  input    = [each.value, var.r.a, path.module, terraform.workspace, module.k.o]
  provisioner "local-exec" { command = "true" }
}
module "k" { source = "./m" }
check "c" {
  assert {
    condition     = terraform_data.a["a"].id != ""
    error_message = "x"
  }
}
import {
  to = terraform_data.i
  id = "x"
}
resource "terraform_data" "i" {}
output "o" { value = module.m[0].o }
