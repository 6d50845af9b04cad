// A file that a workspace lacks is an error where an answer depends on it, and nowhere else.
import assert from "node:assert/strict";
import { test } from "node:test";
import { frozen } from "../frozen/samples.js";
import { analyze, run } from "./engine.js";

const LIST = ".planpad/left-out.json";
const SUMMARY = "A file that is needed was left out";
const SAMPLE = { [LIST]: JSON.stringify(frozen("left-out-1.json")), "data/small.txt": "small" };
const output = (value: string) => `output "o" { value = ${value} }\n`;
const archive = (folder: string, excludes = "[]") => `data "archive_file" "a" {
  type        = "zip"
  source_dir  = "${folder}"
  excludes    = ${excludes}
  output_path = "a.zip"
}`;

const NEEDING: [main: string, path: string][] = [
  [output('file("data/big.bin")'), "data/big.bin"],
  [output('try(filesha256("data/big.bin"), "")'), "data/big.bin"],
  [output('templatefile("data/big.bin", {})'), "data/big.bin"],
  [output('fileexists("vendor/a/b")'), "vendor"],
  [output('fileset(".", "**/*.txt")'), "vendor"],
  [output('fileset("vendor", "*")'), "vendor"],
  ['module "m" { source = "./vendor/m" }', "vendor/m"],
  ['data "local_file" "f" { filename = "data/big.bin" }', "data/big.bin"],
  [archive("data"), "data/big.bin"],
  [archive(".", '["data"]'), "vendor"],
];

for (const [main, path] of NEEDING) {
  test(`names ${path} for ${main.replace(/\s+/g, " ")}`, async () => {
    const files = { ...SAMPLE, "main.tf": main };
    const [applied, analysis] = [await run(files, "apply"), await analyze(files)];
    for (const { ok, diagnostics } of [applied, analysis]) {
      assert.deepEqual([ok, diagnostics[0].summary], [false, SUMMARY]);
      assert.match(diagnostics[0].detail, new RegExp(`\`${path}\`.* It (is too large|holds too many files)`));
    }
    assert.deepEqual([applied.wrote, applied.text, analysis.entries], [{}, "", []]);
  });
}

test("what needs only a name, or other files, is answered", async () => {
  const value = '[fileexists("data/big.bin"), fileset("data", "*"), fileset(".", "*.tf"), file("data/small.txt")]';
  const main = output(value) + archive(".", '["vendor/**", "data/*.bin"]');
  const { diagnostics, plan } = await run({ ...SAMPLE, "main.tf": main }, "plan");
  assert.deepEqual(diagnostics, []);
  assert.deepEqual(plan.output_changes.o.after, [true, ["big.bin", "small.txt"], ["main.tf"], "small"]);
});

test("files that are read without being named are needed, until the workspace has them", async () => {
  const contents = {
    "terraform.tfstate": "",
    "more.tf": "",
    "a.auto.tfvars": "",
    ".planpad/cloud.json": '{"version":1}',
    "own.mock.hcl": "",
    "schema.json": "{}",
  };
  for (const [path, content] of Object.entries(contents)) {
    const list = { version: 1, files: { [path]: "Why." }, schemas: path === "schema.json" ? [path] : [] };
    const files = { "main.tf": output("1"), [LIST]: JSON.stringify(list) };
    const [error] = (await run(files, "plan")).diagnostics;
    assert.deepEqual([error?.summary, error?.detail.includes(path)], [SUMMARY, true], path);
    assert.equal((await run({ ...files, [path]: content }, "plan")).ok, true, path);
  }
});

test("a list that cannot be read is refused", async () => {
  for (const list of ["{", '{"version":2,"files":{}}']) {
    const { diagnostics } = await run({ "main.tf": output("1"), [LIST]: list }, "plan");
    assert.match(diagnostics[0].detail, /left-out\.json/);
  }
});
