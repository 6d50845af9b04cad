// `stub` supplies what stops a plan, and never hides a mistake.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { review } from "../../wasm/js/scenario/review.js";
import { scenarioOfFiles } from "../../wasm/js/scenario/scenario.js";
import { after, analyze, filesOf, run, session } from "./engine.js";

const FILE = ".planpad/stand-ins.hcl";
const errors = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");

/** The files after `stub`, which must then plan whole, apply, settle and lack nothing. */
async function filled(given) {
  assert.equal((await analyze(given)).canStub, true);
  const files = await after(given, "stub");
  const planned = await run(files, "plan");
  assert.deepEqual([errors(planned), planned.incomplete], [[], undefined], files[FILE]);
  assert.match((await run(await after(files, "apply"), "plan")).text, /No changes/);
  assert.deepEqual((await run(files, "stub")).wrote, {});
  assert.equal((await analyze(files)).canStub, false);
  for (const [path, content] of Object.entries(filesOf(given))) assert.equal(files[path], content);
  return files;
}
const outputOf = async (files, ...flags) => (await run(files, "plan", ...flags)).plan.output_changes.o.after;

test("variables get values that meet their types and validations", async () => {
  const rules = [
    ["string", 'contains(["blue", "green"], var.@)'],
    ["string", 'can(regex("^[A-Z]{3}-\\\\d{4}$", var.@))'],
    ["string", 'length(var.@) >= 40 && startswith(var.@, "x-")'],
    ["string", 'startswith(var.@, "arn:") && endswith(var.@, ":root")'],
    ["string", "can(cidrhost(var.@, 1))"],
    ["string", "can(jsondecode(var.@).key)"],
    ["number", "var.@ > 1024 && var.@ < 1030 && var.@ % 2 == 0"],
    ["bool", "!var.@"],
    ["list(string)", 'length(var.@) == 4 && alltrue([for s in var.@ : can(regex("^sg-", s))])'],
    ["map(string)", 'contains(keys(var.@), "Owner")'],
    ["object({ size = number, tier = string })", 'var.@.size >= 10 && (var.@.tier == "hot" || var.@.tier == "cold")'],
    ["map(object({ ports = set(number) }))", "alltrue([for v in var.@ : alltrue([for p in v.ports : p < 100])])"],
  ];
  const variable = ([type, condition], at) => `variable "v${at}" {
    type = ${type}
    validation {
      condition     = ${condition.replaceAll("@", `v${at}`)}
      error_message = "No."
    }
  }\n`;
  await filled(rules.map(variable).join(""));
});

test("a fragment gets its variables, locals, resources, modules and providers", async () => {
  const files = await filled(`resource "aws_instance" "web" {
    provider               = aws.west
    count                  = var.instances
    ami                    = var.amis[var.region]
    instance_type          = local.size.type
    tenancy                = var.tenancy
    subnet_id              = aws_subnet.private[count.index].id
    vpc_security_group_ids = module.firewall.group_ids
    user_data              = data.aws_caller_identity.me.account_id
    tags                   = merge(local.tags, { Name = "\${var.name}-web" })
    depends_on             = [aws_nat_gateway.main]
    dynamic "ebs_block_device" {
      for_each = var.disks
      content {
        device_name = ebs_block_device.value.device
        volume_size = ebs_block_device.value.gb
      }
    }
  }
  resource "aws_subnet" "public" {
    for_each   = var.subnets
    vpc_id     = aws_vpc.main.id
    cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 8, each.value.number)
  }`);
  const { plan, advice } = await run(files, "plan");
  assert.deepEqual(new Set(plan.resource_changes.map(({ name }) => name)), new Set(["web", "public"]));
  const subnets = plan.resource_changes.flatMap(({ change }) => change.after.subnet_id ?? []);
  assert.match(subnets.join(" "), /^subnet-\w+ subnet-\w+$/);
  assert.notEqual(subnets[0], subnets[1]);
  assert.equal(advice.find(({ code }) => code === "StandInsAreInUse").range.filename, FILE);
  assert.deepEqual(Object.keys(files), ["main.tf", FILE]);
});

test("a file that a provider's template reads is supplied", async () => {
  await filled('data "template_file" "t" {\n  template = "$${file(\\"notes.txt\\")}"\n}\n');
});

