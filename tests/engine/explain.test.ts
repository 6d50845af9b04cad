// The `why` command's result, the stages of a plan, unseen differences and the block at the cursor.
import assert from "node:assert/strict";
import { test } from "node:test";
import { after, analyze, run, session } from "./engine.js";

const edited = async (before, now) => ({ ...(await after(before, "apply")), "main.tf": now });
const data = (input) => `resource "terraform_data" "a" { input = ${input} }`;

async function unseen(before, now) {
  const { entries } = await analyze(await edited(before, now));
  return entries.flatMap(({ lines }) => lines.flatMap(({ parts }) => (parts[0]?.[0] === "unseen" ? parts[0][1] : [])));
}

async function stages(files, address) {
  await analyze(files);
  const { passes } = await session.ask(["explain.stages", address]);
  const line = ({ label, cells, note }) => [label, ...cells.map((cell) => cell?.[1] ?? "-"), note].join(" | ");
  return passes.map(({ rows }) => rows.map(line));
}

test("why prints each link with its place, and writes nothing", async () => {
  const result = await run(`resource "random_pet" "a" {}\nlocals { b = random_pet.a.id }`, "why", "local.b");
  assert.equal(
    result.text,
    "1. `local.b` is not known until apply because it comes from `random_pet.a.id`. (main.tf:2)\n" +
      "2. `random_pet.a.id` is decided by the provider when it creates the object. (main.tf:1)\n",
  );
  assert.deepEqual([result.ok, result.wrote, result.plan], [true, {}, undefined]);
});

test("why answers beside the errors of a plan, and fails only for its own", async () => {
  const text = `resource "random_pet" "a" {}\nresource "random_pet" "b" { count = length(random_pet.a.id) }`;
  const answered = await run(text, "why", "random_pet.b");
  assert.deepEqual([answered.ok, answered.diagnostics[0].summary], [true, "Invalid count argument"]);
  assert.equal(answered.causes.at(-1).range.start.line, 1);
  for (const args of [["random_pet.c"], [""], ["a b"], ["random_pet.a", "random_pet.b"], ["random_pet.a", "-nope"]]) {
    const refused = await run(text, "why", ...args);
    assert.deepEqual([refused.ok, refused.causes], [false, []], String(args));
  }
  assert.equal((await run({ "main.tf": text, "terraform.tfstate": "{" }, "why", "random_pet.a")).ok, false);
});

test("a chain of thousands keeps its two ends", async () => {
  const locals = Array.from({ length: 3000 }, (_, i) => `l${i + 1} = [local.l${i}[0]]`);
  const { causes } = await run(`locals {\nl0 = [uuid()]\n${locals.join("\n")}\n}`, "why", "local.l3000");
  assert.equal(causes.length, 24);
  assert.match(causes[12].message, /2978 more steps/);
  assert.match(causes.at(-1).message, /calls `uuid`/);
});

test("a chain goes through JSON syntax", async () => {
  const json = { locals: { a: { b: "x-${random_pet.a.id}" } }, output: { o: { value: "${local.a}" } } };
  const files = { "main.tf": `resource "random_pet" "a" {}`, "more.tf.json": JSON.stringify(json) };
  const { causes } = await run(files, "why", "output.o");
  const texts = causes.map(({ range }) => files[range.filename].slice(range.start.utf16, range.end.utf16));
  assert.deepEqual(texts, ["local.a", "random_pet.a.id", 'resource "random_pet" "a"']);
});

test("the console does not disturb an explanation", async () => {
  await analyze(data("timestamp()"));
  await session.ask(["inspect.evaluate", ["", "timestamp()"]]);
  const [{ end }] = await session.ask(["explain.why", [0, ".input", false]]);
  assert.equal(end, "function");
});

for (const [before, now, words] of [
  ['["x"]', 'toset(["x"])', "`input` changes type, from `tuple([string])` to `set(string)`."],
  ["{ a = { b = 1 } }", "{ a = tomap({ b = 1 }) }", /`input.a` changes type, from .* to `map\(number\)`/],
  ["1", '"1"', "`input` changes only its type, from a number to a string."],
  ["null", '""', "`input` changes from null to an empty string."],
  ["[]", "null", "`input` changes from an empty tuple to null."],
  ['"x"', 'sensitive("x")', "`input` keeps its value, and only becomes sensitive."],
  ['"a\\nb"', '"a\\nb\\n"', /it gains a line break at its end/],
  ['"a\\r\\nb"', '"a\\nb"', /it loses a carriage return at line 1, column 2/],
  ['"a b"', '"a\\u00a0b"', /a space becomes a no-break space/],
]) {
  test(`the page puts ${before} -> ${now} into words`, async () => {
    const [first] = await unseen(data(before), data(now));
    if (typeof words === "string") assert.equal(first, words);
    else assert.match(first, words);
  });
}

