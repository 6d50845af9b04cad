// Data sources whose answers the user sets, and what the mocks say that they assume.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, run, session } from "./engine.ts";

const withData = (text: string, data: object) => ({
  "main.tf": text,
  ".planpad/cloud.json": JSON.stringify({ version: 1, data }),
});
const summaries = (found: { summary: string }[]) => found.map(({ summary }) => summary);
const HTTP = 'data "http" "a" { url = "https://example.test" }\noutput "o" { value = data.http.a }';

test("http stands in with advice until a response is set", async () => {
  const unset = await run(HTTP, "plan");
  assert.deepEqual(
    [unset.plan.output_changes.o.after.status_code, summaries(unset.advice)],
    [200, ["No result is set"]],
  );
  const set = await run(withData(HTTP, { "data.http.a": { response_body: "hi", status_code: 404 } }), "plan");
  const { body, response_body_base64, status_code } = set.plan.output_changes.o.after;
  assert.deepEqual([body, response_body_base64, status_code, set.advice], ["hi", "aGk=", 404, []]);
});

test("a result for a block holds for each instance that has none of its own", async () => {
  const text =
    'data "external" "a" {\ncount = 2\nprogram = ["x"]\n}\noutput "o" { value = data.external.a[*].result.k }';
  const data = { "data.external.a": { result: { k: "all" } }, "data.external.a[1]": { result: { k: "own" } } };
  assert.deepEqual((await run(withData(text, data), "plan")).plan.output_changes.o.after, ["all", "own"]);
});

test("a misspelt attribute in a result is an error", async () => {
  const { diagnostics } = await run(withData(HTTP, { "data.http.a": { response_bod: "hi" } }), "plan");
  assert.match(diagnostics[0].detail, /Did you mean `response_body`/);
});

test("only made-up answers are listed for editing, even where an empty one fails the plan", async () => {
  await analyze(`data "aws_partition" "a" {}
data "aws_caller_identity" "a" {}
data "external" "a" { program = ["x"] }
data "local_command" "a" { command = "x" }
output "o" { value = data.external.a.result.k }`);
  assert.deepEqual(
    (await session.world())?.cloud?.data.map(({ address }) => address),
    ["data.aws_caller_identity.a", "data.external.a", "data.local_command.a"],
  );
});

test("an assumed region, project or subscription gets advice once", async () => {
  const vpcs = 'resource "aws_vpc" "a" {}\nresource "aws_vpc" "b" {}\n';
  for (const [text, expected] of [
    [vpcs, ["Assumed region"]],
    [`${vpcs}provider "aws" {}`, ["Assumed region"]],
    [`${vpcs}provider "aws" { region = "eu-west-1" }`, []],
    ['resource "google_pubsub_topic" "a" { name = "topic" }', ["Assumed project"]],
    ['resource "google_pubsub_topic" "a" {\nname = "topic"\nproject = "mine"\n}', []],
    ['resource "azurerm_resource_group" "a" {\nname = "a"\nlocation = "uksouth"\n}', ["Assumed subscription_id"]],
  ] as const) {
    assert.deepEqual(summaries((await run(text, "plan")).advice), expected, text);
  }
});
