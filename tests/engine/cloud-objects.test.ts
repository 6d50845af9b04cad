// Objects of the pretend cloud that share an id, or that were written by hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { frozen } from "../frozen/samples.js";
import { after, analyze, run, session } from "./engine.js";

const CLOUD = ".planpad/cloud.json";
const AWS = 'provider "aws" { region = "us-east-1" }\n';

const objectsOf = (files, type) => JSON.parse(files[CLOUD]).objects[type] ?? {};
const cloudOf = (objects) => JSON.stringify({ version: 1, objects }, null, 2);
const withMain = (files, text) => ({ ...files, "main.tf": text });

/** The drift and the changes that a plan finds. */
async function findings(files, ...flags) {
  const { plan, diagnostics } = await run(files, "plan", ...flags);
  assert.deepEqual(diagnostics, []);
  const { resource_drift = [], resource_changes = [] } = plan;
  const lines = (prefix, entries) =>
    entries
      .filter(({ change }) => change.actions[0] !== "no-op")
      .map(({ change, address }) => `${prefix}${change.actions} ${address}`);
  return [...lines("drift: ", resource_drift), ...lines("", resource_changes)];
}

/** The files after an edit in the Cloud tab, or its refusal. */
async function edited(files, edit) {
  await analyze(files);
  const answer = await session.ask(["cloud.edit", edit]);
  return "file" in answer ? { ...files, [CLOUD]: answer.file } : answer.refusal;
}

const permissions = (functions, rest = "") => `${AWS}resource "aws_lambda_permission" "a" {
  for_each      = ${JSON.stringify(functions)}
  statement_id  = "AllowS3"
  function_name = each.value
  action        = "lambda:InvokeFunction"
  principal     = "s3.amazonaws.com"
  ${rest}
}`;
const TWO = permissions({ x: "one", y: "two" });
const functionsIn = (files) =>
  Object.entries(objectsOf(files, "aws_lambda_permission")).map(([key, object]) => `${key} ${object.function_name}`);

test("objects that share an id stay apart, and each is deleted alone", async () => {
  const files = await after(TWO, "apply");
  assert.deepEqual(functionsIn(files), ["AllowS3#1 one", "AllowS3#2 two"]);
  assert.deepEqual(await findings(files), []);
  const fewer = await after(withMain(files, permissions({ y: "two" })), "apply");
  assert.deepEqual([functionsIn(fewer), await findings(fewer)], [["AllowS3 two"], []]);
  const again = await after(withMain(fewer, TWO), "apply");
  assert.deepEqual([functionsIn(again), await findings(again)], [["AllowS3#1 two", "AllowS3#2 one"], []]);
  assert.deepEqual(functionsIn(await after(again, "destroy")), []);
});

test("drift in one of them is drift in that one only", async () => {
  const files = await after(TWO, "apply");
  const type = "aws_lambda_permission";
  for (const [key, address] of [
    ["AllowS3#1", `${type}.a["x"]`],
    ["AllowS3#2", `${type}.a["y"]`],
  ]) {
    const deleted = await edited(files, { deleteObject: { type, key } });
    assert.deepEqual(await findings(deleted), [`drift: delete ${address}`, `create ${address}`]);
    const attributes = JSON.stringify({ ...objectsOf(files, type)[key], action: "lambda:*" });
    const changed = await edited(files, { changeObject: { type, key, attributes } });
    assert.deepEqual(await findings(changed), [`drift: update ${address}`, `delete,create ${address}`]);
    for (const start of [deleted, changed]) assert.deepEqual(await findings(await after(start, "apply")), []);
  }
});

test("a replacement that is created first survives the delete of the object with its id", async () => {
  const version = (name) => permissions({ x: name }, "lifecycle { create_before_destroy = true }");
  const files = await after(withMain(await after(version("one"), "apply"), version("two")), "apply");
  assert.deepEqual([functionsIn(files), await findings(files)], [["AllowS3 two"], []]);
});

