// "No changes" must be true: a plan that leaves something out, or cannot tell, says so.
import assert from "node:assert/strict";
import { test } from "node:test";
import { actions, after, analyze, places, run } from "./engine.js";

const MISSING = 'module "net" {\n  source = "acme/net/aws"\n}\n';
const gaps = ({ incomplete }) => (incomplete ?? []).map(({ summary }) => summary);
const box = (body) => `resource "acme_box" "a" {\n${body}\n}\n`;
const changeOf = async (files, body) =>
  (await run({ ...files, "main.tf": box(body) }, "plan")).plan.resource_changes[0].change;

test("a missing module makes every answer about the configuration incomplete", async () => {
  const commands = [
    ["plan"],
    ["plan", "-destroy"],
    ["plan", "-refresh-only"],
    ["apply"],
    ["validate"],
    ["console", "1"],
  ];
  for (const args of commands) {
    const result = await run(MISSING, ...args);
    assert.deepEqual([result.ok, gaps(result)], [true, ["Remote module is not available"]], args.join(" "));
    assert.doesNotMatch(result.text, /No changes/i);
  }
  const { text } = await run(`${MISSING}resource "terraform_data" "a" {}`, "plan");
  assert.match(text, /Plan: 1 to add[\s\S]*Incomplete plan.*\n {2}- module\.net is not available/);
  assert.deepEqual(gaps(await analyze(MISSING)), ["Remote module is not available"]);
});

test("a gap is not lost among more advice than is shown", async () => {
  const others = Array.from({ length: 60 }, (_, i) => `resource "p${i}_box" "a" {}\n`).join("");
  assert.deepEqual(gaps(await run(others + MISSING, "plan")), ["Remote module is not available"]);
});

test("a whole plan has no gaps", async () => {
  const result = await run(await after('resource "terraform_data" "a" {}', "apply"), "plan");
  assert.equal(result.incomplete, undefined);
  assert.match(result.text, /No changes/);
});

test("a test is incomplete unless an override stands in for the missing module", async () => {
  const tested = (override) => run({ "main.tf": MISSING, "a.tftest.hcl": `${override}\nrun "a" {}\n` }, "test");
  assert.deepEqual(gaps(await tested("")), ["Remote module is not available"]);
  assert.deepEqual(gaps(await tested("override_module {\n target = module.net\n}")), []);
});

test("with no schema, a plan that finds nothing to do is incomplete", async () => {
  assert.deepEqual(gaps(await run(box("size = 1"), "plan")), []);
  const applied = await after(box("size = 1"), "apply");
  for (const flags of [[], ["-refresh-only"]]) {
    const result = await run(applied, "plan", ...flags);
    assert.deepEqual(gaps(result), ["No schema for provider hashicorp/acme"]);
    assert.equal(result.advice.length, 1);
    assert.doesNotMatch(result.text, /No changes/i);
  }
  assert.deepEqual(gaps(await run(box("size = 1"), "plan", "-destroy")), []);
});

test("a provider with no schema gets its advice wherever it is used", async () => {
  const summaries = ({ advice }) => advice.map(({ summary }) => summary);
  const orphaned = { ...(await after(box(""), "apply")), "main.tf": "" };
  assert.deepEqual(summaries(await run(orphaned, "plan")), ["No schema for provider hashicorp/acme"]);
  const calling = `terraform {\n required_providers {\n acme = { source = "corp/acme" }\n }\n}
locals { a = provider::acme::f(1) }`;
  assert.deepEqual(gaps(await run(calling, "plan")), ["No schema for provider corp/acme"]);
});

test("missing modules that take each other's outputs are no cycle", async () => {
  const pair = (eks, role) => `module "eks" {\n source = "a/eks/aws"\n ${eks}\n}
module "role" {\n source = "a/role/aws"\n ${role}\n}\n`;
  assert.deepEqual(places(await run(pair("role = module.role.arn", "url = module.eks.url"), "apply")), []);
  const throughResource = `${pair("x = local.x", "url = module.eks.url")}locals { x = acme_box.a.id }\n${box("r = module.role.arn")}`;
  assert.deepEqual(places(await run(throughResource, "apply")), []);
  // These wait for the whole module, whatever it holds.
  const real = await run(pair("depends_on = [module.role]", "depends_on = [module.eks]"), "plan");
  assert.match(real.diagnostics[0].summary, /^Cycle/);
});

test("what reads a missing module's output still waits for its arguments", async () => {
  const text = `resource "terraform_data" "z" {}
module "m" {\n source = "a/b/aws"\n x = terraform_data.z.id\n}\n${box("y = module.m.y")}`;
  assert.deepEqual(
    (await run(text, "apply")).events.map(({ address }) => address),
    ["terraform_data.z", "acme_box.a"],
  );
});

test("with no schema, removing an argument, a map key or a block is a change, which settles", async () => {
  const parts = { size: "size = 2", tags: 'tags = { a = "1", b = 2 }', disk: "disk {\n gb = 1\n kind = 2\n}" };
  const body = (edits) => Object.values({ ...parts, ...edits }).join("\n");
  const applied = await after(box(body({})), "apply");
  assert.deepEqual((await changeOf(applied, body({}))).actions, ["no-op"]);
  for (const [edits, name, wanted] of [
    [{ size: "" }, "size", null],
    [{ size: "size = null" }, "size", null],
    [{ tags: 'tags = { a = "1" }' }, "tags", { a: "1" }],
    [{ tags: "tags = {}" }, "tags", {}],
    [{ disk: "disk {\n gb = 1\n}" }, "disk", [{ gb: 1 }]],
    [{ disk: "" }, "disk", null],
  ]) {
    const change = await changeOf(applied, body(edits));
    assert.deepEqual([change.actions, change.after[name]], [["update"], wanted]);
    const again = await after({ ...applied, "main.tf": box(body(edits)) }, "apply");
    assert.deepEqual(actions(await analyze(again)), []);
  }
});

test("with no schema, ignore_changes keeps just what it names", async () => {
  const applied = await after(box('size = 2\ntags = { a = "1", b = "2" }'), "apply");
  const ignoring = (rule, body) => changeOf(applied, `${body}\nlifecycle { ignore_changes = ${rule} }`);
  assert.deepEqual((await ignoring("all", "")).actions, ["no-op"]);
  assert.deepEqual((await ignoring('[size, tags["b"]]', 'tags = { a = "1" }')).actions, ["no-op"]);
  assert.deepEqual((await ignoring('[tags["b"]]', 'size = 2\ntags = { a = "3" }')).after.tags, { a: "3", b: "2" });
});

test("in a real state, what a provider filled in stays, and a removed map key goes", async () => {
  const applied = await after(box(""), "apply");
  const state = JSON.parse(applied["terraform.tfstate"]);
  const stored = { id: "box-1", arn: "x", tags: { a: "1", b: "2" }, disk: [{ gb: 1, iops: 100 }] };
  state.resources[0].instances[0].attributes = stored;
  const files = { "terraform.tfstate": JSON.stringify(state) };
  assert.deepEqual((await changeOf(files, 'tags = { a = "1", b = "2" }\ndisk { gb = 1 }')).actions, ["no-op"]);
  assert.deepEqual((await changeOf(files, 'tags = { a = "1" }\ndisk { gb = 1 }')).after, {
    ...stored,
    tags: { a: "1" },
  });
});
