variable /*1*/ "a" /*2*/ { /*3*/ default /*4*/ = /*5*/ [ /*6*/ 1 /*7*/ , /*8*/ { /*9*/ k /*10*/ = "v" /*11*/ } /*12*/ ] /*13*/ } /*14*/
resource "aws_instance" "b" { #15
  root_block_device = [ #16
    { volume_size = "${1}" }, #17
    #18
  ] #19
  tags = [ /*20*/ { a = 1 } /*21*/ ]
  tags_all {} #22
  depends_on = [ #23
    "a.b" #24
  ] #25
  lifecycle { ignore_changes = [ /*26*/ "*" ] } #27
} #28
output "c" { value = [ #29
  "${var.a}" #30
] } #31
