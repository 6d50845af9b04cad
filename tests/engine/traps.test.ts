// The traps of keys, comparisons and addresses: when each fires, when it must not, and what the plan is after its fix.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { WORKLOADS } from "../bench/workloads.mjs";
import { after, run } from "./engine.ts";
import { changes, edited, fixed, mended, outputs, summaries, traps } from "./fixes.ts";

const MOVED = "The moved address matches nothing";
const FALSE = "This comparison is always false";

describe("instances that an empty state could not know", () => {
  const base = `resource "random_pet" "one" {}
resource "random_pet" "two" {}
resource "random_pet" "listed" {
  count  = 2
  prefix = "p\${count.index}"
}
resource "random_pet" "keyed" {
  for_each = toset(["a", "b"])
}
`;
  const user = (repetition, input = "each.key") =>
    `${base}resource "terraform_data" "x" {\n  ${repetition}\n  triggers_replace = ${input}\n}\n`;
  const applied = async (files) => after(await edited(base, files), "apply");

  for (const keys of [
    "toset([random_pet.one.id, random_pet.two.id])",
    "toset(random_pet.listed[*].id)",
    "toset(values(random_pet.keyed)[*].id)",
    "toset([for pet in random_pet.keyed : pet.id])",
    "{ for pet in random_pet.keyed : pet.id => pet }",
  ]) {
    test(keys, async () => {
      const text = user(`for_each = ${keys}`);
      assert.equal((await run(text, "plan")).diagnostics[0].summary, "Invalid for_each argument");
      const files = await mended(await applied(text), "This for_each would fail from an empty state");
      assert.deepEqual(await changes(files), []);
      assert.equal((await run(files["main.tf"], "plan")).ok, true);
    });
  }

  test("through a local and a module, with the origin", async () => {
    const files = await applied({
      "main.tf": `${base}locals { ids = [random_pet.one.id] }\nmodule "m" {\n  source = "./m"\n  ids = local.ids\n}\n`,
      "m/main.tf": 'variable "ids" {}\nresource "terraform_data" "x" {\n  for_each = toset(var.ids)\n}\n',
    });
    const [found] = await traps(files);
    assert.equal(found.range.filename, "m/main.tf");
    assert.match(found.labels.at(-1).message, /random_pet.one/);
    assert.deepEqual(await changes(fixed(files, found)), []);
  });

  test("a count, and no fix where other blocks read the keys", async () => {
    const counted = await applied(user('count = random_pet.one.id == "" ? 0 : 1', "1"));
    assert.deepEqual(await summaries(counted), ["This count would fail from an empty state"]);
    const read = `${user("for_each = toset([random_pet.one.id])")}output "o" { value = keys(terraform_data.x) }\n`;
    assert.deepEqual(
      (await traps(await applied(read))).map(({ fix }) => fix),
      [undefined],
    );
  });

  test("are not those whose keys are written, or come from arguments", async () => {
    for (const repetition of [
      "for_each = random_pet.keyed",
      "for_each = { k = random_pet.one.id }",
      "for_each = toset(random_pet.listed[*].prefix)",
      "count = length(random_pet.listed[*].id)",
    ])
      assert.deepEqual(await summaries(await applied(user(repetition, "1"))), []);
  });
});

describe("a comparison that types decide", () => {
  const text = (type, value, comparison) =>
    `variable "v" {\n  ${type && `type = ${type}`}\n  default = ${value}\n}\noutput "o" {\n  value = ${comparison}\n}\n`;
  for (const [type, value, comparison] of [
    ["bool", "true", 'var.v == "true"'],
    ["", "true", 'var.v == "true"'],
    ["string", '"true"', "true == var.v"],
    ["number", "80", 'var.v == "80"'],
    ["string", '"80"', "var.v == 80"],
    ["list(string)", "[]", "var.v == []"],
    ["list(string)", "[]", "var.v == tolist([])"],
    ["map(string)", "{}", "{} == var.v"],
    ["list(string)", '["a"]', 'var.v == ["a"]'],
    ["set(string)", '["a"]', 'var.v == ["a"]'],
    ["string", '"1"', "var.v == length(var.v)"],
    ["list(number)", "[80]", 'alltrue([for port in var.v : port == "80"])'],
  ]) {
    test(`${comparison} with ${type || "no type"}`, async () => {
      const files = text(type, value, comparison);
      assert.deepEqual(await outputs(files), { o: false });
      assert.deepEqual(await outputs(await mended(files, FALSE)), { o: true });
    });
  }

  test("!= is always true", async () => {
    const files = await mended(text("list(string)", "[]", "var.v != []"), "This comparison is always true");
    assert.deepEqual(await outputs(files), { o: false });
  });

  test("has no fix where nothing could be meant, and shows beside errors", async () => {
    const found = await traps(`${text("list(string)", "[]", 'var.v == ""')}output "bad" { value = var.nope }\n`);
    assert.deepEqual(
      found.map(({ summary, fix }) => [summary, fix]),
      [[FALSE, undefined]],
    );
  });

  test("is not one that values decide, or that probes for a type", async () => {
    for (const [type, value, comparison] of [
      ["string", '"a"', "var.v == null"],
      ["list(string)", '["a"]', "[for x in var.v : x] == []"],
      ["any", '["a"]', 'var.v == ""'],
      ["any", "true", 'var.v == true || var.v == "true"'],
      ["any", '[1, "1"]', '[for x in var.v : x == "1"]'],
      ["map(list(string))", "{ k = [] }", "try(var.v.k, []) == []"],
    ])
      assert.deepEqual(await summaries(text(type, value, comparison)), [], comparison);
  });
});

