// Functions, mocks and the graph, at and past the limits.
import { lines, output } from "./text.mjs";

const loop = (call) => output(`length([for a in range(999) : [for b in range(999) : 1 if can([a, b, ${call}])]])`);
const many = (count, type, body) => `resource "${type}" "a" {\n  count = ${count}\n${body}\n}\n`;

const WIDE = `locals {
  list      = flatten([for a in range(20) : [for b in range(1000) : "\${b}-\${a}"]])
  map       = { for key in local.list : key => key }
  set       = toset(local.list)
  objects   = toset([for key in local.list : { key = key }])
  fractions = [for n in range(1000) : n / 7]
}
`;

const CALLS = {
  unions: "setunion(local.set, local.set)",
  "unions of objects": "setunion(local.objects, local.objects)",
  differences: "setsubtract(local.set, local.set)",
  "distinct strings": "distinct(local.list)",
  "distinct fractions": "distinct(local.fractions)",
  "matched keys": "matchkeys(local.list, local.list, local.list)",
  sorts: "sort(local.list)",
  "zipped maps": "zipmap(local.list, local.list)",
  "JSON there and back": "jsondecode(jsonencode(local.map))",
  "YAML there and back": "yamldecode(yamlencode(local.map))",
};

export const RUNAWAY = {
  ...Object.fromEntries(Object.entries(CALLS).map(([name, call]) => [`${name} in loops`, WIDE + loop(call)])),
  "wide formats that fail in loops": loop('format("%9000000s%d", "")'),
  "patterns that fold case in loops": loop('regex("(?i)[a-\\\\x{10ffff}]${a}${b}", "")'),
  "patterns for unknown text in loops": loop('regex("\\\\pL{99}${a}${b}", timestamp())'),
  "file searches in loops": {
    "main.tf": loop('fileset(".", "**")'),
    ...Object.fromEntries(Array.from({ length: 4000 }, (_, i) => [`d/f${i}.txt`, "x"])),
  },
  "escapes that are not UTF-8": output('try(urldecode("%ff"), "")'),
  "gzip data that is not UTF-8": output('try(base64gunzip("H4sIAAAAAAACA/sPAAAAAP8BAAAA"), "")'),
  "a huge random string": many(1, "random_string", "length = 1000000"),
  "a pet with a huge separator": many(1, "random_pet", 'length = 100000\nseparator = format("%100000s", "")'),
  "many long random strings": many(2000, "random_string", "length = 100000"),
  "many long random ids": many(2000, "random_id", "byte_length = 100000"),
  "many RSA keys": many(5000, "tls_private_key", 'algorithm = "RSA"\nrsa_bits = 16384'),
  "many Ed25519 keys": many(5000, "tls_private_key", 'algorithm = "ED25519"'),
  "many archives of a big file": {
    "main.tf": many(2000, "archive_file", 'type = "zip"\nsource_file = "big"\noutput_path = "${count.index}.zip"'),
    big: lines(100000, (i) => i),
  },
};

/** Each with the value of its output `o`. */
export const LEGITIMATE = {
  "10,000 cloud instances": [
    many(10000, "aws_instance", 'ami = "ami-1"\ninstance_type = "t3.micro"') + output("length(aws_instance.a)"),
    10000,
  ],
  "20,000 keys through the costly functions": [
    WIDE + output(`length([${Object.values(CALLS).join(", ")}])`),
    Object.keys(CALLS).length,
  ],
  "3,000 configurations of one provider": [
    lines(
      3000,
      (i) => `provider "null" { alias = "a${i}" }\nresource "null_resource" "a${i}" { provider = null.a${i} }`,
    ) + output("1"),
    1,
  ],
  "a policy of 5,000 statements": [
    `data "aws_iam_policy_document" "a" {
  dynamic "statement" {
    for_each = setproduct(range(5), range(1000))
    content {
      sid     = join("x", statement.value)
      actions = ["s3:GetObject"]
    }
  }
}
${output("length(jsondecode(data.aws_iam_policy_document.a.json).Statement)")}`,
    5000,
  ],
};
