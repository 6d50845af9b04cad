// A repository with several root modules: finding them, `-chdir`, the shared cloud and remote state.
import assert from "node:assert/strict";
import { test } from "node:test";
import { review } from "../../wasm/js/scenario/review.js";
import { scenarioOfFiles } from "../../wasm/js/scenario/scenario.js";
import { after, analyze, run, session } from "./engine.js";

const CLOUD = ".planpad/cloud.json";
const VPC = 'resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }\noutput "vpc_id" { value = aws_vpc.main.id }\n';
const stacks = (backend, settings) => ({
  "network/main.tf": `terraform {\n ${backend}\n}\n${VPC}`,
  "app/main.tf": `data "terraform_remote_state" "net" {\n ${settings}\n}
    resource "aws_subnet" "a" {
      vpc_id     = data.terraform_remote_state.net.outputs.vpc_id
      cidr_block = "10.0.1.0/24"
    }
    output "vpc_id" { value = aws_subnet.a.vpc_id }`,
});
const S3 = stacks(
  'backend "s3" {\n bucket = "b"\n key = "net"\n}',
  'backend = "s3"\n config = { bucket = "b", key = "net" }',
);
const vpcOf = (files, root) => JSON.parse(files[`${root}/terraform.tfstate`]).outputs.vpc_id.value;
const codes = (diagnostics) => diagnostics.map(({ code }) => code);

