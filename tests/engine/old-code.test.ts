// Code that was written for earlier versions: `plan` refuses it as the real tools do, and `stub` supplies the versions.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { after, analyze, patched, run, session } from "./engine.js";

const FILE = ".planpad/stand-ins.hcl";
const codes = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => code);
const versionsIn = (files) =>
  Object.fromEntries([...(files[FILE] ?? "").matchAll(/version "(.*)" \{\s*value = "(.*)"/g)].map((m) => m.slice(1)));
const requiring = (constraint) => `terraform {\n required_version = "${constraint}"\n}\n`;
const aws = (constraint) =>
  `terraform {\n required_providers {\n aws = { source = "hashicorp/aws", version = "${constraint}" }\n}\n}\n`;
const OLD_EIP = 'resource "aws_eip" "a" { vpc = true }\n';

test("a version is assumed for `required_version`, and the plan says whose rules it follows", async () => {
  const expected = { "~> 0.14": "0.14.0", "0.12.31": "0.12.31", ">= 0.13, <= 1": "1.0.0", "< 1.0": "0.15.0" };
  for (const [constraint, tool] of Object.entries(expected)) {
    assert.deepEqual(codes(await run(requiring(constraint), "plan")), ["UnsupportedTofuCoreVersion"]);
    const files = await after(requiring(constraint), "stub");
    assert.deepEqual(versionsIn(files), { tool });
    const planned = await run(files, "plan");
    assert.deepEqual([planned.ok, planned.incomplete], [true, undefined]);
    assert.match(planned.advice.find(({ code }) => code === "ToolVersionIsAssumed").detail, /rules of 1\.11\.5/);
    assert.deepEqual((await run(files, "stub")).wrote, {});
  }
});

test("the assumed version must meet every module's constraint, and counts only while it is needed", async () => {
  const calling = (own, called) => ({
    "main.tf": `${requiring(own)}module "m" { source = "./m" }`,
    "m/main.tf": requiring(called),
  });
  const files = await after(calling("~> 0.14", ">= 0.14.8"), "stub");
  assert.deepEqual(versionsIn(files), { tool: "0.14.8" });
  const edited = { ...files, [FILE]: files[FILE].replace("0.14.8", "0.14.1") };
  assert.deepEqual(codes(await run(edited, "plan")), ["UnsupportedTofuCoreVersion"]);
  assert.deepEqual((await run(edited, "stub")).wrote, {});
  assert.deepEqual(codes(await run({ ...files, [FILE]: files[FILE].replace("0.14.8", "old") }, "validate")), [
    "InvalidStandIn",
    "UnsupportedTofuCoreVersion",
  ]);
  assert.deepEqual((await analyze({ ...files, ...calling(">= 1", ">= 1") })).standIns, []);
  for (const mistake of [calling("~> 0.14", ">= 1.0"), requiring("~> 3.0"), requiring(">= 1.99"), requiring("0.40")]) {
    assert.deepEqual((await run(mistake, "stub")).wrote, {});
  }
});

test("a provider gets the newest major version that the text fits", async () => {
  const classic = 'resource "aws_vpc" "a" {\n cidr_block = var.cidr\n enable_classiclink = false\n}\n';
  for (const [text, version] of [
    [aws(">= 4.0") + OLD_EIP, "~> 5.0"],
    [OLD_EIP + classic, "~> 4.0"],
  ]) {
    assert.ok(codes(await run(text, "plan")).includes("UnsupportedArgument"));
    assert.equal((await analyze(text)).canStub, true);
    const files = await after(text, "stub");
    assert.deepEqual(versionsIn(files), { "hashicorp/aws": version });
    const { standIns, providers, canStub } = await analyze(files);
    assert.deepEqual(
      [standIns[0].name, providers[0].selectedAt.filename, canStub],
      ["version.hashicorp/aws", FILE, false],
    );
    assert.match((await run(await after(files, "apply"), "plan")).text, /No changes/);
    // The page's switch to the newest version edits the stand-in.
    const newest = await analyze(patched(files, providers[0].versions[0].switch.edits));
    assert.match(newest.providers[0].version, /^6\./);
  }
});

test("no earlier provider hides a mistake, or overrules a constraint or a lock file", async () => {
  const lock = 'provider "registry.opentofu.org/hashicorp/aws" {\n version = "6.1.0"\n}\n';
  const cases = {
    typo: 'resource "aws_eip" "a" { vpcc = true }',
    constraint: aws(">= 6.0") + OLD_EIP,
    lock: { "main.tf": OLD_EIP, ".terraform.lock.hcl": lock },
    mixed: `${OLD_EIP}resource "aws_vpc" "a" { region = "eu-west-1" }`,
    forgotten: 'resource "aws_lb_listener_rule" "a" {}\nresource "aws_cloudwatch_log_group" "a" { nam = "a" }',
  };
  for (const [name, files] of Object.entries(cases)) assert.deepEqual((await run(files, "stub")).wrote, {}, name);

  const files = await after(`${OLD_EIP}resource "aws_eip" "b" { domian = "vpc" }`, "stub");
  assert.match((await run(files, "plan")).diagnostics.find(({ severity }) => severity === "error").detail, /domian/);
  for (const own of [{ "v.tf": aws("~> 6.0") }, { ".terraform.lock.hcl": lock }]) {
    const { providers, standIns } = await analyze({ ...files, ...own });
    assert.deepEqual([providers[0].version[0], standIns], ["6", []]);
  }
});

test("a call that does not fit the newest module is offered an earlier version", async () => {
  const Modules = [{ Key: "m", Source: "acme/net/aws", Version: "3.4.0", Dir: ".terraform/modules/m" }];
  const calling = (version, argument) => ({
    "main.tf": `module "m" {\n  source = "acme/net/aws"\n${version}  ${argument} = 1\n}\n`,
    ".terraform/modules/modules.json": JSON.stringify({ Modules }),
    ".terraform/modules/m/main.tf": 'variable "name" { default = "" }',
  });
  for (const [version, earlier] of [
    ["", "~> 2.0"],
    ['version = ">= 1.5"\n', "~> 1.5"],
    ['version = "~> 3.1"\n', "~> 3.1.0"],
  ]) {
    const files = calling(version, "cluster_label");
    assert.deepEqual((await run(files, "stub")).wrote, {});
    const [error] = (await analyze(files)).diagnostics;
    assert.equal((await analyze(patched(files, error.fix.edits))).missingModules[0].constraint, earlier);
  }
  assert.equal((await analyze(calling('version = "3.4.0"\n', "cluster_label"))).diagnostics[0].fix, undefined);
  assert.match((await analyze(calling("", "nmae"))).diagnostics[0].fix.title, /name/);
});

test("code that needs a selected workspace gets a name for the default one", async () => {
  const text = `variable "sizes" { default = { dev = 1, prod = 3 } }
    locals { stage = terraform.workspace }
    output "o" { value = "\${local.stage} \${lookup(var.sizes, local.stage)}" }`;
  const output = async (files) => (await run(files, "plan")).plan.output_changes.o.after;
  const files = await after(text, "stub");
  assert.equal(await output(files), "dev 1");
  const inTerraform = await session.run({ files: { "main.tf": text }, args: ["stub"], dialect: "terraform" });
  assert.equal(inTerraform.wrote[FILE], files[FILE]);
  assert.equal(await output(await after(files, "workspace", "new", "prod")), "prod 3");
  assert.deepEqual((await run(await after(text, "workspace", "new", "prd"), "stub")).wrote, {});
});

test("the first format of version stand-ins is read", async () => {
  const frozen = fs.readFileSync(new URL("../frozen/stand-ins-1-versions.hcl", import.meta.url), "utf8");
  assert.deepEqual(codes(await run({ "main.tf": requiring("~> 0.14") + OLD_EIP, [FILE]: frozen }, "plan")), []);
});

test("a release that Planpad lacks is not held to the choices that a later one requires", async () => {
  const azuread = 'terraform {\n required_providers {\n azuread = { version = "1.1.1" }\n}\n}\n';
  assert.deepEqual(codes(await run(`${azuread}resource "azuread_group" "a" { name = "a" }`, "plan")), []);
});
