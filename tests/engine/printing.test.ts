// What a command prints and gives is exact, and hides secrets unless it is asked not to.
import assert from "node:assert/strict";
import { test } from "node:test";
import { printJson } from "../../wasm/lib/index.js";
import { after, run } from "./engine.js";

test("an integer beyond 2^53 is exact in a result's plan", async () => {
  const { plan } = await run(
    'resource "terraform_data" "a" { input = 9007199254740993 }\noutput "o" { value = 7 }',
    "plan",
  );
  assert.deepEqual([plan.resource_changes[0].change.after.input, plan.output_changes.o.after], [9007199254740993n, 7]);
  assert.match(printJson(plan), /"input":9007199254740993\b/);
});

const SECRET = `variable "s" {\n default = "one"\n sensitive = true\n}
resource "terraform_data" "a" { input = { k = var.s } }
resource "random_password" "p" { length = 30 }
output "o" {\n value = var.s\n sensitive = true\n}\n`;

test("-show-sensitive reveals marked values, a schema's secrets and outputs", async () => {
  const applied = await after(SECRET, "apply");
  const password = JSON.parse(applied["terraform.tfstate"]).resources[0].instances[0].attributes.result;
  for (const [files, command, operands, lines] of [
    [SECRET, ["plan"], [], ['+ k = "one"', '+ o = "one"']],
    [SECRET, ["apply"], [], ['+ k = "one"', '\no = "one"']],
    [applied, ["plan", "-var=s=two"], [], ['~ k = "one" -> "two"', '~ o = "one" -> "two"']],
    [applied, ["destroy"], [], [password]],
    [applied, ["show"], [], [password, '\no = "one"']],
    [applied, ["state", "show"], ["random_password.p"], [password]],
  ]) {
    const shown = (await run(files, ...command, "-show-sensitive", ...operands)).text;
    const hidden = (await run(files, ...command, ...operands)).text;
    for (const line of lines) assert.deepEqual([shown.includes(line), hidden.includes(line)], [true, false], line);
  }
});
