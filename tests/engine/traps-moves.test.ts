// The traps whose fix is `moved` blocks: when each fires, when it must not, and what the plan is after its fix.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { changes, edited, mended, outputs, summaries, traps } from "./fixes.ts";

const SHIFT = "Instances shift to other indexes";
const RENAME = "This looks like a rename";

describe("an index shift", () => {
  const names = (list, rest = "") => `locals {
  names = ${JSON.stringify(list)}
}

resource "terraform_data" "user" {
  count            = length(local.names)
  input            = local.names[count.index]
  triggers_replace = element(local.names, count.index)
}
${rest}`;

  test("a new first item: the fix creates it and keeps the rest", async () => {
    const files = await mended(await edited(names(["b", "c"]), names(["a", "b", "c"])), SHIFT);
    assert.deepEqual(await changes(files), ['create terraform_data.user["a"]']);
    assert.equal(
      files["main.tf"].slice(files["main.tf"].indexOf("resource")),
      `resource "terraform_data" "user" {
  for_each         = toset(local.names)
  input            = each.value
  triggers_replace = each.value
}

moved {
  from = terraform_data.user[0]
  to   = terraform_data.user["b"]
}

moved {
  from = terraform_data.user[1]
  to   = terraform_data.user["c"]
}
`,
    );
  });

  test("a removed item is the only one destroyed", async () => {
    const files = await mended(await edited(names(["a", "b", "c"]), names(["a", "c"])), SHIFT);
    assert.deepEqual(await changes(files), ["delete terraform_data.user[1]"]);
  });

  test("a new order changes nothing, and references keep their values", async () => {
    const uses = `
output "splat" { value = terraform_data.user[*].input }
output "legacy" { value = join(",", terraform_data.user.*.input) }
output "first" { value = terraform_data.user[0].input }
output "dotted" { value = terraform_data.user.1.input }
output "picked" { value = terraform_data.user.*.input[1] }
output "last" { value = terraform_data.user[length(terraform_data.user) - 1].input }
output "each" { value = [for i, key in terraform_data.user : "\${i}\${key.input}"] }
output "waits" {
  value      = 1
  depends_on = [terraform_data.user[0], terraform_data.user]
}
`;
    const files = await edited(names(["a", "b", "c"], uses), names(["c", "a", "b"], uses));
    const result = await mended(files, SHIFT);
    assert.deepEqual(await changes(result), []);
    assert.deepEqual(await outputs(result), await outputs(files));
  });

  test("blocks that follow the list change together, in any file", async () => {
    const more = `resource "terraform_data" "key" {
  count            = length(terraform_data.user)
  triggers_replace = terraform_data.user[count.index].id
}
resource "terraform_data" "mail" {
  count            = length(local.names)
  triggers_replace = [element(terraform_data.key.*.id, count.index), terraform_data.user.*.id[count.index]]
}
`;
    const files = await mended(
      await edited({ "main.tf": names(["a", "b"]), "more.tf": more }, names(["b", "a"])),
      SHIFT,
    );
    assert.deepEqual(await changes(files), []);
    assert.match(files["more.tf"], /\[terraform_data.key\[each.key\].id, terraform_data.user\[each.key\].id\]/);
  });

  for (const [kind, before, now, count, pick] of [
    [
      "objects",
      '[{ name = "a", n = 1 }, { name = "b", n = 1 }]',
      '[{ name = "b", n = 1 }, { name = "a", n = 1 }]',
      "length(local.all)",
      "local.all[count.index].name",
    ],
    ["numbers", "[80, 443]", "[443, 80]", "length(local.all)", "local.all[count.index]"],
    ["a condition", '["a", "b"]', '["b", "a"]', "local.on ? length(local.all) : 0", "local.all[count.index]"],
    ["a count in a local", '["a", "b"]', '["b", "a"]', "local.n", '"x-${local.all[count.index]}"'],
    [
      "a map",
      "{ b = 1, c = 2 }",
      "{ a = 0, b = 1, c = 2 }",
      "length(local.all)",
      "[keys(local.all)[count.index], values(local.all)[count.index]]",
    ],
    ["a set", 'toset(["b", "c"])', 'toset(["a", "b", "c"])', "length(local.all)", "tolist(local.all)[count.index]"],
    [
      "a second list",
      '["a", "b"]',
      '["b", "a"]',
      "length(local.all)",
      "[for name in local.all : upper(name)][count.index]",
    ],
  ]) {
    test(`with ${kind}`, async () => {
      const text = (all) => `locals {
  all = ${all}
  on  = true
  n   = length(local.all)
}
resource "terraform_data" "x" {
  count            = ${count}
  triggers_replace = ${pick}
}
output "all" { value = terraform_data.x[*].triggers_replace }
`;
      const files = await edited(text(before), text(now));
      const result = await mended(files, SHIFT);
      assert.deepEqual(
        (await changes(result)).filter((change) => !change.startsWith("create ")),
        [],
      );
      assert.deepEqual(await outputs(result), await outputs(files));
    });
  }

  test("of a module call", async () => {
    const root = (list) => `variable "names" { default = ${JSON.stringify(list)} }
module "site" {
  source = "./site"
  count  = length(var.names)
  name   = var.names[count.index]
}
output "names" { value = module.site[*].name }
`;
    const site = `variable "name" {}
resource "random_pet" "a" { prefix = var.name }
resource "terraform_data" "b" { triggers_replace = random_pet.a.id }
output "name" { value = var.name }
`;
    const files = await mended(
      await edited({ "main.tf": root(["a", "b"]), "site/main.tf": site }, root(["b", "a"])),
      SHIFT,
    );
    assert.deepEqual(await changes(files), []);
    assert.deepEqual(await outputs(files), { names: ["b", "a"] });
  });

  test("inside a module with several callers, whose moves go to the root", async () => {
    const root = (list) => `module "one" {
  source = "./team"
  names  = ${JSON.stringify(list)}
}
module "many" {
  source   = "./team"
  for_each = toset(["x", "y"])
  names    = [each.key, "z"]
}
`;
    const team = `variable "names" {}
resource "random_pet" "a" {
  count  = length(var.names)
  prefix = var.names[count.index]
}
`;
    const files = await mended(
      await edited({ "main.tf": root(["a", "b"]), "team/main.tf": team }, root(["b", "a"])),
      SHIFT,
    );
    assert.deepEqual(await changes(files), []);
    assert.doesNotMatch(files["team/main.tf"], /moved/);
  });

  test("line ends and other scripts survive", async () => {
    const text = (list) => names(list, "# 😀 é\n").replaceAll("\n", "\r\n");
    const files = await mended(await edited(text(["é", "😀"]), text(["😀", "é"])), SHIFT);
    assert.deepEqual(await changes(files), []);
    assert.doesNotMatch(files["main.tf"], /[^\r]\n/);
  });

  for (const [why, change] of [
    [
      "the index is part of what an object is",
      (text) => text.replace("element(local.names, count.index)", '"${local.names[count.index]}-${count.index}"'),
    ],
    ["the count is not the list's length", (text) => text.replace("length(local.names)", "2")],
    ["the items are secret", (text) => text.replace(/names = (.*)/, "names = sensitive($1)")],
  ]) {
    test(`no fix where ${why}`, async () => {
      const found = await traps(await edited(change(names(["a", "b"])), change(names(["b", "a"]))));
      assert.deepEqual(
        found.map(({ summary, fix }) => [summary, fix]),
        [[SHIFT, undefined]],
      );
    });
  }

  test("is not an edit in place, or a change at the end", async () => {
    for (const list of [["a", "x"], ["a"], ["a", "b", "c"], ["x", "y"]])
      assert.deepEqual(await summaries(await edited(names(["a", "b"]), names(list))), []);
  });
});

