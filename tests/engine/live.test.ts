// What the page's analysis promises while the text is broken, and what its diagnostics explain.
import assert from "node:assert/strict";
import { test } from "node:test";
import { actions, after, analyze, places, run, session } from "./engine.js";

const STORY = {
  "main.tf": `variable "names" {
  default = ["a", "b"]
}
locals {
  size = length(var.names)
}
resource "terraform_data" "each" {
  for_each = toset(var.names)
  input    = "\${each.key}!"
}
module "m" {
  source = "./m"
  count  = local.size
}
moved {
  from = terraform_data.old
  to   = terraform_data.last
}
resource "terraform_data" "last" {}
`,
  "m/main.tf": 'resource "terraform_data" "inner" {\n  count = 1\n}\n',
  "terraform.tfvars": 'names = ["a", "b", "c"]\n',
};

test("no syntax error anywhere shows up as a destroy", async () => {
  const renamed = STORY["main.tf"].replace(/moved \{[^}]*\}/, "").replace('"last"', '"old"');
  const { "terraform.tfstate": state } = await after({ ...STORY, "main.tf": renamed }, "apply");
  let broken = 0;
  for (const [path, text] of Object.entries(STORY)) {
    for (let at = 0; at < text.length; at++) {
      for (const edited of [
        text.slice(0, at) + text.slice(at + 1),
        `${text.slice(0, at)}{${text.slice(at)}`,
        `${text.slice(0, at)}"${text.slice(at)}`,
      ]) {
        const files = { ...STORY, [path]: edited };
        if ((await run(files, "fmt", "-recursive")).ok) continue;
        broken += 1;
        const analysis = await analyze({ ...files, "terraform.tfstate": state });
        assert.equal(analysis.ok, false);
        assert.deepEqual(
          actions(analysis).filter((line) => /delete|forget/.test(line)),
          [],
          edited,
        );
      }
    }
  }
  assert.ok(broken > 500);
});

test("an error blocks what needs it, and the rest is still planned", async () => {
  const analysis = await analyze(`locals {
  size = 1 +
}
resource "terraform_data" "needs" { count = local.size }
resource "terraform_data" "free" {}
output "o" { value = terraform_data.needs }
`);
  assert.deepEqual(places(analysis), ["2 Invalid expression"]);
  assert.deepEqual(actions(analysis), ["create terraform_data.free", "blocked terraform_data.needs", "blocked o"]);
  assert.match(analysis.entries[1].headline, /waits for `local.size`/);
  assert.equal(session.planText(), null);
});

test("independent problems of every stage show at once", async () => {
  const analysis = await analyze(`variable "v" { nonsense = 1 }
resource "terraform_data" "a" { inpt = local.absent }
resource "terraform_data" "b" { input = upper([]) }
resource "terraform_data" "c" { count = length(uuid()) }
resource "terraform_data" "d" { input = [var.v, terraform_data.a.id, local.absent] }
`);
  assert.deepEqual(places(analysis), [
    "1 Unsupported argument",
    "2 Unsupported argument",
    "3 Invalid function argument",
    "4 Invalid count argument",
    "5 Reference to undeclared local value",
  ]);
});

test("an unknown count names the resource that it comes from", async () => {
  const { diagnostics } = await analyze(`resource "random_pet" "name" {}
locals { id = upper(random_pet.name.id) }
resource "terraform_data" "b" { count = length(local.id) }
`);
  assert.deepEqual(
    diagnostics[0].labels.map(({ range, message }) => `${range.start.line} ${message}`),
    [
      "3 The `count` of `terraform_data.b` must be known during the plan, but it is worked out from `local.id`.",
      "2 `local.id` is worked out from `random_pet.name.id`.",
      "1 `random_pet.name.id` is decided by the provider when it creates the object.",
    ],
  );
});

test("a sensitive output names the variable that it comes from", async () => {
  const { diagnostics } = await analyze(`variable "token" {
  default   = "x"
  sensitive = true
}
output "url" { value = { a = "https://\${var.token}" } }
`);
  assert.equal(diagnostics[0].summary, "Output refers to sensitive values");
  const { range, message } = diagnostics[0].labels.at(-1);
  assert.deepEqual([range.start.line, message], [3, "`var.token` is declared with `sensitive = true`."]);
});

test("a cycle is reported by the line of each reference, and drawn", async () => {
  const { diagnostics } = await analyze(`locals {
  a = local.b
  b = true ? 1 : terraform_data.c.id
  free = local.a
}
resource "terraform_data" "c" { input = local.a }
`);
  assert.deepEqual(
    diagnostics.map(({ summary }) => summary),
    ["Cycle: local.a, local.b, terraform_data.c"],
  );
  assert.deepEqual(
    diagnostics[0].labels.map(({ range }) => range.start.line),
    [2, 3, 6],
  );
  assert.deepEqual(
    session
      .graph()
      .edges.filter(({ cycle }) => !cycle)
      .map(({ to }) => to),
    ["local.free"],
  );
});

test("a required_version that is not met stops a command and not the page", async () => {
  const text = 'terraform { required_version = ">= 9" }\nresource "terraform_data" "a" {}\n';
  assert.deepEqual(places(await run(text, "plan")), ["1 Unsupported OpenTofu Core version"]);
  const analysis = await analyze(text);
  assert.deepEqual([analysis.ok, actions(analysis)], [true, ["create terraform_data.a"]]);
  assert.match(analysis.advice[0].detail, /1\.11\.5/);
});

test("a provider with no mock plans as written, and says so", async () => {
  const text = `resource "acme_box" "a" {
  size = 2
  disk { gb = 10 }
}
output "size" { value = acme_box.a.size }
output "address" { value = acme_box.a.address }
`;
  const { plan, advice } = await run(text, "plan");
  assert.deepEqual(plan.resource_changes[0].change.after, { size: 2, disk: [{ gb: 10 }] });
  assert.deepEqual([plan.output_changes.size.after, plan.output_changes.address.after_unknown], [2, true]);
  assert.equal(advice[0].summary, "No schema for provider hashicorp/acme");
  const counted = await run(`${text}resource "terraform_data" "b" { count = acme_box.a.replicas }\n`, "plan");
  assert.deepEqual(places(counted), ["7 Planpad cannot work out the instances"]);
});

test("a remote module's outputs are unknown, unless the workspace has its files", async () => {
  const main = 'module "m" {\n  source = "acme/box/aws"\n}\noutput "o" { value = module.m.o }\n';
  const absent = await run(main, "plan");
  assert.deepEqual([absent.plan.output_changes.o.after_unknown, absent.advice.length], [true, 1]);
  const manifest = {
    Modules: [{ Key: "m", Source: "registry.opentofu.org/acme/box/aws", Dir: ".terraform/modules/m" }],
  };
  const files = {
    "main.tf": main,
    ".terraform/modules/modules.json": JSON.stringify(manifest),
    ".terraform/modules/m/main.tf": 'output "o" { value = path.module }\n',
  };
  assert.equal((await run(files, "plan")).plan.output_changes.o.after, ".terraform/modules/m");
});

test("the page's console sees planned values", async () => {
  const evaluate = (line) => session.ask(["inspect.evaluate", ["", line]]);
  await analyze('resource "terraform_data" "a" { input = "here" }\n');
  assert.equal((await evaluate("upper(terraform_data.a.input)")).text, '"HERE"');
  assert.equal((await evaluate("terraform_data.a.id")).text, "(known after apply)");
  assert.deepEqual(places(await evaluate("terraform_data.b")), ["1 Reference to undeclared resource"]);
});
