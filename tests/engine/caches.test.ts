// The engine keeps files, verdicts of validation, the state and the cloud between calls. None may change an answer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { openSession } from "../../wasm/lib/session.js";
import { awsShop } from "../bench/shop.mjs";
import { findCases, readCase, withEdits } from "../conformance/lib/case.mjs";

const warm = await openSession();

/** Gives the answer of an engine that has run everything before, which must be that of a new one. */
async function alike(request) {
  const expected = await (await openSession()).run(request);
  for (const time of ["first", "second"]) assert.deepEqual(await warm.run(request), expected, `the ${time} time`);
  return expected;
}

const summaries = async (files, args = ["validate"]) =>
  (await alike({ files, args })).diagnostics.map(({ summary }) => summary);
const CALL = 'module "m" {\n  source = "./m"\n}\n';

test("the cases about modules and refactoring give the same answers in a used engine", async () => {
  const folders = ["modules", "refactor"].map((name) => new URL(`../conformance/cases/${name}`, import.meta.url));
  for (const path of findCases(folders.map((folder) => fileURLToPath(folder)))) {
    let files = {};
    for (const { edits, args, dialect } of readCase(path)) {
      files = withEdits(files, edits);
      files = withEdits(files, (await alike({ files, args, dialect })).wrote);
    }
  }
});

test("a module that has passed validation is checked again when a file that it reads changes", async () => {
  const module = 'locals {\n  n = file("n.txt")\n}\nresource "random_pet" "a" {\n  length = local.n\n}\n';
  const files = { "main.tf": CALL, "m/main.tf": module };
  assert.deepEqual(await summaries({ ...files, "n.txt": "2" }), []);
  assert.deepEqual(await summaries({ ...files, "n.txt": "two" }), ["Incorrect attribute value type"]);
});

test("it is checked again when a module that it calls changes", async () => {
  const files = { "main.tf": `${CALL}resource "terraform_data" "a" {\n  input = module.m.old\n}\n` };
  assert.deepEqual(await summaries({ ...files, "m/main.tf": 'output "old" {\n  value = 1\n}\n' }), []);
  assert.deepEqual(await summaries({ ...files, "m/main.tf": 'output "new" {\n  value = 1\n}\n' }), [
    "Unsupported attribute",
  ]);
});

test("it is checked again when its caller picks another version of the provider", async () => {
  const module = 'resource "aws_eip" "a" {\n  vpc = true\n}\n';
  const errorsWith = async (version) => {
    const pin = `terraform {\n  required_providers {\n    aws = { source = "hashicorp/aws", version = "${version}" }\n  }\n}\n`;
    return (await alike({ files: { "main.tf": pin + CALL, "m/main.tf": module }, args: ["validate"] })).ok ? 0 : 1;
  };
  assert.deepEqual([await errorsWith("~> 4.0"), await errorsWith("~> 6.0")], [0, 1]);
});

test("a constant follows the workspace", async () => {
  const files = { "main.tf": 'locals {\n  w = terraform.workspace\n}\noutput "w" {\n  value = local.w\n}\n' };
  for (const name of ["default", "other"]) {
    const { plan } = await alike({ files, args: ["plan"], env: { TF_WORKSPACE: name } });
    assert.equal(plan.output_changes.w.after, name);
  }
});

test("a secret of a kept state still leads back to its cause", async () => {
  const secret = 'resource "terraform_data" "a" {\n  input = sensitive("x")\n}\n';
  const { wrote } = await alike({ files: { "main.tf": secret }, args: ["apply"] });
  for (const more of ["", 'resource "random_pet" "a" {}\n']) {
    const { causes } = await alike({
      files: { ...wrote, "main.tf": `locals {}\n${more}` },
      args: ["why", "terraform_data.a.input"],
    });
    assert.ok(causes.length > 0);
  }
});

test("what an apply wrote reads the same in the engine that wrote it, in both dialects", async () => {
  const { "main.tf": root, ...rest } = awsShop(10);
  const odd = `resource "aws_sqs_queue" "odd" {
  name          = "odd"
  delay_seconds = length([1, 2, 3])
  tags          = { Note = sensitive("é"), "ü" = "x" }
}
resource "aws_cloudwatch_metric_alarm" "odd" {
  alarm_name          = "odd"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 1
  metric_name         = "m"
  namespace           = "n"
  period              = 60
  statistic           = "Sum"
  threshold           = 1 / 3
}
resource "random_integer" "n" {
  min = 1
  max = 1
}
resource "terraform_data" "any" {
  input = toset([1, 2])
}
`;
  // A number that was read from text has more precision than one from a provider, which a division shows.
  const third = 'output "third" {\n  value = random_integer.n.result / 3\n}\n';
  for (const dialect of ["opentofu", "terraform"]) {
    let files = { ...rest, "main.tf": root + odd };
    const { ok, wrote } = await warm.run({ files, args: ["apply"], dialect });
    assert.ok(ok);
    files = { ...files, ...wrote, "third.tf": third };
    for (const args of [["plan"], ["plan", "-refresh=false"], ["apply", "-var=team=search"], ["plan"], ["destroy"]]) {
      const result = await alike({ files, args, dialect });
      assert.ok(result.ok, args.join(" "));
      files = withEdits(files, result.wrote);
    }
  }
});

test("a plan that is first read after other runs, and after its request has changed, is still its own", async () => {
  const text = (name) => `resource "terraform_data" "${name}" {}\n`;
  const request = { files: { "main.tf": Buffer.from(text("a")) }, args: ["plan"] };
  const first = await warm.run(request);
  request.files["main.tf"].write(text("b"));
  const second = await warm.run(request);
  request.args.push("-destroy");
  const names = [first, second].map(({ plan }) => plan.resource_changes.map(({ name }) => name));
  assert.deepEqual(names, [["a"], ["b"]]);
});

test("a plan can be read after the engine has restarted, although it needs a table", async () => {
  const session = await openSession();
  const request = { files: awsShop(10), args: ["plan"] };
  const result = await session.run(request);
  // An analysis that is cut short ends its instance.
  assert.equal(session.analyzeAtOnce(request, 1).analysis, undefined);
  assert.deepEqual(result.plan, (await warm.run(request)).plan);
});