describe("a rename", () => {
  const pet = (name, more = "") => `resource "random_pet" "${name}" {\n  length = 3\n${more}}\n`;
  const call = (name, more = "") => `module "${name}" {\n  source = "./m"\n${more}}\n`;
  const keyed = (map) => `resource "random_pet" "a" {\n  for_each = ${map}\n  prefix   = each.value\n}\n`;
  const user = (name, of) => `resource "terraform_data" "${name}" {\n  triggers_replace = random_pet.${of}.id\n}\n`;
  const inner = { "m/main.tf": pet("a") + user("u", "a") };
  for (const [kind, first, second, blocks] of [
    ["of a resource", pet("a"), pet("b"), 1],
    ["of a resource with instances", pet("a", "  count  = 3\n"), pet("b", "  count  = 3\n"), 1],
    ["of two resources, one made from the other", pet("a") + user("u", "a"), pet("b") + user("v", "b"), 2],
    ["of a module", { ...inner, "main.tf": call("x") }, call("y"), 1],
    [
      "of a module with instances",
      { ...inner, "main.tf": call("x", "  count  = 2\n") },
      call("y", "  count  = 2\n"),
      1,
    ],
    ["into a module", { ...inner, "main.tf": inner["m/main.tf"] }, call("x"), 2],
    ["out of a module", { ...inner, "main.tf": call("x") }, inner["m/main.tf"], 2],
    [
      "inside a module with two callers",
      { ...inner, "main.tf": call("x") + call("y") },
      { "m/main.tf": pet("b") + user("u", "b") },
      1,
    ],
    ["of a key", keyed('{ k = "p", l = "q" }'), keyed('{ m = "p", l = "q" }'), 1],
    [
      "from count to for_each",
      'resource "random_pet" "a" {\n  count  = 2\n  prefix = ["q", "p"][count.index]\n}\n',
      keyed('toset(["p", "q"])'),
      2,
    ],
    [
      "from one module instance to for_each",
      { ...inner, "main.tf": call("x") },
      call("x", "  for_each = { k = 1 }\n"),
      1,
    ],
  ]) {
    test(kind, async () => {
      const files = await mended(await edited(first, second), RENAME);
      assert.deepEqual(await changes(files), []);
      assert.equal(Object.values(files).join().split("moved {").length - 1, blocks);
    });
  }

  test("with a small change beside it", async () => {
    const server = (name) => `resource "aws_instance" "${name}" {
  ami           = "ami-12345678"
  instance_type = "t3.micro"
  tags          = { Name = "${name}" }
}
`;
    assert.deepEqual(await changes(await mended(await edited(server("a"), server("b")), RENAME)), [
      "update aws_instance.b",
    ]);
  });

  test("is not another object, a swapped key or a removal that is meant", async () => {
    const plain = (keys) => `resource "random_pet" "a" {\n  for_each = toset(${keys})\n  length   = 3\n}\n`;
    for (const [first, second] of [
      [pet("a"), pet("b", '  prefix = "x"\n')],
      [plain('["k"]'), plain('["l"]')],
      [keyed('{ k = "p", l = "p" }'), keyed('{ k = "p", m = "p" }')],
      ['resource "terraform_data" "a" {}', 'resource "terraform_data" "b" { count = 2 }'],
      [keyed('toset(["k"])'), keyed('toset(["l"])')],
      [pet("a"), `${pet("b")}removed {\n  from = random_pet.a\n  lifecycle {\n    destroy = true\n  }\n}\n`],
    ])
      assert.deepEqual(await summaries(await edited(first, second)), []);
  });
});
