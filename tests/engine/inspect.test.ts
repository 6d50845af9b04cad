// The value of any expression. In each configuration, ‸ stands before the character that is asked about.
import assert from "node:assert/strict";
import { test } from "node:test";
import { after, analyze, filesOf, run, session } from "./engine.js";

/** The files without the caret, and its place. */
function marked(given) {
  const files = { ...filesOf(given) };
  const path = Object.keys(files).find((path) => files[path].includes("‸"));
  const start = files[path].indexOf("‸");
  const lines = files[path].slice(0, start).split("\n");
  files[path] = files[path].replace("‸", "");
  return { files, path, start, place: `${path}:${lines.length}:${[...lines.at(-1)].length + 1}` };
}

async function ask(given, wish = {}, ...flags) {
  const { files, path, start } = marked(given);
  await analyze(files, ...flags);
  const found = await session.ask(["inspect.at", { path, start, wish: { take: 100, ...wish } }]);
  return found && { ...found, source: files[path].slice(found.range.start.utf16, found.range.end.utf16) };
}

const textOf = ({ value }) => value?.map(([, text]) => text).join("");

/** Each row as `LABEL: VALUE # NOTES`. */
function lines({ rows }) {
  return rows.map((row) => {
    const label = [row.instance, row.iteration].filter(Boolean).join(", ");
    const parts = [label && `${label}:`, textOf(row), ...row.notes.map(({ message }) => `# ${message}`)];
    return parts.filter(Boolean).join(" ");
  });
}

/** Each case is a configuration, the text that is chosen, and its rows. */
function cases(name, table) {
  test(name, async () => {
    for (const [given, source, ...rows] of table) {
      const found = await ask(given);
      assert.deepEqual(found && [found.source, ...lines(found)], [source, ...rows], JSON.stringify(given));
    }
  });
}

const DATA = 'locals {\n  m = { a = { n = 1, l = ["x", "y"] }, b = { n = 2, l = [] } }\n  o = [{ p = { q = 1 } }]\n}\n';
const local = (expression) => `${DATA}locals {\n  v = ${expression}\n}\n`;
const PET = 'resource "random_pet" "p" {}\n';

cases("each step of a traversal has its own value", [
  [local("‸local.m.a.l[1]"), "local.m.a.l[1]", '"y"'],
  [local("local.‸o[0].p"), "local.o", "[{ p = { q = 1 } }]"],
  [local("local.m.a.‸l[1]"), "local.m.a.l", '["x", "y"]'],
  [local('local.m[‸lower("A")].n'), 'lower("A")', '"a"'],
  [local('local.m‸[lower("B")].n'), 'local.m[lower("B")]', "{ l = [], n = 2 }"],
  [local("local.o[*].‸p.q"), "local.o[*].p", "[{ q = 1 }]"],
  [local("local.m.‸a.missing"), "local.m.a", '{ l = ["x", "y"], n = 1 }'],
  [local("[for e in local.o : ‸e.p.q]"), "e", "e = { p = { q = 1 } }: { p = { q = 1 } }"],
]);

cases("operators, arguments, template parts and names have values", [
  [local("1 ‸+ 2 + 4"), "1 + 2", "3"],
  [local("1 + 2 ‸+ 4"), "1 + 2 + 4", "7"],
  [local("1 + 2 ‸* 4"), "2 * 4", "8"],
  [local('join("-", ‸reverse(local.m.a.l))'), "reverse(local.m.a.l)", '["y", "x"]'],
  [local("max(‸[1, 5]...)"), "[1, 5]", "[1, 5]"],
  [local('"é😀 ${1 ‸+ 1}!"'), "1 + 1", "2"],
  [local('"‸n${1 + 1}!"'), '"n${1 + 1}!"', '"n2!"'],
  [local('"<%{ ‸for s in [1, 2] }${s}%{ endfor }>"'), "%{ for s in [1, 2] }${s}%{ endfor }", '"12"'],
  [local('"%{ for s in [1, 2] }${s ‸* 2}%{ endfor }"'), "s * 2", "s = 1: 2", "s = 2: 4"],
  [local('<<-EOT\n    a ${‸upper("b")}\n  EOT'), 'upper("b")', '"B"'],
  [local("{ ‸k = 1 + 1 }"), "k", "2"],
  ["locals {\r\n  a = 1\r\n  ‸b = local.a + 1\r\n}\r\n", "b", "2"],
  ['resource "random_pet" "p" {\n  ‸length = "3"\n}', "length", "random_pet.p: 3"],
]);

