import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { planpad, ROOT, Scratch } from "./program.js";

const TICKS = "```";
const fence = (info: string, ...lines: string[]) => [TICKS + info, ...lines, TICKS, ""].join("\n");
const PET = (length: number) => `resource "random_pet" "a" { length = ${length} }`;
const EXAMPLE = fence("hcl planpad", PET(2));
const states = (...lines: string[]) => EXAMPLE + fence("console planpad", ...lines);

/** The place of each failure, and the closing line. */
function check(t: TestContext, files: Record<string, string>) {
  const { status, stdout, stderr } = new Scratch(t, files).run("check **/*.md");
  return { status, places: stderr.match(/^\S+:\d+(?=: )/gm) ?? [], closing: stdout.trim() };
}

test("the examples in our own documents hold", () => {
  const { status, stdout, stderr } = planpad(ROOT, ["check", "README.md", "docs/**/*.md"]);
  assert.equal(status, 0, stderr);
  assert.match(stdout, /[1-9]\d* passed/);
});

test("true statements pass, in every way of writing an example", (t) => {
  const files = {
    "a.md": states("$ tofu apply", "+ length = 2", "Plan: 1 to add, ...", "> random_pet.a.length", "2"),
    "b.md": `${states("$ apply")}${fence("hcl planpad continue", PET(3))}<!-- planpad\n~ length = 2 -> 3 ...\n-->`,
    "deep/er/c.md": `!!! note\n\n${states("Plan: 1 to add...").replace(/^/gm, "    ")}`,
    "d.md": states("$ plan -nosuch", "Error: Failed to parse command-line flags").replace(/^/gm, "> "),
    "e.md": `<plan-pad>\n<pre hidden>locals { a = 1 &lt; 2 }</pre>\n\n${fence("hcl", 'output "o" { value = local.a }')}\n</plan-pad>\n${fence("text planpad", "+ o = true")}`,
    "f.md": fence("{.hcl .planpad}", "-- main.tf --", PET(1), "$ apply", "$ expect Apply complete!...").replaceAll(
      "\n",
      "\r\n",
    ),
    "ignored.md": `${fence("hcl", "not checked")}\`\`\`\`md\n${fence("hcl planpad", "only quoted")}\`\`\`\``,
    "node_modules/theirs.md": fence("hcl planpad", "not ours"),
  };
  assert.deepEqual(check(t, files), { status: 0, places: [], closing: "Success! 6 passed, 0 failed, in 7 files." });
});

test("a false statement fails at its line", (t) => {
  const cases: Record<string, [text: string, line: number]> = {
    plan: [states("$ tofu plan", "+ length = 2", "Plan: 2 to add..."), 7],
    order: [states("Plan: 1 to add...", "+ length = 2"), 6],
    part: [states("+ length ="), 5],
    value: [states("> 1 + 1", "3"), 6],
    spaces: [states('> "a b"', '"a  b"'), 6],
    more: [states("> [1, 2]", "[", "1,"), 7],
    gone: [states("$ tofu plan", "Error: Invalid count argument"), 6],
    unstated: [`Text.\n\n${fence("hcl planpad", PET(1), "", 'output "o" { value = var.nope }')}`, 6],
    another: [fence("hcl planpad", "nope {}") + fence("console planpad", "Error: Cycle"), 5],
    element: ['<plan-pad><pre>\nlocals {}\noutput "o" { value = var.nope }\n</pre></plan-pad>', 3],
    notation: [fence("hcl planpad", "-- main.tf --", "$ aply"), 3],
    unclosed: ["\n```hcl planpad\n", 2],
    empty: [states(), 4],
  };
  const entries = Object.entries(cases);
  const { status, places } = check(t, Object.fromEntries(entries.map(([name, [text]]) => [`${name}.md`, text])));
  assert.deepEqual(places, entries.map(([name, [, line]]) => `${name}.md:${line}`).sort());
  assert.equal(status, 1);
});

test("a check of nothing fails", (t) => {
  const folder = new Scratch(t, { "a.md": "Only prose." });
  assert.match(folder.run("check a.md").stderr, /No examples found/);
  assert.match(folder.run("check missing/*.md").stderr, /No Markdown file matches/);
});

test("an example fails if its plan is incomplete, whatever it states", (t) => {
  const missing = fence("hcl planpad", 'module "a" { source = "acme/a/aws" }');
  const unmocked = fence("hcl planpad", 'resource "acme_box" "a" {}');
  const files = {
    "missing.md": missing,
    "settled.md": unmocked + fence("console planpad", "$ apply", "$ plan"),
    "first-plan.md": unmocked,
  };
  assert.deepEqual(check(t, files).places, ["missing.md:1", "settled.md:6"]);
});
