// Each kind of claim can hold, can fail, and says how it falls short.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readGoal, shortfall } from "../../../wasm/js/course/goal.js";
import { session } from "../engine.js";

const files = {
  "main.tf": `
    variable "n" { default = 1 }
    resource "terraform_data" "a" { input = { ports = [{ n = var.n, open = true }], word = sensitive("tulip") } }
    resource "terraform_data" "b" { input = terraform_data.a.id }
    output "n" { value = 1 / var.n }`,
  "main.tftest.hcl": 'run "plain" {}',
};

const CLAIMS: [script: string, feedback?: string][] = [
  ["? create terraform_data.a\n? create terraform_data.b\n? nothing else"],
  ["? create terraform_data.a\n? nothing else", "The plan would still create `terraform_data.b`."],
  ["? delete terraform_data.a", "The plan should destroy `terraform_data.a`, but would create it."],
  ["? import terraform_data.c", "The plan should import `terraform_data.c`, but does not."],
  ["? output.n = 1"],
  ['? output.n = "1"', 'The output `n` is `1`, but should be `"1"`.'],
  ["? output.m = 1", "The output `m` is not in the plan."],
  ["? terraform_data.b.input = null", "`terraform_data.b.input` is `(known after apply)`, but should be `null`."],
  ["? output.n = terraform_data.a.input.ports.0.n"],
  ["? output.n = terraform_data.a.id", "The output `n` is `1`, which is not `terraform_data.a.id`."],
  ["? terraform_data.b.input is unknown\n? output.n is known"],
  ["? output.n is unknown", "The output `n` is `1`, but should be unknown in the plan."],
  ["? terraform_data.a.input.word is sensitive"],
  ["? output.n is sensitive", "The output `n` shows in the plan."],
  ['? terraform_data.a.input.ports has [{"n": 1}]\n? terraform_data.a.input.ports counts 1'],
  ['? terraform_data.a.input.ports has [{"n": 2}]', "`terraform_data.a.input.ports` has no `{ n = 2 }`."],
  ["? terraform_data.a.input.ports counts 2", "`terraform_data.a.input.ports` has 1, but should have 2."],
  ["? prints Plan: 2 to add\n? omits tulip"],
  ["? prints tulip", "It does not print `tulip`."],
  ["? omits 2 to add", "It prints `2 to add`."],
  ["? error InvalidOperand", "The plan should be refused, but it passes."],
  ["? warning Deprecated", "The plan should warn, but it passes."],
  ["$ plan -var=n=x\n? error InvalidOperand"],
  ["$ plan -var=n=x\n? error Invalid", "With `n = x`, the plan fails for another reason: Invalid operand."],
  ["$ plan -var=n=x", "With `n = x`, the plan fails: Invalid operand."],
  ["> Later\n$ plan -var=n=x\n? error Cycle", "Later, the plan fails for another reason: Invalid operand."],
  ["$ apply\n? order create terraform_data.a < create terraform_data.b"],
  [
    "$ apply\n? order create terraform_data.b < create terraform_data.a",
    "The order is create terraform_data.a,create terraform_data.b.",
  ],
  ["$ test\n? tests pass"],
  ["$ test\n? tests fail", "The tests still pass."],
];

for (const [script, feedback] of CLAIMS) {
  test(script.replaceAll("\n", " "), async () => {
    assert.equal((await shortfall(session, readGoal(`$ plan\n${script}`, false), files))?.text, feedback);
  });
}

test("a mistyped claim is an error, and never passes", async () => {
  await assert.rejects(shortfall(session, readGoal("$ plan\n? creates a.b", false), files), /is not a claim/);
});