cases("each iteration has a row, and what is not evaluated says why", [
  [local('[for i, s in ["a", "a"] : ‸upper(s)]'), "upper(s)", 'i = 0, s = "a": "A"', 'i = 1, s = "a": "A"'],
  [local('[for ‸s in ["a", "a"] : 1]'), "s", 's = "a": "a"', 's = "a": "a"'],
  [local("[for a in [1, 2] : [for b in [10] : a ‸+ b]]"), "a + b", "a = 1, b = 10: 11", "a = 2, b = 10: 12"],
  [local("[for n in [1, 2] : n if n ‸> 1]"), "n > 1", "n = 1: false", "n = 2: true"],
  [
    local("[for n in [1, 2] : ‸n if n > 1]"),
    "n",
    "n = 1: # Not evaluated: the `if` leaves this element out.",
    "n = 2: 2",
  ],
  [local("[for n in [] : ‸n]"), "n", "# Not evaluated: the collection of its loop is empty."],
  [
    PET + local('[for n in split("-", random_pet.p.id) : ‸n]'),
    "n",
    "# Not evaluated: the collection of its loop is not known until apply.",
  ],
  [local("true ? 1 : 1 ‸+ 1"), "1 + 1", "2 # This arm is not taken: the condition is true."],
  [local("true ? 1 ‸+ 1 : 1"), "1 + 1", "2"],
  [PET + local('random_pet.p.id == "" ? ‸1 : 2'), "1", "1 # This arm may not be taken: the condition is not known."],
  [local("try(1, ‸2)"), "2", "# Not evaluated: an earlier argument of `try` succeeds."],
  [
    local("try(‸local.m.c, 2)"),
    "local.m.c",
    "# This fails, and `try` or `can` catches it: Unsupported attribute. This object has no attribute `c`. It has `a`, `b`.",
  ],
]);

const CHILD = 'variable "n" {}\noutput "o" { value = var.n * 10 }\n';
const calls = (root, child = CHILD) => ({ "main.tf": root, "m/main.tf": child });
const COUNTED = 'module "m" {\n  source = "./m"\n  count = 2\n  n = count.index + 1\n}\n';

cases("each instance of a resource or a module has a row", [
  [
    'resource "terraform_data" "a" {\n  for_each = { x = 1, y = 2 }\n  input = ‸each.value\n}',
    "each.value",
    'terraform_data.a["x"]: 1',
    'terraform_data.a["y"]: 2',
  ],
  ['resource "terraform_data" "a" {\n  count = 1 ‸+ 1\n}', "1 + 1", "2"],
  [calls(COUNTED.replace("+", "‸+")), "count.index + 1", "module.m[0]: 1", "module.m[1]: 2"],
  [
    calls(`${COUNTED}module "k" {\n  source = "./m"\n  n = 7\n}`, CHILD.replace("*", "‸*")),
    "var.n * 10",
    "module.m[0]: 10",
    "module.m[1]: 20",
    "module.k: 70",
  ],
  [calls(COUNTED, CHILD.replace('"n"', '"‸n"')), '"n"', "module.m[0]: 1", "module.m[1]: 2"],
  [calls(`${COUNTED}output "o" { value = module.‸m[1].o }`), "module.m", "[{ o = 10 }, { o = 20 }]"],
  [
    'resource "terraform_data" "a" {\n  count = 0\n  input = 1 ‸+ 1\n}',
    "1 + 1",
    "terraform_data.a: 2 # `terraform_data.a` has no instances, because its `count` is 0. The plan does not use this.",
  ],
  [
    calls(COUNTED.replace("2", "0"), CHILD.replace("*", "‸*")),
    "var.n * 10",
    "module.m: # `module.m` has no instances, because its `count` is 0. The plan does not use this.",
  ],
]);

