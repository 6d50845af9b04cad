// The cache changes only speed, so a file that it holds costs a run as much work as one that is read.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "./engine.ts";

test("two files that fit alone are refused together, also when the cache has one of them", async () => {
  const half = (name: string) => `locals {\n  ${name} = true ? 0 : length([${"1,".repeat(440_000)}])\n}\n`;
  const summaries = async (files: Record<string, string>) => {
    const { diagnostics } = await run(files, "validate");
    return diagnostics.map(({ range, summary }) => `${range?.filename} ${summary}`);
  };
  const both = { "a.tf": half("a"), "b.tf": half("b") };
  assert.deepEqual(await summaries(both), ["b.tf Planpad limit reached"]);
  assert.deepEqual(await summaries({ "a.tf": half("a") }), []);
  assert.deepEqual(await summaries(both), ["b.tf Planpad limit reached"]);
});
