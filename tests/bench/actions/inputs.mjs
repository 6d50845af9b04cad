// What the actions are taken on. `scale` is 1 for the usual size.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { zipSync } from "fflate";
import { AWS_PROVIDER } from "../shop.mjs";

export const RESOURCES = 200;

const repeated = (times, make) => Array.from({ length: times }, (_, i) => make(i)).join("");

/** AWS resources in one file, none of them formatted. `urldecode` makes the two tools answer differently. */
export const oneFile = (scale) => `variable "team" { default = "checkout" }
${AWS_PROVIDER}output "site" { value = urldecode("a%20b") }
${repeated(
  (RESOURCES * scale) / 4,
  (i) => `resource "aws_vpc" "n${i}" {
cidr_block="10.${i % 256}.0.0/16"
    tags={Team=var.team,Name="n${i}"}
}
resource "aws_subnet" "n${i}" {
vpc_id=aws_vpc.n${i}.id
 cidr_block=cidrsubnet(aws_vpc.n${i}.cidr_block,8,1)
}
resource "aws_security_group" "n${i}" {
name="\${var.team}-${i}"
vpc_id=aws_vpc.n${i}.id
ingress {
from_port=443
to_port=443
protocol="tcp"
cidr_blocks=[aws_subnet.n${i}.cidr_block]
}
}
resource "aws_instance" "n${i}" {
ami="ami-0a1b2c3d4e5f60718"
instance_type="t3.micro"
subnet_id=aws_subnet.n${i}.id
vpc_security_group_ids=[aws_security_group.n${i}.id]
}
`,
)}`;

/** As Terraform 0.11 was written. */
export const oldCode = (scale) =>
  `variable "sizes" {\n  type    = "list"\n  default = [7]\n}\n${repeated(
    RESOURCES * scale,
    (i) => `
resource "random_pet" "n${i}" {
  length    = "\${element(var.sizes, ${i}) / 2}"
  separator = "-"

  keepers {
    sizes = "\${join(",", var.sizes)}"
  }
}
`,
  )}`;

/** Refers to variables that it does not declare. */
export const fragment = (scale) =>
  repeated(RESOURCES * scale, (i) => `resource "random_pet" "n${i}" {\n  prefix = var.name${i >> 3}\n}\n`);

/** With a table of inputs, as terraform-docs writes it. The usual size is that of the public VPC module's. */
export const generatedReadme = (scale) =>
  `# Network\n\n| Name | Description | Type | Default | Required |\n| --- | --- | --- | --- | --- |\n${repeated(
    250 * scale,
    (i) =>
      `| <a name="input_${i}"></a> [input\\_${i}](#input\\_${i}) | ${"Whether to create `this` part of the network. ".repeat(5)}| \`bool\` | \`false\` | no |\n`,
  )}`;

/** All the files of the public VPC module's repository, side by side `scale` times. */
export function vpcRepository(scale) {
  const clone = join(process.env.PLANPAD_MODULES, "terraform-aws-vpc");
  const git = (...args) => execFileSync("git", ["-C", clone, ...args], { encoding: "utf8" });
  const paths = git("ls-tree", "-r", "--name-only", "HEAD").trimEnd().split("\n");
  const files = paths.map((path) => [path, git("show", `HEAD:${path}`)]);
  // Each copy differs from the others throughout, or compression would make ten as cheap as one.
  const copy = (i) => files.map(([path, text]) => [`vpc${i}/${path}`, text.replaceAll(" the ", ` the ${i} `)]);
  const call = (i) => `module "vpc${i}" {
  source          = "./vpc${i}"
  cidr            = "10.0.0.0/16"
  azs             = ["us-east-1a", "us-east-1b"]
  private_subnets = ["10.0.1.0/24", "10.0.2.0/24"]
  public_subnets  = ["10.0.101.0/24", "10.0.102.0/24"]
}
`;
  const copies = Array.from({ length: scale }, (_, i) => copy(i)).flat();
  return { "main.tf": AWS_PROVIDER + repeated(scale, call), ...Object.fromEntries(copies) };
}

export function zipOf(files) {
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])));
}