const rules = (collection, content) =>
  `resource "other_thing" "a" {\n  dynamic "rule" {\n    for_each = ${collection}\n    content {\n      ${content}\n    }\n  }\n}\n`;

cases("a dynamic block has a row for each block that it makes", [
  [
    rules("{ a = 1, b = 2 }", "port = rule.value ‸+ 80"),
    "rule.value + 80",
    'other_thing.a, rule.key = "a": 81',
    'other_thing.a, rule.key = "b": 82',
  ],
  [rules("[5]", "port = ‸rule.value"), "rule", "other_thing.a, rule.key = 0: { key = 0, value = 5 }"],
  [
    rules("[5]", "port = 1").replace("dynamic", "‸dynamic"),
    'dynamic "rule"',
    "other_thing.a, rule.key = 0: { key = 0, value = 5 }",
  ],
  [rules("‸range(2)", "port = 1"), "range(2)", "other_thing.a: [0, 1]"],
  [rules("[]", "port = ‸1"), "1", "other_thing.a: # Not evaluated: the collection of its loop is empty."],
]);

const checked = (kind, condition) => `${kind} {\n  condition = ${condition}\n  error_message = "No."\n}\n`;

cases("conditions, defaults, variables files, providers, imports, templates and JSON have values", [
  [`variable "n" {\n  type = number\n  default = "3"\n${checked("validation", "‸var.n > 5")}}`, "var.n", "3"],
  [
    `resource "terraform_data" "a" {\n  input = 4\nlifecycle {\n${checked("postcondition", "self.‸input == 5")}}\n}`,
    "self.input",
    "terraform_data.a: 4",
  ],
  [`output "o" {\n  value = 1\n${checked("precondition", "1 ‸> 2")}}`, "1 > 2", "false"],
  [`check "c" {\n${checked("assert", "1 ‸< 2")}}`, "1 < 2", "true"],
  ['variable "v" {\n  default = [for n in [1] : n ‸+ 1]\n}', "n + 1", "n = 1: 2"],
  [{ "main.tf": 'variable "v" {}', "terraform.tfvars": "v = { a = 2 ‸* 3 }" }, "2 * 3", "6"],
  [{ "main.tf": 'variable "v" {}', "terraform.tfvars.json": '{"v": ["${‸1}"]}' }, '"${1}"', '"${1}"'],
  [
    'provider "other" {\n  alias = "by"\n  for_each = toset(["a"])\n  region = ‸upper(each.key)\n}',
    "upper(each.key)",
    'provider.other.by["a"]: "A"',
  ],
  [
    'import {\n  for_each = ["i"]\n  to = terraform_data.a[each.key]\n  id = ‸each.value\n}\nresource "terraform_data" "a" { count = 1 }',
    "each.value",
    'import[0]: "i"',
  ],
  [
    { "main.tf": local('templatefile("t.tftpl", { xs = [1] })'), "t.tftpl": "%{ for x in xs }${x ‸+ 1}%{ endfor }" },
    "x + 1",
    "local.v, x = 1: 2",
  ],
  [
    { "main.tf.json": '{"resource": {"terraform_data": {"a": {"count": 1, "input": "\\"${count.index ‸+ 5}"}}}}' },
    "count.index + 5",
    "terraform_data.a[0]: 5",
  ],
  [{ "main.tf.json": '{"locals": {"‸a": "${1 + 1}"}}' }, '"a"', "2"],
  [{ "main.tf.json": '{"variable": {"a": {"default": [‸1]}}}' }, "1", "1"],
]);

