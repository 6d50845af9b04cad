// `check` on courses and exercises, and `render`.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { planpad, ROOT, Scratch } from "./program.js";

const FOLDER = join(ROOT, "tests/browser/course");
const COURSE = Object.fromEntries(
  fs.readdirSync(FOLDER).map((name) => [name, fs.readFileSync(join(FOLDER, name), "utf8")]),
);
const PET = 'resource "random_pet" "a" { prefix = "{{ <b>*x*</b> }}" }';

const placesOf = ({ stderr }) => stderr.match(/^\S+:\d+(?=: )/gm) ?? [];

test("a sound course passes", () => {
  for (const [folder, lessons] of [
    [FOLDER, 4],
    ["web/learn/course/template", 1],
  ]) {
    const { stdout, stderr } = planpad(ROOT, ["check", folder]);
    assert.match(stdout, new RegExp(`^Success! ${lessons} passed`), stderr);
  }
});

for (const [fault, file, from, to, place] of [
  [
    "a mistake in the notation",
    "2-lower.scenario",
    "}\n\noutput",
    '}\n\noutput "x" { value = 1 }\n$ nonsense\noutput',
    "2-lower.scenario:7",
  ],
  ["a wrong solution", "2-lower.md", "lower(", "upper(", "2-lower.md:7"],
  ["a refusal that passes", "2-lower.md", '"shop"', "lower(var.name)", "2-lower.md:22"],
  ["a line that is no claim", "2-lower.md", "output.name =", "output.name equals", "2-lower.md:14"],
  ["a start whose command fails", "1-keep.scenario", '"a" {}', '"a" { x = 1 }', "1-keep.scenario:3"],
  ["a lesson that is not listed", "course.md", "3. [A prefix](10-prefix.md)\n", "", "course.md:1"],
]) {
  test(`a course fails at its place for ${fault}`, (t) => {
    const ran = new Scratch(t, { ...COURSE, [file]: COURSE[file].replace(from, to) }).run("check .");
    assert.deepEqual([ran.status, placesOf(ran)], [1, [place]], ran.stderr);
  });
}

test("an exercise must be unsolved at its start, and solved by its solution", (t) => {
  const exercise = (start: number, solution: number) =>
    `<plan-pad><pre>output "o" { value = ${start} }</pre>\n<pre hidden data-goal>Two\n$ plan\n? output.o = 2</pre>\n<pre hidden data-solution>output "o" { value = ${solution} }</pre></plan-pad>\n`;
  const ran = new Scratch(t, { "a.md": exercise(1, 2), "b.md": exercise(2, 2), "c.md": exercise(1, 3) }).run(
    "check *.md",
  );
  assert.deepEqual(placesOf(ran), ["b.md:1", "c.md:1"]);
});

test("render changes only the answers, once, and check notices when they are out of date", (t) => {
  const escaped = PET.replaceAll("<", "&lt;");
  const files = {
    "docs/a.md": `\uFEFF# Ä\r\n\r\n<plan-pad>\r\n\r\n\`\`\`hcl\r\n${PET}\r\n\`\`\`\r\n\r\n</plan-pad>\r\n\r\n<plan-pad\r\n src="/m/"></plan-pad> End\r\n`,
    "docs/b.html": `<p>é <plan-pad><pre>${escaped}</pre></plan-pad><plan-pad><pre>nonsense</pre></plan-pad><!-- <plan-pad> -->`,
    "site/m/main.tf": PET,
    "site/m/terraform.tfstate": "{}",
  };
  const scratch = new Scratch(t, files);
  const read = (path: string) => fs.readFileSync(join(scratch.path, path), "utf8");
  const render = () => scratch.run("render -site-root=site docs/a.md docs/b.html");
  assert.deepEqual(render().stdout.trim().split("\n").sort(), ["docs/a.md", "docs/b.html", "site/m/planpad-files.txt"]);
  assert.equal(read("site/m/planpad-files.txt"), "main.tf\n");
  for (const [path, count] of [
    ["docs/a.md", 3],
    ["docs/b.html", 2],
  ]) {
    const parts = read(path).split(/<pre data-answer>[^<>{}*\n]+<\/pre>/);
    assert.deepEqual([parts.join(""), parts.length - 1], [files[path], count]);
  }
  assert.match(read("docs/b.html"), /1 to add.*Error: /);
  assert.equal(render().stdout, "");

  const check = () => placesOf(scratch.run("check -site-root=site docs"));
  assert.deepEqual(check(), []);
  fs.writeFileSync(join(scratch.path, "site/m/main.tf"), PET.replace('"a"', '"b"'));
  assert.deepEqual(check(), ["docs/a.md:12"]);
  render();
  fs.writeFileSync(join(scratch.path, "site/m/more.tf"), "");
  assert.deepEqual(check(), ["docs/a.md:12"]);
});

test("render writes nothing if one example cannot be read", (t) => {
  const good = '<plan-pad><pre>output "o" { value = 1 }</pre></plan-pad>';
  const scratch = new Scratch(t, { "a.md": good, "b.md": '\n<plan-pad src="gone/"></plan-pad>' });
  const ran = scratch.run("render a.md b.md");
  assert.deepEqual([ran.status, placesOf(ran)], [1, ["b.md:2"]]);
  assert.equal(fs.readFileSync(join(scratch.path, "a.md"), "utf8"), good);
});
