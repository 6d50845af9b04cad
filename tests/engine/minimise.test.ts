import assert from "node:assert/strict";
import { test } from "node:test";
import { parseScenario, printScenario } from "../../wasm/js/scenario/index.js";
import { goalsOf } from "../../wasm/js/scenario/minimise/goals.js";
import { minimise } from "../../wasm/js/scenario/minimise/minimise.js";
import { session } from "./engine.js";

async function minimised(text, title, options) {
  const scenario = parseScenario(text);
  const goals = await goalsOf(session, scenario);
  const goal =
    goals.find((goal) => goal.title.startsWith(title)) ?? assert.fail(goals.map((goal) => goal.title).join("\n"));
  const result = await minimise(session, scenario, goal, options);
  assert.deepEqual(scenario, parseScenario(text));
  return printScenario(result);
}

const story = (length, input) => `-- main.tf --
# The name.
resource "random_pet" "name" {
  prefix = "demo"
  length = ${length}
}

resource "terraform_data" "server" {
  input = {
    size = "${input}"
    tags = ["a", "b"]
  }
}

output "name" {
  value = random_pet.name.id
}
`;
const STORY = `-- notes.md --\nhello\n${story(2, "small")}$ apply\n$ clock 2027-01-01T00:00:00Z\n$ apply\n${story(3, "large")}`;

test("a replacement keeps its step and the argument that forces it", async () => {
  const pet = (body) => `-- main.tf --\nresource "random_pet" "name" {\n${body}}\n`;
  assert.equal(await minimised(STORY, "replace `random_pet.name`"), `${pet("")}$ apply\n${pet("  length = 3\n")}`);
});

test("an error keeps the elements that cause it, and loses the steps", async () => {
  const text = `${STORY}-- net.tf --
locals {
  unused = <<-EOT
    a } [ "
  EOT
  ranges = ["10.0.0.0/16", "nonsense", "10.\${1 + 1}.0.0/16"]
  hosts = [for range in local.ranges : cidrhost(range, 1)]
}`;
  assert.equal(
    await minimised(text, "Error in function call"),
    '-- net.tf --\nlocals {\n  ranges = ["nonsense"]\n  hosts = [for range in local.ranges : cidrhost(range, 1)]\n}\n',
  );
});

test("another error with the same summary does not pass for the chosen one", async () => {
  const text = `-- main.tf --
output "b" { value = var.missing }
variable "declared" { default = 1 }
output "a" { value = var.declared }`;
  assert.equal(await minimised(text, "Reference to undeclared"), '-- main.tf --\noutput "b" { value = var.missing }\n');
});

test("a missing argument is told from another that is missing at the same place", async () => {
  const text = '-- main.tf --\nresource "random_integer" "a" {\n  min  = 1\n  seed = "x"\n}';
  const kept = '-- main.tf --\nresource "random_integer" "a" {\n  min  = 1\n}\n';
  assert.equal(await minimised(text, "Missing required argument"), kept);
});

test("an error of an apply keeps that apply, and a module keeps its call", async () => {
  const check = `resource "random_pet" "a" {
  lifecycle {
    postcondition {
      condition     = self.id == ""
      error_message = "no"
    }
  }
}
`;
  const call = '-- main.tf --\nmodule "m" {\n  source = "./m"\n}\n';
  const text = `${call}resource "random_pet" "b" {}\n-- m/main.tf --\n${check}$ apply -refresh=false\n-- main.tf --\n`;
  assert.equal(await minimised(text, "Resource postcondition failed"), `${call}-- m/main.tf --\n${check}$ apply\n`);
});

test("stopping gives the best so far, which still shows the goal", async () => {
  const controller = new AbortController();
  let last = 0;
  const onProgress = ({ tries }) => (last = tries) === 8 && controller.abort();
  const partial = await minimised(STORY, "update `terraform_data.server`", { signal: controller.signal, onProgress });
  assert.equal(last, 8);
  assert.ok(partial.length < STORY.length);
  const titles = (await goalsOf(session, parseScenario(partial))).map(({ title }) => title);
  assert.ok(titles.includes("update `terraform_data.server`"));
});

test("a file in JSON syntax stays JSON", async () => {
  const json = (value) => `-- main.tf.json --\n${JSON.stringify(value)}\n`;
  const wrong = { value: '${lookup(var.missing, "a, }")}' };
  const text = json({ locals: { a: [1, 2] }, output: { fine: { value: 1 }, wrong, last: { value: 2 } } });
  assert.equal(await minimised(text, "Reference to undeclared"), json({ output: { wrong } }));
});

test("the blocks after one that is never closed are cut too", async () => {
  const text = '-- main.tf --\nlocals {\n  a = 1\n\noutput "b" {\n  value = 2\n}\n';
  assert.doesNotMatch(await minimised(text, "Unclosed"), /output|a = 1/);
});

test("the first try leaves only the blocks that the goal leads to", async () => {
  const others = Array.from({ length: 50 }, (_, i) => `resource "terraform_data" "other${i}" {}\n`).join("");
  const sizes = [];
  const onProgress = ({ best }) => sizes.push(printScenario(best).length);
  await minimised(STORY.replaceAll("# The name.\n", others), "replace `random_pet.name`", { onProgress });
  assert.ok(sizes[0] < STORY.length, `${sizes[0]} bytes are left`);
});