test("what only looks like an expression has no value", async () => {
  for (const given of [
    'variable "v" {\n  type = ‸string\n}',
    "moved {\n  from = ‸terraform_data.a\n  to = terraform_data.b\n}",
    'resource "terraform_data" "a" {\n  lifecycle {\n    ignore_changes = [‸input]\n  }\n}',
    "# ‸comment\nlocals {}",
    { "main.tf.json": '{"‸resource": {"terraform_data": {"a": {}}}}' },
  ]) {
    assert.equal(await ask(given), null, JSON.stringify(given));
  }
});

test("an error elsewhere leaves values, and what it touches says so", async () => {
  const broken = 'resource "terraform_data" "bad" {\n  for_each = { a = 1, b = "x" }\n  input = each.value + 1\n}\n';
  assert.deepEqual(lines(await ask(`${local("1 ‸+ 1")}output "o" { value = [1, }`)), ["2"]);
  assert.deepEqual(lines(await ask(broken + local("[terraform_data.bad, 1 ‸+ 1]"))), ["2"]);
  assert.match(
    lines(await ask(broken.replace("+", "‸+"))).join("\n"),
    /\["a"\]: 2\n.*\["b"\]: # This fails: Invalid op/,
  );

  // One instance was planned, and a length of 1 would be a plausible wrong value.
  const partial = await ask(broken + local("‸length(terraform_data.bad)"));
  assert.deepEqual(lines(partial), ["(not planned)"]);
  assert.equal(partial.rows[0].origins[0].at(-1).message, "`terraform_data.bad` has an error.");
  const uncounted = calls(COUNTED.replace("2", "-1") + local("‸length(module.m)"));
  assert.deepEqual(lines(await ask(uncounted)), ["(not planned)"]);

  const skipped = await ask(PET + local("‸random_pet.p.id"), {}, "-exclude=random_pet.p");
  assert.match(skipped.rows[0].origins[0].at(-1).message, /leaves `random_pet.p` out/);
});

test("an unknown value leads to its origin, through the reference that is asked about", async () => {
  const given = `${PET}locals {\n  id = random_pet.p.id\n  v = [random_pet.p.id, ‸local.id]\n}`;
  const [{ origins, type }] = (await ask(given)).rows;
  assert.equal(type, "string");
  assert.match(origins[0][0].message, /`local\.id`/);
  assert.equal(origins[0].at(-1).range.start.line, 1);
});

test("the value is the plan's, whatever the console did in between", async () => {
  const { files, path, start } = marked(local("‸[timestamp(), plantimestamp()]"));
  await analyze(files);
  assert.match((await session.ask(["inspect.evaluate", ["", "timestamp()"]])).text, /2026/);
  const found = await session.ask(["inspect.at", { path, start, wish: { take: 1 } }]);
  assert.equal(textOf(found.rows[0]), '[(known after apply), "2026-01-01T00:00:00Z"]');

  const applied = await after(`${PET}output "o" { value = random_pet.p.id }`, "apply");
  const { value } = JSON.parse(applied["terraform.tfstate"]).outputs.o;
  assert.deepEqual(lines(await ask({ ...applied, "main.tf": PET + local("‸random_pet.p.id") })), [`"${value}"`]);
});

test("many values are paged, filtered and merged, and a level goes outwards", async () => {
  const given = local("[for n in range(300) : [n ‸* 2, 1 + 1]]");
  const page = await ask(given, { skip: 298, take: 5 });
  assert.deepEqual([page.total, lines(page)], [300, ["n = 298: 596", "n = 299: 598"]]);
  assert.deepEqual(lines(await ask(given, { filter: "= 123" })), ["n = 123: 246"]);
  assert.equal((await ask(given, { merge: true })).merged, false);
  assert.equal((await ask(given, { level: 1 })).source, "[n * 2, 1 + 1]");
  const same = await ask(local("[for n in range(300) : 1 ‸+ 1]"), { merge: true });
  assert.deepEqual([same.merged, same.total, same.rows.length], [true, 300, 1]);
  const many = await ask(local("[for a in range(300) : [for b in range(300) : ‸b]]"), { take: 1 });
  assert.deepEqual([many.capped, many.total], [true, 50_000]);
  const big = await ask(local("‸setproduct(range(300), range(300))"));
  assert.ok(textOf(big.rows[0]).length < 21_000 && textOf(big.rows[0]).endsWith("…"));
});