test("a state with a shared id needs no cloud file, and an import takes the object that it lacks", async () => {
  const { [CLOUD]: _, ...files } = await after(TWO, "apply");
  assert.deepEqual(await findings(await after(files, "apply")), []);
  const [x, y] = ['aws_lambda_permission.a["x"]', 'aws_lambda_permission.a["y"]'];
  assert.deepEqual(await findings(await after(await after(files, "state", "rm", y), "import", y, "AllowS3")), []);

  const forgotten = await after(files, "state", "rm", x, y);
  assert.equal((await run(forgotten, "import", y, "AllowS3")).diagnostics[0].summary, "Ambiguous import id");
  assert.deepEqual(await findings(await after(forgotten, "import", y, "AllowS3#2")), [`create ${x}`]);
});

test("two workspaces can each have an object of one name, in two regions", async () => {
  const main = `${AWS}resource "aws_cloudwatch_log_group" "a" {
  name = "app"
  region = terraform.workspace == "dev" ? "eu-west-1" : "us-east-1"
  tags = { stage = terraform.workspace }
}`;
  const both = await after(await after(await after(main, "apply"), "workspace", "new", "dev"), "apply");
  assert.deepEqual(await findings(await after(await after(both, "destroy"), "workspace", "select", "default")), []);
});

test("a cloud in which an earlier release merged two objects opens with no drift", async () => {
  const { merged } = frozen("cloud-1.json");
  assert.deepEqual(await findings(merged), []);
  assert.deepEqual(functionsIn(await after(merged, "apply")).sort(), ["AllowS3#1 two", "AllowS3#2 one"]);
});

const QUEUE = "https://sqs.us-east-1.amazonaws.com/123456789012/jobs";
const INSTANCE = 'ami = "ami-1"\ninstance_type = "t3.micro"';
const SPARSE = [
  ["aws_vpc", "vpc-1", { cidr_block: "10.0.0.0/16" }, 'cidr_block = "10.0.0.0/16"'],
  ["aws_instance", "i-1", { ami: "ami-1", instance_type: "t3.micro" }, INSTANCE],
  ["aws_instance", "i-1", { instance_type: "t3.micro" }, `${INSTANCE}\nsubnet_id = "subnet-1"`],
  [
    "aws_instance",
    "i-1",
    { ami: "ami-1", instance_type: "t3.micro", root_block_device: [{ volume_size: 20 }] },
    `${INSTANCE}\nroot_block_device { volume_size = 20 }`,
  ],
  ["aws_sqs_queue", QUEUE, { name: "jobs" }, 'name = "jobs"'],
  ["aws_sqs_queue", QUEUE, {}, 'name = "jobs"'],
  ["aws_s3_bucket", "logs", { tags: { a: "b" } }, 'bucket = "logs"\ntags = { a = "b" }'],
];
const importing = (type, id, attributes, body) => ({
  "main.tf": `${AWS}resource "${type}" "a" {\n${body}\n}\noutput "id" { value = ${type}.a.id }`,
  "imports.tf": `import {\n  to = ${type}.a\n  id = "${id}"\n}`,
  [CLOUD]: cloudOf({ [type]: { [id]: attributes } }),
});

for (const [type, id, attributes, body] of SPARSE) {
  test(`${type} with only ${JSON.stringify(attributes)} is imported whole, and then has no drift`, async () => {
    const start = importing(type, id, attributes, body);
    assert.deepEqual(await findings(start), []);
    for (const files of [await after(start, "apply"), await after(start, "import", `${type}.a`, id)]) {
      assert.deepEqual(await findings(files), []);
      assert.deepEqual(await findings({ ...files, [CLOUD]: start[CLOUD] }), []);
      assert.equal(objectsOf(files, type)[id].id, id);
      assert.match(objectsOf(files, type)[id].arn, /^arn:aws:/);
      assert.equal((await run(await after(files, "apply"), "output", "-raw", "id")).text, id);
    }
  });
}

test("the block that is generated for a sparse object imports it as it is", async () => {
  for (const [type, id, attributes, body] of SPARSE.filter(([, , { ami, instance_type }]) => ami || !instance_type)) {
    const start = withMain(importing(type, id, attributes, body), AWS);
    const files = await after(start, "plan", "-generate-config-out=generated.tf");
    assert.deepEqual([await findings(files), await findings(await after(files, "apply"))], [[], []], type);
  }
});

test("what a sparse object states, or its id says, still forces replacement", async () => {
  const vpc = importing("aws_vpc", "vpc-1", { cidr_block: "10.1.0.0/16" }, 'cidr_block = "10.0.0.0/16"');
  assert.deepEqual(await findings(vpc), ["delete,create aws_vpc.a"]);
  const queue = importing("aws_sqs_queue", QUEUE, {}, 'name = "other"');
  assert.deepEqual(await findings(queue), ["delete,create aws_sqs_queue.a"]);
});

