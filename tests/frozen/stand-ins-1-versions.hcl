version "tool" {
  value = "0.14.0"
}

version "hashicorp/aws" {
  value = "~> 5.0"
}