for (const mark of ["sensitive", "ephemeral"]) {
  test(`no place gives a ${mark} value away until it is asked for`, async () => {
    const files = {
      "main.tf": `variable "s" {
  ${mark} = true
  default = { hunter1 = "hunter2" }
}
locals {
  each    = [for k, v in var.s : [upper(k), "\${v}!", [for c in [v] : c]]]
  nested  = [for o in [{ s = var.s }] : values(o.s)[*]]
  failing = try(tonumber(values(var.s)[0]), [for k, v in var.s : {}[k]], 0)
  text    = templatefile("t.tftpl", { s = var.s })
  keys    = { for k in keys(var.s) : k => 1 }
}
resource "other_thing" "a" {
  dynamic "rule" {
    for_each = var.s
    content { name = "\${rule.key}\${rule.value}" }
  }
}
module "m" {
  source = "./m"
  s      = format("%s%d", "hunt\${"er"}", 3)
}
`,
      "m/main.tf": `variable "s" { ${mark} = true }\noutput "o" {\n  value = upper(var.s)\n  ${mark} = true\n}\n`,
      "terraform.tfvars": 's = { hunter4 = "hunter5" }\n',
      "t.tftpl": "%{ for k, v in s }${k}${v}%{ endfor }",
    };
    await analyze(files);
    let revealed = 0;
    for (const [path, text] of Object.entries(files)) {
      assert.doesNotMatch(JSON.stringify(await session.ask(["inspect.inline", { path }])), /hunter/i);
      for (let start = 0; start < text.length; start++) {
        const at = async (reveal) =>
          JSON.stringify(await session.ask(["inspect.at", { path, start, wish: { take: 9, reveal } }]));
        const hidden = await at(false);
        assert.doesNotMatch(hidden, /hunter/i, `${path} at ${text.slice(start, start + 20)}`);
        if (!/hunter/i.test(await at(true))) continue;
        assert.match(hidden, /"hides":true/, `${path} at ${text.slice(start, start + 20)}`);
        revealed++;
      }
    }
    assert.ok(revealed > 300, String(revealed));
  });
}

test("neither the rows nor their notes tell what a secret decided", async () => {
  const shown = async (value, expression) =>
    JSON.stringify(await ask(`${local(expression)}variable "s" {\n  sensitive = true\n  default = ${value}\n}`));
  assert.equal(await shown("[1, 2]", "[for n in var.s : ‸0]"), await shown("[]", "[for n in var.s : ‸0]"));
  assert.equal(await shown("true", "var.s ? ‸1 : 2"), await shown("false", "var.s ? ‸1 : 2"));
  const filtered = "[for n in [1, 2] : ‸n if n == var.s]";
  assert.equal(await shown("1", filtered), await shown("2", filtered));
});

test("what a provider or `sensitive` is about to hide is hidden", async () => {
  const file = 'resource "local_sensitive_file" "a" {\n  filename = "a"\n  content = ‸upper("x")\n}';
  assert.deepEqual(lines(await ask(file)), ["local_sensitive_file.a: (sensitive value)"]);
  assert.deepEqual(lines(await ask(file, { reveal: true })), ['local_sensitive_file.a: "X"']);
  assert.deepEqual(lines(await ask(local('sensitive(‸upper("x"))'))), ["(sensitive value)"]);
});