test("an argument that an edit removes is drift, and drift that was accepted is over", async () => {
  const [type, key] = ["aws_vpc", "vpc-1"];
  const stated = { cidr_block: "10.0.0.0/16", tags: { a: "b" } };
  const files = await after(importing(type, key, stated, 'cidr_block = "10.0.0.0/16"\ntags = { a = "b" }'), "apply");
  const { tags: _, ...untagged } = objectsOf(files, type)[key];
  const changed = await edited(files, { changeObject: { type, key, attributes: JSON.stringify(untagged) } });
  assert.deepEqual(await findings(changed), ["drift: update aws_vpc.a", "update aws_vpc.a"]);
  for (const accept of [["apply", "-refresh-only"], ["refresh"]]) {
    assert.deepEqual(await findings(await after(changed, ...accept)), ["update aws_vpc.a"]);
  }
});

test("a misspelt attribute in the file is an error at its place, at any depth, imported or not", async () => {
  for (const [attributes, line, detail] of [
    [{ instance_typ: "t3.micro" }, 6, "`aws_instance` has no attribute `instance_typ`. Did you mean `instance_type`?"],
    [
      { root_block_device: [{ volume_sise: 1 }] },
      8,
      "`aws_instance` has no attribute `root_block_device.volume_sise`. Did you mean `volume_size`?",
    ],
  ]) {
    const files = importing("aws_instance", "i-1", attributes, INSTANCE);
    for (const [given, ...args] of [
      [files, "apply"],
      [files, "import", "aws_instance.a", "i-1"],
      [{ "main.tf": "locals {}", [CLOUD]: files[CLOUD] }, "plan"],
    ]) {
      const { diagnostics, wrote } = await run(given, ...args);
      const found = diagnostics.map(({ range, detail }) => [range.filename, range.start.line, detail]);
      assert.deepEqual([found, wrote], [[[CLOUD, line, detail]], {}]);
    }
  }
});

test("an attribute that a type has lost since the apply is no misspelling", async () => {
  const files = await after(`${AWS}resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }`, "apply");
  for (const path of [CLOUD, "terraform.tfstate"]) {
    files[path] = files[path].replace('"cidr_block":', '"enable_classiclink":false,"cidr_block":');
  }
  assert.deepEqual(await findings(await after(files, "apply")), []);
});

test("the Cloud tab refuses what does not fit the type", async () => {
  const files = { "main.tf": `${AWS}data "aws_caller_identity" "me" {}` };
  const add = (type, attributes) => edited(files, { addObject: { type, key: "x", attributes } });
  assert.match(await add("aws_vpc", '{ "cidr_blok": "x" }'), /no attribute `cidr_blok`. Did you mean `cidr_block`/);
  assert.match(await add("aws_vpc", '{ "tags": 1 }'), /does not fit `aws_vpc`: at `.tags`/);
  assert.match(await add("aws_vpcc", "{}"), /no resource type `aws_vpcc`. Did you mean `aws_vpc`/);
  assert.match(await add("random_pet", "{}"), /does not live in the cloud/);
  assert.match(await add("acme_box", "[]"), /Give an object/);
  const changeData = { address: "data.aws_caller_identity.me", attributes: '{ "acount_id": "1" }' };
  assert.match(await edited(files, { changeData }), /Did you mean `account_id`/);
});

test("an instance with a network interface settles", async () => {
  const attached = 'network_interface {\n  device_index = 0\n  network_interface_id = "eni-1"\n}';
  const files = await after(`${AWS}resource "aws_instance" "a" {\n${INSTANCE}\n${attached}\n}`, "apply");
  assert.match((await run(files, "plan")).text, /No changes/);
});

test("an edit leaves every number exact", async () => {
  const files = await after('resource "acme_box" "a" {\n  size = 9007199254740993\n  share = 1 / 3\n}', "apply");
  await analyze(files);
  const [object] = (await session.world()).cloud.objects;
  assert.match(object.attributes, /"size": 9007199254740993/);
  assert.deepEqual(await findings(await edited(files, { changeObject: object })), []);
});
