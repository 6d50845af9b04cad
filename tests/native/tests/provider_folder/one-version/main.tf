terraform {
  required_providers {
    aws         = { source = "hashicorp/aws", version = "~> 4.0" }
    google-beta = { source = "hashicorp/google-beta", version = "~> 6.0" }
    docker      = { source = "kreuzwerker/docker" }
  }
}
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}
resource "aws_instance" "web" {
  ami           = "ami-0123456789abcdef0"
  instance_type = "t3.micro"
}
resource "aws_db_instance" "main" {
  instance_class = "db.t3.micro"
}
resource "google_compute_network" "main" {
  provider = google-beta
  name     = "main"
}
resource "helm_release" "web" {
  name  = "web"
  chart = "example/web"
}
resource "docker_container" "web" {
  name  = "web"
  image = "nginx"
  ports {
    internal = "80"
  }
}