test("a plain change needs no words, and a secret one gets none", async () => {
  assert.deepEqual(await unseen(data('"a"'), data('"b"')), []);
  assert.deepEqual(await unseen(data('sensitive("a")'), data('sensitive("a ")')), []);
});

test("an output that only becomes sensitive says so, on the page alone", async () => {
  const [before, now] = ['output "o" { value = 1 }', 'output "o" {\n value = 1\n sensitive = true\n}'];
  assert.deepEqual(await unseen(before, now), ["`o` keeps its value, and only becomes sensitive."]);
  assert.doesNotMatch(session.planText(), /keeps its value/);
});

test("a replacement has two passes, and the second forgets ignore_changes", async () => {
  const pet = (length, prefix) =>
    `resource "random_pet" "a" {\n length = ${length}\n prefix = "${prefix}"\n lifecycle { ignore_changes = [prefix] }\n}`;
  const [first, second] = await stages(await edited(pet(1, "a"), pet(2, "b")), "random_pet.a");
  assert.ok(first.includes("length | 1 | 2 | 2 | 2 | "), first.join("\n"));
  assert.match(first.join("\n"), /^prefix \| "a" \| "b" \| "a" \| "a" \| `ignore_changes`/m);
  assert.ok(second.includes('prefix | - | "b" | "b" | "b" | '), second.join("\n"));
  assert.ok(second.includes('separator | - | null | null | "-" | not set, so the provider fills it in'));
});

test("stages show how the elements of a set were paired", async () => {
  const mock = `resource "acme_wall" {
  attribute "id" { computed = true }
  block "rule" {
    nesting = set
    attribute "port" { required = true }
    attribute "uid" { computed = true }
  }
}`;
  const wall = (...ports) =>
    `resource "acme_wall" "a" {\n${ports.map((port) => `rule { port = ${port} }\n`).join("")}}`;
  const [rows] = await stages(
    await edited({ "acme.mock.hcl": mock, "main.tf": wall(1, 2) }, wall(1, 3)),
    "acme_wall.a",
  );
  assert.deepEqual(
    rows.filter((row) => /^(element|port)/.test(row)),
    [
      "element 1 | object | object | object | object | paired with the first prior element that differs only in computed attributes, which carry over",
      'port | "1" | "1" | "1" | "1" | ',
      "element 2 | - | object | object | object | paired with nothing: the nearest prior element differs in `port`",
      'port | - | "3" | "3" | "3" | ',
      "element 3 | object | - | - | - | paired with nothing in the configuration",
      'port | "2" | - | - | - | ',
    ],
  );
});

test("stages cover what does not change, and hide a secret in every column", async () => {
  const text = `resource "random_password" "a" {\n length = 9\n keepers = { k = sensitive("hush") }\n}`;
  const files = await after(text, "apply");
  const { result } = JSON.parse(files["terraform.tfstate"]).resources[0].instances[0].attributes;
  const shown = (await stages(files, "random_password.a")).flat().join("\n");
  assert.deepEqual(await session.ask(["explain.instances", null]), ["random_password.a"]);
  assert.match(shown, /^result \| \(sensitive value\) \| null \| \(sensitive value\)/m);
  assert.ok(!shown.includes(result) && !shown.includes("hush"));
});

test("the cursor is in a block from its header to the line of its closing brace", async () => {
  const text = `# é😀\nresource "random_pet" "a" {\n  keepers = { a = "}" }\n}\n\nmodule "m" { source = "./m" }\nlocals { x = 1 }`;
  await analyze({ "main.tf": text, "m/main.tf": `resource "random_pet" "b" {}` });
  const at = (piece, path = "main.tf") => session.ask(["explain.block", [path, text.indexOf(piece) + piece.length]]);
  assert.deepEqual(
    [await at("😀"), await at("😀\n"), await at('"}" }\n}'), await at("\n}\n"), await at("{ source"), await at("x =")],
    [null, ["random_pet.a"], ["random_pet.a"], null, ["module.m"], []],
  );
  assert.deepEqual(await at("#", "m/main.tf"), ["module.m.random_pet.b"]);
});
