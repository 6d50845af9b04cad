// A cost must not wrap round in wasm's 32 bits, where it would look small and let the work start.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "./engine.js";

test("refuses module instances whose slots cost exactly 2^32", async () => {
  const locals = Array.from({ length: 2 ** 16 }, (_, index) => `a${index} = 1\n`).join("");
  const files = {
    "main.tf": `module "m" {\n  source = "./m"\n  count  = ${2 ** 14}\n}\n`,
    "m/main.tf": `locals {\n${locals}}\n`,
  };
  const { diagnostics } = await run(files, "plan");
  assert.deepEqual(
    diagnostics.map(({ summary, range }) => [summary, range?.filename, range?.start.line]),
    [["Planpad limit reached", "main.tf", 1]],
  );
});