test("missing files, results and objects to import are supplied", async () => {
  await filled(`resource "aws_key_pair" "k" { public_key = file("~/.ssh/id_rsa.pub") }
    data "local_file" "f" { filename = "../notes.txt" }
    data "archive_file" "z" {
      type        = "zip"
      source_dir  = "\${path.module}/src"
      output_path = "z.zip"
    }
    data "external" "e" { program = ["sh"] }
    data "http" "h" { url = "https://example.com" }
    data "terraform_remote_state" "s" {
      backend = "local"
      config  = { path = "../net/terraform.tfstate" }
    }
    import {
      to = aws_s3_bucket.b
      id = "logs"
    }
    resource "aws_s3_bucket" "b" { bucket = "logs" }
    output "o" {
      value = [
        filebase64sha256("lambda.zip"),
        yamldecode(file("\${path.module}/c.yaml")).users[0].name,
        [for row in csvdecode(file("u.csv")) : row.first],
        data.external.e.result.token,
        jsondecode(data.http.h.response_body).items[*].id,
        data.terraform_remote_state.s.outputs.port + 1,
      ]
    }`);
});

test("a value that a provider refuses is changed until it is accepted", async () => {
  await filled(`variable "account" {}
    variable "zones" { type = list(string) }
    locals { tags = merge(var.tags, { zone = var.zones[length("abc") - 1] }) }
    resource "azurerm_storage_account" "a" {
      name                     = var.account
      resource_group_name      = azurerm_resource_group.main.name
      location                 = azurerm_resource_group.main.location
      account_tier             = var.tier
      account_replication_type = var.replication
      tags                     = local.tags
    }`);
});

test("an invented answer gains what its uses need", async () => {
  await filled(`data "aws_ssm_parameter" "p" { name = "p" }
    data "aws_ip_ranges" "r" { services = ["ec2"] }
    output "o" {
      value     = [jsondecode(data.aws_ssm_parameter.p.value).user, slice(data.aws_ip_ranges.r.cidr_blocks, 0, 20)]
      sensitive = true
    }`);
});

test("an invented answer meets its own postconditions, and can be decoded", async () => {
  await filled(`data "aws_vpc" "a" {
    lifecycle {
      postcondition {
        condition     = self.tags["Stage"] == "live" && self.instance_tenancy == "dedicated"
        error_message = "No."
      }
    }
  }
  data "aws_ssm_parameter" "key" { name = "key" }
  output "o" { value = nonsensitive(base64decode(data.aws_ssm_parameter.key.value)) }`);
});

test("what one key of a map must be is not asked of the others", async () => {
  const files = await filled(`resource "aws_vpc" "a" {
    cidr_block       = "10.0.0.0/16"
    instance_tenancy = lookup(var.network, "tenancy", "default")
  }
  variable "network" { type = object({ title = string }) }
  output "o" { value = var.network.title }`);
  assert.match(await outputOf(files), /title/);
});

test("with nothing missing, nothing is written", async () => {
  const whole = `variable "a" { default = 1 }
    data "http" "h" { url = "https://example.com" }
    output "o" { value = [try(file("optional.txt"), ""), data.http.h.response_body] }`;
  assert.deepEqual((await run(whole, "stub")).wrote, {});
  assert.deepEqual((await run('variable "a" {}', "stub", "-var=a=1")).wrote, {});
});

test("a mistake stays a mistake", async () => {
  const declared = `variable "region" { default = "a" }
    locals { prefix = "a" }
    resource "random_pet" "server" {}
    module "network" { source = "./modules/network" }
    resource "local_file" "late" {
      filename = "late.txt"
      content  = "a"
    }\n`;
  const others = { "modules/network/main.tf": "", "modules/network/boot.sh": "", "script.sh": "" };
  const slips = ["var.regoin", "local.region", "var.prefix", "local.prefx", "random_pet.sever.id", "module.netwrk.a"];
  const more = ["vars.zone", "random_pest.other.id", 'file("scirpt.sh")', 'file("boot.sh")', 'file("late.txt")'];
  for (const expression of [...slips, ...more, "module.network.nothing"]) {
    const files = { ...others, "main.tf": `${declared}output "o" { value = ${expression} }` };
    assert.deepEqual([(await run(files, "stub")).wrote, (await analyze(files)).canStub], [{}, false], expression);
  }
  const unknown = await after('output "o" { value = aws_vpc.main.idd }', "stub");
  assert.equal(errors(await run(unknown, "plan"))[0].code, "UnsupportedAttribute");
  // The stand-in was written before the name was declared.
  const early = await after('output "o" { value = var.regoin }', "stub");
  const [typo] = errors(await run({ ...early, "v.tf": 'variable "region" { default = 1 }' }, "plan"));
  assert.equal(typo.code, "ReferenceToUndeclaredInputVariable");
});