test("locals and outputs have short inline values, unless those would repeat the text", async () => {
  const root = `${COUNTED}locals {\n  a = [1]\n  b = range(200)\n}\noutput "s" {\n  value = 1 + 1\n  sensitive = true\n}\n`;
  await analyze(calls(root));
  const [long, secret, ...others] = await session.ask(["inspect.inline", { path: "main.tf" }]);
  assert.deepEqual([long.offset, secret.text, others], [root.indexOf("range"), "(sensitive value)", []]);
  assert.match(long.text, /^\[0, 1, .{100,120}…$/);
  assert.equal((await session.ask(["inspect.inline", { path: "m/main.tf" }]))[0].text, "10 | 20");
});

test("`inspect` prints the value and the type in each instance, with the flags of `plan`", async () => {
  const { files, place } = marked(
    'variable "n" { type = number }\nresource "terraform_data" "a" {\n  count = 2\n  input = "é${count.index ‸+ var.n}"\n}\nlocals { bad = 1 + "a" }',
  );
  const { ok, text, diagnostics, wrote } = await run(files, "inspect", "-var=n=5", place);
  const row = (index) => `\nterraform_data.a[${index}]\n  value: ${index + 5}\n  type:  number\n`;
  assert.equal(text, `main.tf:4:15: count.index + var.n\n${row(0)}${row(1)}`);
  assert.deepEqual([ok, diagnostics.map(({ summary }) => summary), wrote], [true, ["Invalid operand"], {}]);

  const secret = marked('variable "s" {\n  sensitive = true\n  default = ‸"hunter2"\n}');
  assert.doesNotMatch((await run(secret.files, "inspect", secret.place)).text, /hunter2/);
  assert.match((await run(secret.files, "inspect", "-show-sensitive", secret.place)).text, /value: "hunter2"/);
});

test("`inspect` refuses a place that is not one", async () => {
  for (const [place, detail] of [
    ["main.tf", /FILE:LINE:COLUMN/],
    ["main.tf:0:1", /counted from 1/],
    ["man.tf:1:1", /no file/],
    ["main.tf:9:1", /ends at line 1/],
    ["main.tf:1:99", /ends at column 16/],
    ["main.tf:1:2", /evaluates nothing/],
    ["-destroy", /Give one place/],
  ]) {
    const { ok, diagnostics } = await run("locals { a = 1 }", "inspect", place);
    assert.equal(ok, false);
    assert.match(diagnostics[0].detail, detail);
  }
});

test("the console takes any module instance's scope", async () => {
  const files = calls(COUNTED);
  assert.equal((await run(files, "console", "-module=module.m[1]", "var.n")).text, "2\n");
  const { ok, diagnostics } = await run(files, "console", "-module=module.m", "var.n");
  assert.deepEqual([ok, diagnostics[0].hints], [false, ["The instances are `module.m[0]`, `module.m[1]`."]]);
  await analyze(files);
  assert.deepEqual(await session.ask(["inspect.scopes", null]), ["module.m[0]", "module.m[1]"]);
  assert.equal((await session.ask(["inspect.evaluate", ["module.m[0]", "[var.n, path.module][1]"]])).text, '"m"');
});

test("a place leads to its nodes, and a resource to its instances", async () => {
  const nodes = async (given) => {
    const { files, path, start } = marked(given);
    await analyze(files);
    return session.ask(["inspect.nodes", { path, start }]);
  };
  assert.deepEqual(await nodes(local("1‸")), ["local.v"]);
  assert.deepEqual(await nodes(`${PET}‸\n${DATA}`), []);
  assert.deepEqual(await nodes(calls(COUNTED.replace("+", "‸+"))), ["module.m.var.n", "module.m"]);
  assert.deepEqual(await nodes(`variable "id" { default = 1 }\nimport {\n  to = a.b\n  id = "‸x"\n}`), []);

  const counted = (count) => `resource "terraform_data" "a" { count = ${count} }`;
  await analyze({ ...(await after(counted(2), "apply")), "main.tf": counted(1) });
  const [[, listed, count]] = await session.ask(["inspect.instances", ["terraform_data.a"]]);
  assert.deepEqual(
    [listed.map(({ label, action }) => `${label} ${action}`), count],
    [["[0] undefined", "[1] delete"], 2],
  );
});
