// Moves and traps in configurations where comparing everything with everything would use up a run's work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { after, run } from "./engine.ts";
import { changes, fixed, traps } from "./fixes.ts";

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("\n");

test("8,000 module instances each move a resource that gains count", async () => {
  const files = (count: string) => ({
    "main.tf": 'module "m" {\n  source = "./m"\n  count  = 8000\n}\n',
    "m/main.tf": `resource "terraform_data" "a" {\n${count}}\n`,
  });
  const applied = await after(files(""), "apply");
  assert.deepEqual(await changes({ ...applied, ...files("  count = 1\n") }), []);
});

test("8,000 moved blocks each move one instance", async () => {
  const applied = await after('resource "terraform_data" "a" {\n  count = 8000\n}\n', "apply");
  const moved = (at: number) => `moved {\n  from = terraform_data.a[${at}]\n  to   = terraform_data.b[${7999 - at}]\n}`;
  const text = `resource "terraform_data" "b" {\n  count = 8000\n}\n${lines(8000, moved)}\n`;
  assert.deepEqual(await changes({ ...applied, "main.tf": text }), []);
});

test("advice on moved blocks that lead nowhere stops at what is shown", async () => {
  const moved = (at: number) => `moved {\n  from = terraform_data.a${at}\n  to   = terraform_data.b${at}\n}`;
  const { advice } = await run(lines(500, moved), "plan");
  assert.deepEqual(
    advice.map(({ range }) => range?.start.line),
    Array.from({ length: 50 }, (_, at) => 4 * at + 3),
  );
});

test("each moved block in a JSON list gets its advice at its own address", async () => {
  const moved = ["a", "b"].map((name) => ({ from: `terraform_data.old_${name}`, to: `terraform_data.${name}` }));
  const text = JSON.stringify({ moved });
  const found = await traps({ "main.tf.json": text });
  assert.deepEqual(
    found.map(({ range }) => text.slice(range?.start.byte, range?.end.byte)),
    ['"terraform_data.a"', '"terraform_data.b"'],
  );
});

test("the fix for a shift leaves alone a file that a .tofu file replaces", async () => {
  const text = (names: string[]) => `resource "terraform_data" "a" {
  count = length(local.names)
  input = local.names[count.index]
}

locals {
  names = ${JSON.stringify(names)}
  first = terraform_data.a[0].id
}
`;
  const applied = await after({ "main.tofu": text(["b", "c"]), "main.tf": text(["x"]) }, "apply");
  const files = { ...applied, "main.tofu": text(["a", "b", "c"]) };
  const result = fixed(files, (await traps(files))[0]);
  assert.deepEqual(await changes(result), ['create terraform_data.a["a"]']);
  assert.equal(result["main.tf"], text(["x"]));
});
