// What the upgrader does better than the original, shown by planning its result, and what it must never damage.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { findCases, readCase } from "../conformance/lib/case.mjs";
import { after, filesOf, run, withWritten } from "./engine.ts";
import { changes, fixed } from "./fixes.ts";

const upgraded = (files, ...flags) => after(files, "0.12upgrade", ...flags);

const todos = (files) => Object.values(files).join().split("TF-UPGRADE-TODO").length - 1;

const offer = async (files) =>
  (await run(files, "plan")).advice.find(({ summary }) => summary === "This looks like Terraform 0.11");

async function planOf(files) {
  const { plan, diagnostics } = await run(files, "plan");
  assert.deepEqual(diagnostics, []);
  return plan;
}

const VARIABLES = `variable "a" { default = 7 }
variable "b" { default = "2" }
variable "key" { default = "k" }
variable "off" { default = "false" }
variable "list" { default = ["x", "y"] }
variable "more" {
  type    = "list"
  default = ["z"]
}
locals {
  joined = "\${concat(var.list, var.more)}"
}
`;

for (const [value, expected] of [
  ['"${(var.a + var.b) * 2}"', 18],
  ['"${var.a - (var.b - 1)}"', 6],
  ['"${-(var.a + 1)}"', -8],
  ['"${2 * (var.a % 4)}"', 6],
  ['"${(var.a > 1 ? 1 : 2) + 10}"', 11],
  ['"${!(var.a > 1 && var.a > 9)}"', true],
  ['"${!var.off}"', true],
  ['"${var.a / var.b}"', 3],
  ['"${var.a / 2 * 2}"', 6],
  ['"${var.a / 2.0}"', 3.5],
  ['["${var.list}"]', ["x", "y"]],
  ['["${local.joined}"]', ["x", "y", "z"]],
  ['["${split(",", "p,q")}"]', ["p", "q"]],
  ['["${var.list}", "w", "${var.more}"]', ["x", "y", "w", "z"]],
  ['{ inner = ["${var.more}"] }', { inner: ["z"] }],
  ['["${var.key}"]', ["k"]],
  ['"${map(var.key, 1, var.list[0], 2)}"', { k: 1, x: 2 }],
  ['{ "${var.key}" = 1, a.b = 2, for = 3 }', { k: 1, "a.b": 2, for: 3 }],
  ['"$$${var.a}"', "$7"],
]) {
  test(`${value} keeps its value`, async () => {
    const files = await upgraded(`${VARIABLES}output "o" {\n  value = ${value}\n}\n`);
    assert.deepEqual((await planOf(files)).output_changes.o.after, expected);
    assert.equal(todos(files), 0);
  });
}