test("roots are ranked, and modules that are only called are left out", async () => {
  const root = 'provider "aws" {}\nmodule "a" { source = "../../modules/a" }';
  const files = {
    "modules/a/main.tf": VPC,
    "test/fixture/main.tf": root,
    "days/10/main.tf": root,
    "days/2/main.tf": root,
    "days/2/big.tfvars": "",
    "days/2/.terraform/modules/x/main.tf": VPC,
    "shared/all.tfvars": "",
    "README.md": "",
  };
  assert.deepEqual(await session.ask(["roots.find", Object.entries(files)]), [
    { folder: "days/2", varFiles: ["big.tfvars", "../../shared/all.tfvars"] },
    { folder: "days/10", varFiles: ["../../shared/all.tfvars"] },
    { folder: "test/fixture", varFiles: ["../../shared/all.tfvars"] },
  ]);
  const [error] = (await run(files, "plan")).diagnostics;
  assert.match(error.hints[0], /-chdir=days\/2`/);
  assert.deepEqual(codes((await run(files, "-chdir=days/3", "plan")).diagnostics), ["InvalidChdirOption"]);
});

test("inside a root paths start from it, and outside from the top", async () => {
  const files = {
    "envs/dev/main.tf": `variable "v" {}
      module "a" { source = "../../envs/../modules/a" }
      data "archive_file" "z" {
        type        = "zip"
        source_dir  = "../../src"
        output_path = "z.zip"
      }
      output "all" { value = [var.v, path.module, module.a.text, file("../dev/x.tfvars")] }`,
    "envs/dev/x.tfvars": "v = 1",
    "modules/a/main.tf": 'output "text" { value = "${path.module} ${file("${path.module}/t.txt")}" }',
    "modules/a/t.txt": "t",
    "src/index.js": "",
  };
  const { wrote } = await run(files, "-chdir=envs/dev", "apply", "-var-file=x.tfvars");
  assert.deepEqual(Object.keys(wrote), ["envs/dev/terraform.tfstate", "envs/dev/z.zip"]);
  const { outputs } = JSON.parse(wrote["envs/dev/terraform.tfstate"]);
  assert.deepEqual(outputs.all.value, [1, ".", "../../modules/a t", "v = 1"]);
  assert.equal((await run(files, "-chdir=envs/dev", "console", "path.root")).text.trim(), '"."');

  const analysis = await analyze({ ...files, "modules/a/b.tf": "locals { b = var.b }" }, "-var=v=1", "-chdir=envs/dev");
  assert.equal(analysis.diagnostics[0].range.filename, "modules/a/b.tf");
  assert.equal(analysis.statePath, "envs/dev/terraform.tfstate");
  const spot = { path: "envs/dev/main.tf", offset: files["envs/dev/main.tf"].indexOf(".text") + 2 };
  assert.equal((await session.ask(["assist.definition", spot])).to.filename, "modules/a/main.tf");
});

test("each root has its own state and ids, and all share one cloud", async () => {
  const first = await after({ "a/main.tf": VPC, "b/main.tf": VPC }, "-chdir=a", "apply");
  const both = await after(first, "-chdir=b", "apply");
  const ids = [vpcOf(both, "a"), vpcOf(both, "b")].sort();
  assert.deepEqual(Object.keys(JSON.parse(both[CLOUD]).objects.aws_vpc), ids);
  assert.notEqual(ids[0], ids[1]);

  // States that are brought without a cloud: a change in one root must not make the other's objects look deleted.
  const { [CLOUD]: _, ...brought } = both;
  assert.match((await run(await after(brought, "-chdir=a", "destroy"), "-chdir=b", "plan")).text, /No changes/);
});

test("terraform_remote_state reads the root that was applied with that backend", async () => {
  const pairs = [
    S3,
    stacks('backend "s3" { key = "net" }', 'backend = "s3"\n config = { bucket = "any", key = "net" }'),
    stacks('backend "gcs" { bucket = "b" }', 'backend = "gcs"\n config = { bucket = "b" }'),
    stacks(
      'cloud {\n organization = "o"\n workspaces { name = "net" }\n}',
      'backend = "remote"\n config = { organization = "o", workspaces = { name = "net" } }',
    ),
    stacks("", 'backend = "local"\n config = { path = "../network/terraform.tfstate" }'),
    stacks('backend "local" { path = "../s/n.tfstate" }', 'backend = "local"\n config = { path = "../s/n.tfstate" }'),
  ];
  for (const files of pairs) {
    const applied = await after(await after(files, "-chdir=network", "apply"), "-chdir=app", "apply");
    assert.equal(vpcOf(applied, "app"), vpcOf(applied, "network"), files["network/main.tf"]);
    const again = await run(applied, "-chdir=app", "plan");
    assert.match(again.text, /No changes/);
    assert.ok(!codes(again.advice).includes("InventedData"));
  }
  const applied = await after(S3, "-chdir=network", "apply");
  const misspelt = { ...applied, "app/more.tf": "locals { a = data.terraform_remote_state.net.outputs.vcp_id }" };
  assert.deepEqual(codes((await run(misspelt, "-chdir=app", "plan")).diagnostics), ["UnsupportedAttribute"]);
});

test("with no such root, the outputs are invented to fit their uses, and can be edited", async () => {
  const more = 'output "n" { value = length(data.terraform_remote_state.net.outputs.zones[*].name) }';
  const files = { ...S3, "app/more.tf": more };
  const planned = await run(files, "-chdir=app", "plan");
  assert.deepEqual([planned.incomplete, codes(planned.advice).includes("InventedData")], [undefined, true]);
  assert.match(planned.plan.output_changes.vpc_id.after, /^vpc-[0-9a-f]{17}$/);
  assert.match((await run(await after(files, "-chdir=app", "apply"), "-chdir=app", "plan")).text, /No changes/);

  await analyze(files, "-chdir=app");
  const changeData = { address: "data.terraform_remote_state.net", attributes: '{"outputs":{"vpc_id":"vpc-1"}}' };
  const { file } = await session.ask(["cloud.edit", { changeData }]);
  const { plan } = await run({ ...files, [CLOUD]: file }, "-chdir=app", "plan");
  assert.deepEqual([plan.output_changes.vpc_id.after, plan.output_changes.n.after], ["vpc-1", 1]);
});

test("sharing finds the secrets and the files of every root that a scenario works in", async () => {
  const root = (name) => ({
    [`${name}/main.tf`]: 'variable "p" { sensitive = true }\nresource "terraform_data" "a" { input = var.p }',
    [`${name}/v.tfvars`]: `p = "secret-of-${name}"`,
  });
  const { steps } = scenarioOfFiles({ ...root("a"), ...root("b"), "c/terraform.tfvars": 'p = "secret-of-c"' });
  steps.push({ kind: "run", args: ["-chdir=a", "apply", "-var-file=v.tfvars"] });
  steps.push({ kind: "options", flags: ["-var-file=v.tfvars", "-chdir=b"] });
  const shared = await review((question) => session.ask(["share.review", question]), { steps });
  assert.doesNotMatch(JSON.stringify(shared.scenario), /secret-of/);
  assert.deepEqual(shared.differences, []);
  assert.deepEqual(
    shared.scenario.steps.flatMap(({ path }) => path ?? []),
    ["a/main.tf", "a/v.tfvars", "b/main.tf", "b/v.tfvars"],
  );
});
