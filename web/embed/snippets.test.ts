import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { exampleOf } from "../../wasm/js/blocks.js";
import { partsOf } from "../../wasm/js/cli/markdown.js";
import type { Step } from "../../wasm/js/scenario/index.js";
import { embedSnippets } from "./snippets.js";

const PIECES = [
  "\n",
  "\n\n",
  "\r\n",
  "  ",
  "\t",
  "a = 1",
  "$ apply",
  "-- a --",
  "</pre>",
  "<!--",
  "&amp;",
  '"',
  "```",
  "\0",
  "é",
];
const text = fc.array(fc.constantFrom(...PIECES)).map((pieces) => pieces.join(""));
const path = fc.constantFrom("main.tf", 'a "b" <c>.txt', "m/n.tf", "terraform.tfstate");
const step: fc.Arbitrary<Step> = fc.oneof(
  fc.record({ kind: fc.constant("write" as const), path, content: fc.oneof(text, fc.uint8Array()) }),
  fc.record({ kind: fc.constant("remove" as const), path }),
  fc.record({ kind: fc.constant("run" as const), args: text.map((value) => ["apply", `-var=a=${value}`]) }),
);

test("the element holds the same steps, and no blank line that would end it in Markdown", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step), async (steps) => {
      const { element } = await embedSnippets({ steps }, "https://example.com/");
      assert.doesNotMatch(element, /\n[ \t]*\n/);
      const [part, ...others] = partsOf(element);
      assert.ok(part?.kind === "example" && !others.length);
      const read = exampleOf(part.blocks).scenario.steps.map(({ line: _, ...step }) => step);
      assert.deepEqual(
        read,
        steps.map((step) => ({ ...step })),
      );
    }),
    { numRuns: 500 },
  );
});

test("a block is notation only where HCL could not have the line", () => {
  const script = "locals {\n  a = <<EOT\n$ rm -r x\n-- note --\nEOT\n}\n";
  const { scenario, shown } = exampleOf([{ text: script }, { text: "b" }, { text: "c", hidden: true }]);
  assert.deepEqual(scenario.steps[0], { kind: "write", path: "main.tf", content: script });
  assert.deepEqual([scenario.steps.length, shown], [3, ["main.tf", "main-2.tf"]]);
});
