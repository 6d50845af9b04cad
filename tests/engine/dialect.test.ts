// What no recorded case shows: that Terraform itself goes on from our state, and what the editor offers in each dialect.
import assert from "node:assert/strict";
import { test } from "node:test";
import { oracle } from "../conformance/lib/oracle.mjs";
import { session, withWritten } from "./engine.js";

const MAIN = `resource "random_pet" "a" {
  count = 2
}
resource "terraform_data" "b" {
  input = sensitive(random_pet.a[0].id)
  lifecycle {
    create_before_destroy = true
  }
}
resource "time_static" "c" {}
module "m" {
  source   = "./m"
  for_each = toset(["x"])
}
check "named" {
  assert {
    condition     = random_pet.a[1].id != ""
    error_message = "No name."
  }
}
output "ids" { value = random_pet.a[*].id }
`;

const skip = !oracle.isInstalled() && "tests/conformance/install-oracle has not been run";

test("real Terraform finds nothing to do in the state that its dialect writes", { skip }, async () => {
  const start = { "main.tf": MAIN, "m/main.tf": 'resource "null_resource" "d" {}\n' };
  const files = withWritten(start, await session.run({ files: start, args: ["apply"], dialect: "terraform" }));
  assert.match(files["terraform.tfstate"], /"terraform_version": "1\.15\.5".*registry\.terraform\.io/s);
  assert.doesNotMatch(files["terraform.tfstate"], /opentofu/);
  const { ok, diagnostics, plan } = await oracle.run({ files, args: ["plan"], dialect: "terraform" });
  assert.deepEqual([ok, diagnostics, plan.resource_drift], [true, [], undefined]);
  assert.deepEqual(
    plan.resource_changes.map(({ change }) => `${change.actions}`),
    Array(5).fill("no-op"),
  );
});

/** Asks at the `‸` of a `main.tf`. */
async function askAt(dialect, name, marked) {
  await session.analyze({ files: { "main.tf": marked.replace("‸", "") }, args: ["plan"], dialect });
  return session.ask([name, { path: "main.tf", offset: marked.indexOf("‸"), explicit: true }]);
}

for (const [marked, label, owner] of [
  ['resource "terraform_data" "a" {\n  lifecycle {\n    ‸\n  }\n}\n', "enabled", "opentofu"],
  ["terraform {\n  ‸\n}\n", "encryption", "opentofu"],
  ["locals {\n  a = ‸\n}\n", "urldecode", "opentofu"],
  ['terraform {\n  backend "‸"\n}\n', "oci", "terraform"],
]) {
  test(`completion offers ${label} only in ${owner}`, async () => {
    for (const dialect of ["opentofu", "terraform"]) {
      const { items } = await askAt(dialect, "assist.complete", marked);
      assert.equal(
        items.some((item) => item.label === label),
        dialect === owner,
        dialect,
      );
    }
  });
}

test("hover flags what the dialect lacks, and links to its own documentation", async () => {
  const docs = async (dialect, marked) => (await askAt(dialect, "assist.hover", marked)).docs;
  const call = 'locals { a = urlde‸code("") }';
  assert.deepEqual((await docs("terraform", call)).flags, [{ label: "not in Terraform", isWarning: true }]);
  assert.deepEqual((await docs("opentofu", call)).flags, []);
  assert.match((await docs("terraform", "locals { a = up‸per(1) }")).link, /^https:..developer.hashicorp.com.*upper$/);
  const type = 'resource "random_‸pet" "a" {}';
  assert.match((await docs("terraform", type)).link, /^https:..registry.terraform.io.*resources.pet$/);
  assert.match((await docs("opentofu", type)).link, /^https:..search.opentofu.org.*resources.pet$/);
});
