stand_in "var.a" {
  value = "a"
}

stand_in "local.b" {
  value = ["b"]
}

stand_in "aws_vpc.c" {
  value = {
    id = "vpc-c"
  }
}

stand_in "module.d" {
  value = {
    e = 1
  }
}

provider "random" {
  alias = "other"
}

file "~/f.txt" {
  content = "f\n"
}