describe("an address that matches nothing", () => {
  const files = {
    "main.tf":
      'resource "random_pet" "server" { count = 2 }\nmodule "m" {\n  source = "./m"\n  for_each = toset(["k"])\n}\n',
    "m/main.tf": 'resource "random_pet" "inner" {}\n',
  };
  for (const [flag, meant] of [
    ["-target=random_pet.sever", "-target=random_pet.server"],
    ["-target=random_pet.server[2]", "-target=random_pet.server[0]"],
    ['-target=module.m["x"]', '-target=module.m["k"]'],
    ["-exclude=module.n", "-exclude=module.m"],
    ["-replace=random_pet.server[5]", "-replace=random_pet.server[0]"],
    ["-replace=module.m.random_pet.inner", '-replace=module.m["k"].random_pet.inner'],
  ]) {
    test(flag, async () => {
      const state = await after(files, "apply");
      const found = await traps(state, flag);
      assert.deepEqual(
        found.map(({ summary, hints }) => [summary, hints]),
        [[`The ${flag.split("=")[0]} address matches nothing`, [`Did you mean \`${meant}\`?`]]],
      );
      assert.deepEqual(await summaries(state, meant), []);
    });
  }

  test("a target that only the state has, or that is not planned, matches", async () => {
    assert.deepEqual(await summaries(await edited(files, "locals {}\n"), "-target=module.m"), []);
    assert.deepEqual(await summaries(files, "-exclude=random_pet.server[1]", "-exclude=module.m"), []);
    assert.deepEqual(await summaries(files, "-destroy", "-target=module.m"), []);
  });

  const pet = (name) => `resource "random_pet" "${name}" {}\n`;
  const moved = (from, to) => `moved {\n  from = ${from}\n  to   = ${to}\n}\n`;
  const call = (name) => `module "${name}" { source = "./m" }\n`;
  for (const [kind, first, second] of [
    ["from", pet("old"), pet("new") + moved("random_pet.odl", "random_pet.new")],
    ["to", pet("old"), pet("new") + moved("random_pet.old", "random_pet.nwe")],
    [
      "key",
      pet("a"),
      `resource "random_pet" "a" { for_each = { k = 1 } }\n${moved("random_pet.a", 'random_pet.a["K"]')}`,
    ],
    ["module", { ...files, "main.tf": call("old") }, call("new") + moved("module.odl", "module.new")],
  ]) {
    test(`a slip in a moved block's ${kind}`, async () => {
      assert.deepEqual(await changes(await mended(await edited(first, second), MOVED)), []);
    });
  }

  test("a moved block that has done its work, or has none yet, is no trap", async () => {
    const text = pet("c") + moved("random_pet.a", "random_pet.b") + moved("random_pet.b", "random_pet.c");
    const pending = await edited(pet("a"), text);
    for (const workspace of [text, pending, await after(pending, "apply")])
      assert.deepEqual(await summaries(workspace), []);
  });
});

for (const { name, make } of WORKLOADS.filter(({ name }) => name === "aws-vpc" || name === "null-label")) {
  const skip = !process.env.PLANPAD_MODULES && "PLANPAD_MODULES is not set";
  test(`no trap fires on the ${name} module, before or after an apply`, { skip }, async () => {
    const { files } = make();
    assert.deepEqual(await summaries(files), []);
    assert.deepEqual(await summaries(await after(files, "apply")), []);
  });
}
