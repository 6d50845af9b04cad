resource "archive_file" "a" {
  type                    = "zip"
  output_path             = "a.zip"
  source_content          = "text"
  source_content_filename = "a.txt"
}
resource "cloudinit_config" "a" {
  part { content = "text" }
}
resource "local_file" "a" {
  filename = "a.txt"
  content  = "text"
}
resource "local_sensitive_file" "a" {
  filename = "b.txt"
  content  = "text"
}
resource "null_resource" "a" {}
resource "random_bytes" "a" { length = 4 }
resource "random_id" "a" { byte_length = 4 }
resource "random_integer" "a" {
  min = 1
  max = 9
}
resource "random_password" "a" { length = 8 }
resource "random_pet" "a" {}
resource "random_shuffle" "a" { input = ["a", "b"] }
resource "random_string" "a" { length = 8 }
resource "random_uuid" "a" {}
resource "random_uuid4" "a" {}
resource "random_uuid7" "a" {}
resource "terraform_data" "a" {}
resource "time_offset" "a" { offset_days = 1 }
resource "time_rotating" "a" { rotation_days = 1 }
resource "time_sleep" "a" { create_duration = "1s" }
resource "time_static" "a" {}
resource "tls_private_key" "a" { algorithm = "ED25519" }
resource "tls_cert_request" "a" { private_key_pem = tls_private_key.a.private_key_pem }
resource "tls_self_signed_cert" "a" {
  private_key_pem       = tls_private_key.a.private_key_pem
  is_ca_certificate     = true
  allowed_uses          = ["cert_signing"]
  validity_period_hours = 1
  subject { common_name = "example" }
}
resource "tls_locally_signed_cert" "a" {
  cert_request_pem      = tls_cert_request.a.cert_request_pem
  ca_private_key_pem    = tls_private_key.a.private_key_pem
  ca_cert_pem           = tls_self_signed_cert.a.cert_pem
  allowed_uses          = ["server_auth"]
  validity_period_hours = 1
}

resource "template_file" "a" {
  template = "$${a}"
  vars     = { a = "b" }
}

resource "template_cloudinit_config" "a" {
  part {
    content = "a"
  }
}

resource "template_dir" "a" {
  source_dir      = "templates"
  destination_dir = "rendered"
}