test("the user's edits stay, and the user's own values win", async () => {
  const first = await after('output "o" { value = [var.a, aws_vpc.v.id] }', "stub");
  const edited = `${first[FILE].replace(/"vpc-\w+"/, '"vpc-mine"').replace(/"example-a"/, '"mine"')}# A note.\n`;
  const grown = { [FILE]: edited, "main.tf": first["main.tf"], "b.tf": "locals { b = [aws_vpc.v.arn, var.other] }" };
  const files = await after(grown, "stub");
  assert.match(files[FILE], /arn += "arn:aws:ec2:[\s\S]*# A note\.[\s\S]*var\.other/);
  assert.deepEqual(await outputOf(files), ["mine", "vpc-mine"]);
  assert.equal((await outputOf(files, "-var=a=flag"))[0], "flag");
  assert.equal((await outputOf({ ...files, "v.tf": 'variable "a" { default = "own" }' }))[0], "own");

  const damaged = await run({ ...grown, [FILE]: 'stand_in "var.a" {' }, "stub");
  assert.deepEqual([damaged.ok, damaged.wrote, damaged.diagnostics[0].range.filename], [false, {}, FILE]);
});

test("a module that cannot be had gets outputs, and the plan stays incomplete", async () => {
  for (const source of ["git::ssh://git@example.com/net.git", "./net"]) {
    const main = `module "net" { source = "${source}" }
      resource "terraform_data" "a" { for_each = toset(module.net.zones) }`;
    const { ok, plan, incomplete } = await run(await after(main, "stub"), "plan");
    assert.deepEqual([ok, plan.resource_changes.length, incomplete.length], [true, 2, 1]);
  }
});

test("thousands of missing names are no reason to hang", async () => {
  const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");
  const declared = lines(3000, (at) => `resource "terraform_data" "declared_${at}" { input = var.shared }`);
  const main = `${declared}\nlocals {\n${lines(3000, (at) => `l${at} = null_resource.other${at}.id`)}\n}`;
  assert.equal((await analyze(main)).canStub, true);
});

test("a secret that was typed over a stand-in stays out of a link", async () => {
  const files = {
    "main.tf": 'variable "p" { sensitive = true }',
    [FILE]: 'stand_in "var.p" { value = "a-real-secret" }\n',
  };
  const { scenario } = await review((question) => session.ask(["share.review", question]), scenarioOfFiles(files));
  assert.match(JSON.stringify(scenario), /stand_in/);
  assert.doesNotMatch(JSON.stringify(scenario), /a-real-secret/);
});

test("the first release of the file's format is read", async () => {
  const frozen = fs.readFileSync(new URL("../frozen/stand-ins-1.hcl", import.meta.url), "utf8");
  const main = `resource "random_pet" "a" { provider = random.other }
    output "o" { value = [var.a, local.b, aws_vpc.c.id, module.d.e, file("~/f.txt")] }`;
  assert.deepEqual(await outputOf({ "main.tf": main, [FILE]: frozen }), ["a", ["b"], "vpc-c", 1, "f\n"]);
});

test("two domains differ, so that each can have its DNS record", async () => {
  const record = (name) => `variable "${name}" {}
resource "aws_route53_record" "${name}" {
  zone_id = aws_route53_zone.main.zone_id
  name    = var.${name}
  type    = "A"
  ttl     = 60
  records = ["203.0.113.1"]
}
`;
  await filled(
    `resource "aws_route53_zone" "main" { name = "example.com" }\n${record("site_domain")}${record("api_host")}`,
  );
});