test("brackets go around a module's list output, and get a note where the type is unknown", async () => {
  const main = (source) => `module "m" { source = "${source}" }\noutput "o" { value = ["\${module.m.ids}"] }\n`;
  const local = await upgraded({ "main.tf": main("./m"), "m/main.tf": 'output "ids" { value = ["i"] }\n' });
  assert.deepEqual((await planOf(local)).output_changes.o.after, ["i"]);
  const remote = await upgraded(main("acme/net/aws"));
  assert.match(remote["main.tf"], /# TF-UPGRADE-TODO: If the expression.*\n(.*#.*\n)* {2}value = \[module.m.ids\]/);
  await planOf(remote);
});

const first = 'output "o" { value = "${lookup(var.v[0], "port")}" }\n';
for (const [evidence, files] of [
  ["its default", { "main.tf": `variable "v" {\n type = "list"\n default = [{ port = "80" }]\n}\n${first}` }],
  [
    "a mixed default",
    {
      "main.tf": `variable "v" {\n type = "list"\n default = [{ port = "80", to = ["a"] }, { port = 1 }]\n}\n${first}`,
    },
  ],
  [
    "a variables file",
    {
      "main.tf": 'variable "v" { type = "list" }\noutput "o" { value = "${var.v.0.port}" }\n',
      "terraform.tfvars": 'v = [{ port = "80" }]\n',
    },
  ],
  ["its use", { "main.tf": `variable "v" { type = "list" }\n${first}` }],
]) {
  test(`a list of maps is not narrowed, by the evidence of ${evidence}`, async () => {
    const given = evidence === "its use" ? { "terraform.tfvars": 'v = [{ port = "80" }]\n' } : {};
    assert.equal((await planOf({ ...(await upgraded(files)), ...given })).output_changes.o.after, "80");
  });
}

test("a called module's variable is not narrowed below what its caller gives", async () => {
  const files = {
    "main.tf": 'module "m" {\n  source = "./m"\n  v = [{ port = 80 }]\n}\n',
    "m/main.tf": 'variable "v" { type = "list" }\n',
  };
  const result = await upgraded(files, "m");
  assert.match(result["m/main.tf"], /list\(map\(string\)\)/);
  await planOf(result);
});

test('a comparison with "true" is flagged, and the plan then says why', async () => {
  const files = await upgraded(
    'variable "flag" { default = true }\noutput "o" { value = "${var.flag == "true" ? 1 : 0}" }\n',
  );
  assert.match(files["main.tf"], /# TF-UPGRADE-TODO: .*\n(.*#.*\n)* {2}value = var.flag == "true"/);
  const [advice] = (await run(files, "plan")).advice;
  assert.equal((await planOf(fixed(files, advice))).output_changes.o.after, 1);
});

const BLOG = `provider "aws" {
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
  vpc_security_group_ids = ["\${aws_security_group.web.*.id}"]
  ebs_block_device       = ["\${var.disks}"]
  depends_on             = ["aws_security_group.web"]

  root_block_device = {
    volume_size = 20
  }

  tags {
    Name = "web-\${count.index + 1}"
  }

  lifecycle {
    ignore_changes = ["ami", "tags.%", "tags.Name", "root_block_device.0.volume_size"]
  }

  provisioner "remote-exec" {
    inline     = ["echo \${self.private_ip}"]
    on_failure = "continue"

    connection {
      user = "ubuntu"
    }
  }
}

resource "null_resource" "after" {
  count = "\${var.enabled}"

  triggers {
    first = "\${aws_instance.web.id}"
    nth   = "\${aws_instance.web.*.id[count.index]}"
    total = "\${aws_instance.web.count}"
    group = "\${element(aws_instance.web.0.vpc_security_group_ids, 0)}"
  }
}
`;

test("blocks and arguments are mended by schema, by the command and by the offer", async () => {
  for (const files of [await upgraded(BLOG), fixed(filesOf(BLOG), await offer(BLOG))]) {
    const planned = Object.fromEntries(
      (await planOf(files)).resource_changes.map((own) => [own.address, own.change.after]),
    );
    assert.deepEqual(planned["aws_instance.web[1]"].tags, { Name: "web-2" });
    assert.equal(planned["aws_instance.web[1]"].root_block_device[0].volume_size, 20);
    assert.equal(planned["aws_security_group.web"].ingress[0].from_port, 80);
    assert.equal(planned["null_resource.after[0]"].triggers.total, "2");
    const disks = { "terraform.tfvars": 'disks = [{ device_name = "/dev/sdb" }]\n' };
    assert.match((await run({ ...files, ...disks }, "plan")).text, /device_name += "\/dev\/sdb"/);
    assert.equal(await offer(files), undefined);
  }
});

test("without a schema, a likely map becomes an argument, and anything else gets a note", async () => {
  const files = await upgraded(
    'resource "acme_thing" "a" {\n  vars {\n    n = "${1}"\n  }\n  rule {\n    n = 2\n  }\n}\n',
  );
  assert.match(files["main.tf"], /vars = \{.*TODO.*`rule`.*rule \{/s);
  assert.deepEqual(await changes(files), ["create acme_thing.a"]);
});

test("the offer upgrades a snippet pasted into today's code, and leaves that as it is", async () => {
  const modern = `locals {\n  half   =   "\${local.n / 2}$$"\n  n = 7\n  all = [for i in range(2) : i]\n}\n`;
  const text = `${modern}\nvariable "v" {\n  type = "list"\n  default = ["a"]\n}\noutput "o" {\n  value = "\${list(local.half, var.v[0])}"\n}\n`;
  const files = fixed(filesOf(text), await offer(text));
  assert.ok(files["main.tf"].startsWith(modern));
  assert.deepEqual((await planOf(files)).output_changes.o.after, ["3.5$$", "a"]);
  assert.equal((await run(text, "0.12upgrade")).ok, false);
  assert.equal((await upgraded(text, "-force"))["main.tf"], files["main.tf"]);
});

const workspaces = (folder) =>
  findCases([fileURLToPath(new URL(`../conformance/cases/${folder}`, import.meta.url))]).map((path) => [
    path,
    readCase(path)[0].edits,
  ]);

test("no comment is lost, and a second upgrade changes nothing", async () => {
  const odd = `variable /*1*/ "a" /*2*/ { /*3*/ default /*4*/ = /*5*/ [ /*6*/ 1 /*7*/ , /*8*/ { /*9*/ k /*10*/ = "v" /*11*/ } /*12*/ ] /*13*/ } /*14*/
resource "aws_instance" "b" { #15
  root_block_device = [ #16
    { volume_size = "\${1}" }, #17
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
  "\${var.a}" #30
] } #31`;
  const comments = (text) => text.match(/\/\*.*?\*\/|(?<=^|\s)(#|\/\/).*/gm) ?? [];
  for (const [name, files] of [["odd places", filesOf(odd)], ...workspaces("upgrade")]) {
    for (const flags of [[], ["-force"]]) {
      const once = withWritten(files, await run(files, "0.12upgrade", ...flags));
      for (const [path, text] of Object.entries(files))
        for (const comment of comments(text)) assert.ok(once[path].includes(comment.trim()), `${name}: ${comment}`);
      for (const again of flags.length ? [flags] : [[], ["-force"]]) {
        if (once["versions.tf"] !== files["versions.tf"] || once["versions-1.tf"])
          assert.deepEqual((await run(once, "0.12upgrade", ...again)).wrote, {}, name);
      }
    }
  }
  assert.doesNotMatch((await upgraded(odd))["main.tf"], /left as it is/);
});

test("today's code gets no offer and is not changed, even by force", async () => {
  const ambiguous = 'output "o" {\n  value = "$$ ${7 / 2} %{if true}a%{endif}"\n}\n\noutput "p" {\n  value = 010\n}\n';
  assert.equal((await upgraded(ambiguous))["main.tf"], ambiguous);
  for (const [name, files] of [["ambiguous", filesOf(ambiguous)], ...workspaces("cloud"), ...workspaces("lifecycle")]) {
    if (!(await run(files, "validate")).ok) continue;
    assert.equal(await offer(files), undefined, name);
    const { "versions.tf": _, ...rest } = (await run(files, "0.12upgrade", "-force")).wrote;
    assert.deepEqual(rest, {}, name);
  }
});

test("deep or endless text gets an error with its place", async () => {
  for (const value of [
    "[".repeat(5000),
    `"\${${"(".repeat(5000)}}"`,
    `"\${${"1+".repeat(5000)}1}"`,
    `"\${${"-".repeat(5000)}1}"`,
    "<<EOF\n",
    '"\\é"',
  ]) {
    const { ok, diagnostics, wrote } = await run(`locals {\r\n  a = ${value}\r\n}`, "0.12upgrade");
    assert.deepEqual([ok, diagnostics[0].range.start.line, wrote], [false, 2, {}]);
  }
});
