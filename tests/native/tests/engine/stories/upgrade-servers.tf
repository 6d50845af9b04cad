provider "aws" {
  region = "us-east-1"
}

variable "enabled" {
  default = true
}

variable "disks" {
  type    = "list"
  default = []
}

resource "aws_security_group" "web" {
  name = "web"

  ingress = [{
    from_port   = 80
    to_port     = 80
    protocol    = "tcp"
    cidr_blocks = ["0.0.0.0/0"] # everyone
  }]

  lifecycle = {
    create_before_destroy = true
  }
}

resource "aws_instance" "web" {
  count                  = 2
  provider               = "aws"
  ami                    = "ami-12345678"
  instance_type          = "t2.micro"
  vpc_security_group_ids = ["${aws_security_group.web.*.id}"]
  ebs_block_device       = ["${var.disks}"]
  depends_on             = ["aws_security_group.web"]

  root_block_device = {
    volume_size = 20
  }

  tags {
    Name = "web-${count.index + 1}"
  }

  lifecycle {
    ignore_changes = ["ami", "tags.%", "tags.Name", "root_block_device.0.volume_size"]
  }

  provisioner "remote-exec" {
    inline     = ["echo ${self.private_ip}"]
    on_failure = "continue"

    connection {
      user = "ubuntu"
    }
  }
}

resource "null_resource" "after" {
  count = "${var.enabled}"

  triggers {
    first = "${aws_instance.web.id}"
    nth   = "${aws_instance.web.*.id[count.index]}"
    total = "${aws_instance.web.count}"
    group = "${element(aws_instance.web.0.vpc_security_group_ids, 0)}"
  }
}
