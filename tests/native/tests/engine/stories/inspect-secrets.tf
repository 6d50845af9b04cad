variable "s" {
  sensitive = true
  default = { hunter1 = "hunter2" }
}
locals {
  each    = [for k, v in var.s : [upper(k), "${v}!", [for c in [v] : c]]]
  nested  = [for o in [{ s = var.s }] : values(o.s)[*]]
  failing = try(tonumber(values(var.s)[0]), [for k, v in var.s : {}[k]], 0)
  text    = templatefile("t.tftpl", { s = var.s })
  keys    = { for k in keys(var.s) : k => 1 }
}
resource "other_thing" "a" {
  dynamic "rule" {
    for_each = var.s
    content { name = "${rule.key}${rule.value}" }
  }
}
module "m" {
  source = "./m"
  s      = format("%s%d", "hunt${"er"}", 3)
}
