terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}
variable "v" {
  default    = 1
  deprecated = "old"
}
resource "random_id" "x" { byte_length = 1 }
output "o" {
  value      = random_id.x.hex
  deprecated = "old"
}
output "e" {
  value     = 1
  ephemeral = true
}
