// Traps in a huge file, in a JSON file, and beside a file that is not loaded.
import assert from "node:assert/strict";
import { test } from "node:test";
import { after, run } from "./engine.ts";
import { changes, fixed, traps } from "./fixes.ts";

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("\n");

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
