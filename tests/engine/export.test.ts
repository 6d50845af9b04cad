import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { marked } from "marked";
import { markdownReport } from "../../wasm/js/scenario/export/markdown.js";
import { checkReplay } from "../../wasm/js/scenario/export/script.js";
import { exportZip } from "../../wasm/js/scenario/export/zip.js";
import { asWritten, digestOf, parseScenario, play, scenarioOfFiles } from "../../wasm/js/scenario/index.js";
import { session } from "./engine.js";

const ORACLE = process.env.PLANPAD_ORACLE ?? join(homedir(), ".cache/planpad-oracle");
const REAL_TOFU = join(ORACLE, "tofu/bin/tofu");

/** Notes each call, with its variables and its input, as a line of JSON. */
const FAKE_TOFU = `#!${process.execPath}
const fs = require("node:fs");
const args = process.argv.slice(2);
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(TF_|EVIL)/.test(name)));
const input = args[0] === "console" ? fs.readFileSync(0, "utf8") : undefined;
if (!args.includes("init")) fs.appendFileSync(process.env.CALLS, JSON.stringify({ args, env, input }) + "\\n");
`;

const reportOf = (scenario) => ({ scenario, link: undefined, version: "1.2.3", results: [], plan: undefined });

/** Unpacks the export two folders deep, so that anything that left its folder would still be seen. */
async function unpacked(t, scenario, engine = session) {
  const root = fs.mkdtempSync(join(tmpdir(), "planpad-export-"));
  t.after(() => fs.rmSync(root, { recursive: true }));
  const folder = join(root, "outer", "it's here");
  const entries = unzipSync(
    exportZip(reportOf(scenario), asWritten(scenario).files, await checkReplay(engine, scenario)),
  );
  for (const [path, bytes] of Object.entries(entries)) {
    assert.ok(!path.startsWith("/") && !path.includes("\\") && !path.split("/").includes(".."), path);
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), bytes);
  }
  const work = () => join(folder, fs.readdirSync(folder).find((name) => name.startsWith("work.")) ?? "none");
  return { root, folder, work, script: join(folder, "replay.sh"), readme: strFromU8(entries["README.md"]) };
}

function withFakeTofu({ root, script }, flags, input = "") {
  const [tofu, log] = [join(root, "tofu"), join(root, "calls")];
  fs.writeFileSync(tofu, FAKE_TOFU, { mode: 0o755 });
  fs.writeFileSync(log, "");
  const env = { PATH: `${root}:${process.env.PATH}`, HOME: root, CALLS: log };
  const done = spawnSync("sh", [script, ...flags], { cwd: root, env, input, encoding: "utf8" });
  const calls = fs.readFileSync(log, "utf8").split("\n").filter(Boolean);
  return { ...done, calls: calls.map((line) => JSON.parse(line)) };
}

test("the script follows -chdir, asks first, and gives each root a local backend", async (t) => {
  const scenario = parseScenario(`-- a/main.tf --
-- b/main.tf --
$ tofu -chdir=a apply
$ tofu -chdir=../outside apply
$ tofu -chdir=/ apply
$ options -var=x=1 -chdir=./b/
`);
  const folder = await unpacked(t, scenario);
  assert.deepEqual(withFakeTofu(folder, []).calls, []);
  const { calls, stdout } = withFakeTofu(folder, ["--yes"]);
  assert.deepEqual(
    calls.map(({ args }) => args.join(" ")),
    ["-chdir=a apply -input=false -auto-approve", "-chdir=b plan -input=false -var=x=1"],
  );
  assert.equal(stdout.split("Not replayed").length, 3);
  for (const root of ["a", "b"]) assert.ok(fs.existsSync(join(folder.work(), root, "zz_planpad_override.tf")));
  assert.match(markdownReport(reportOf(scenario)), /tofu -chdir=\.\/b\/ plan -var=x=1/);
});

const withOracle = { skip: !fs.existsSync(REAL_TOFU) && "tests/conformance/install-oracle has not been run" };

test("the script replays a story on real OpenTofu, to the plan that Planpad gives", withOracle, async (t) => {
  const main = (length) => `-- main.tf --
variable "tag-name" {}
resource "random_pet" "a" { length = ${length} }
module "m" {
  source = "./m"
  input  = var.tag-name
}
`;
  const scenario = parseScenario(`${main(2)}-- m/main.tf --
variable "input" {}
resource "terraform_data" "b" { input = var.input }
-- "it's gone.tf" --
resource "terraform_data" "gone" { for_each = toset(["a b"]) }
$ input "tag-name=it's $HOME"
$ apply
$ taint module.m.terraform_data.b
$ rm "it's gone.tf"
${main(3)}$ console upper(var.tag-name)
$ plan`);
  const env = {
    PATH: process.env.PATH,
    TOFU: REAL_TOFU,
    TF_CLI_CONFIG_FILE: join(ORACLE, "tofurc"),
    TF_CLI_ARGS: "-no-color",
  };
  const real = spawnSync("unshare", ["-n", "sh", (await unpacked(t, scenario)).script], { env, encoding: "utf8" });
  assert.equal(real.status, 0, real.stdout + real.stderr);
  assert.match(real.stdout, /"IT'S \$HOME"/);
  const outline = (text) => text.match(/^ {2}# \S+.* (will|must) be .*|^Plan: .*/gm);
  const ours = outline((await play(session, scenario)).turns.at(-1).result.text);
  assert.equal(ours.at(-1), "Plan: 2 to add, 0 to change, 3 to destroy.");
  assert.deepEqual(outline(real.stdout.split("== tofu plan")[1]), ours);
});

test("the script runs each step with the tool of its dialect", withOracle, async (t) => {
  const scenario = parseScenario(`-- main.tf --
resource "terraform_data" "old" {}
$ apply
$ dialect terraform
-- main.tf --
removed { from = terraform_data.old }
`);
  const env = { PATH: process.env.PATH, TOFU: REAL_TOFU, TERRAFORM: join(ORACLE, "terraform/bin/terraform") };
  const real = spawnSync("unshare", ["-n", "sh", (await unpacked(t, scenario)).script], {
    env: { ...env, TF_CLI_ARGS: "-no-color", CHECKPOINT_DISABLE: "1" },
    encoding: "utf8",
  });
  assert.equal(real.status, 0, real.stdout + real.stderr);
  assert.match(real.stdout, /== tofu apply.*OpenTofu will.*== terraform plan.*Terraform will.*1 to destroy\./s);
});

test("names, text and arguments stay data in the script", async (t) => {
  const names = [
    "$(touch pwned)",
    "`touch pwned`",
    "a'; touch pwned; '",
    '"',
    "-rf",
    "*",
    "a b/-c/é",
    "~",
    "replay.sh",
  ];
  const files = Object.fromEntries(names.map((name) => [name, `EOF\n'\ntouch pwned\n${name}`]));
  const nasty = "'\"; touch pwned\n$(touch pwned) \\";
  const { steps } = scenarioOfFiles({ ...files, bytes: Uint8Array.of(0, 255), "x*": "" });
  steps.push(
    { kind: "input", name: "a", value: nasty },
    { kind: "mark", label: nasty },
    { kind: "run", args: ["console", nasty] },
    { kind: "remove", path: "x*" },
    { kind: "run", args: [nasty] },
    { kind: "options", flags: [`-var=a=${nasty}`] },
  );
  const zip = await unpacked(t, { steps, description: nasty });
  const { status, stderr, calls } = withFakeTofu(zip, ["--yes"]);
  assert.deepEqual([status, stderr], [0, ""]);
  const env = { TF_VAR_a: nasty };
  assert.deepEqual(calls, [
    { args: ["console"], env, input: `${nasty}\n` },
    { args: ["plan", "-input=false", `-var=a=${nasty}`], env },
  ]);
  for (const name of names) assert.equal(fs.readFileSync(join(zip.work(), name), "utf8"), files[name]);
  assert.deepEqual([...fs.readFileSync(join(zip.work(), "bytes"))], [0, 255]);
  assert.ok(!fs.existsSync(join(zip.work(), "x*")));
  assert.ok(!fs.readdirSync(zip.root, { recursive: true }).some((path) => /(^|\/)pwned$/.test(path)));
});

test("no path leaves the folder, and all that is left out is named", async (t) => {
  const paths = ["../up", "a/../../../up", "..\\up", "C:/up", ".git/config", "a\nb", "x".repeat(256), "main.tf/below"];
  const { steps } = scenarioOfFiles({ "main.tf": "", ...Object.fromEntries(paths.map((path) => [path, "x"])) });
  const later = parseScenario(`$ rm ../replay.sh\n$ env EVIL=1\n$ env TF_CLI_ARGS=-state=../up\n$ env TF_WORKSPACE=../up
$ apply -backup=../up\n$ apply -state ~/up\n$ fmt ..\n$ tofu -chdir=.. plan\n$ workspace new ../up\n$ why a.b
$ taint -state-out -var=a/../../up a.b
$ apply -var a=/not/../a/path\n$ clock 2030-01-01T00:00:00Z\n-- .planpad/cloud.json --\n{}\n-- terraform.tfstate --\n{}`);
  const zip = await unpacked(t, { steps: [...steps, ...later.steps] });
  const { stdout, calls } = withFakeTofu(zip, ["--yes"]);
  assert.deepEqual(calls, [
    { args: ["apply", "-input=false", "-auto-approve", "-var", "a=/not/../a/path"], env: {} },
    { args: ["plan", "-input=false"], env: {} },
  ]);
  assert.deepEqual(fs.readdirSync(zip.work()), ["main.tf"]);
  assert.deepEqual(fs.readdirSync(join(zip.root, "outer")), ["it's here"]);
  assert.ok(fs.existsSync(zip.script));
  for (const what of [
    '"../up"',
    ".git/config",
    "EVIL",
    "-backup",
    "fmt ..",
    "why a.b",
    "clock",
    "pretend cloud",
    "made-up ids",
  ]) {
    for (const text of [stdout, zip.readme.split("## Not replayed")[1]]) assert.ok(text.includes(what), what);
  }
});

test("the script asks before it touches anything real, and keeps the state local", async (t) => {
  const risky = [
    'resource "aws_vpc" "a" {}',
    'resource /**/ "aws_vpc" "a" {}',
    'resource "terraform_data" "a" {\nprovisioner "local-exec" {}\n}',
    'module "m" { source = "example/m/aws" }',
    'terraform {\nbackend "s3" {}\n}',
  ];
  for (const text of risky) {
    const zip = await unpacked(t, parseScenario(`-- main.tf --\n${text}\n$ apply`));
    const refused = withFakeTofu(zip, []);
    assert.deepEqual([refused.status, refused.calls], [1, []], text);
    assert.equal(withFakeTofu(zip, [], "yes\n").calls.length, 2);
    assert.equal(fs.existsSync(join(zip.work(), "zz_planpad_override.tf")), text.includes("backend"));
  }
  const inert = await unpacked(t, parseScenario('-- main.tf --\nresource "random_pet" "a" {}\n$ apply'));
  assert.equal(withFakeTofu(inert, []).calls.length, 2);
});

test("the script says why it asks, and the reason stays text", async (t) => {
  const zip = await unpacked(t, scenarioOfFiles({ "$(touch pwned)'.tf": '\ndata "http" "a" {}' }));
  assert.ok(withFakeTofu(zip, []).stdout.includes("asks because `$(touch pwned)'.tf:2` uses `http`."));
  assert.ok(!fs.existsSync(join(zip.root, "pwned")));
});

test("with no engine the script asks, and keeps the state local", async (t) => {
  const failing = { ask: () => Promise.reject(new Error("no engine")) };
  const zip = await unpacked(t, parseScenario('-- main.tf --\nresource "random_pet" "a" {}\n$ apply'), failing);
  const refused = withFakeTofu(zip, []);
  assert.deepEqual([refused.status, refused.calls], [1, []]);
  withFakeTofu(zip, ["--yes"]);
  assert.ok(fs.existsSync(join(zip.work(), "zz_planpad_override.tf")));
});

test("an earlier version of a file, bytes and commands count too", async () => {
  const asks = async (scenario) => typeof (await checkReplay(session, scenario))?.asksBecause === "string";
  assert.ok(await asks(parseScenario('-- main.tf --\nresource "aws_vpc" "a" {}\n$ apply\n-- main.tf --\n')));
  assert.ok(await asks(parseScenario("-- main.tf --\n-- old.txt --\n{}\n$ options -state=old.txt")));
  assert.ok(await asks(scenarioOfFiles({ "plan.txt": Uint8Array.of(0xe2, 0x50, 0x4b, 5, 6) })));
  assert.ok(!(await asks(parseScenario("-- main.tf --\n$ console -1"))));
});

test("no override file of the scenario comes after the one that keeps the state local", async (t) => {
  const backend = 'terraform {\nbackend "s3" {}\n}';
  const zip = await unpacked(t, scenarioOfFiles({ "zz_planpad_override.tf": backend, "zzz_override.tf": backend }));
  withFakeTofu(zip, ["--yes"]);
  const last = fs.readdirSync(zip.work()).sort().at(-1);
  assert.match(fs.readFileSync(join(zip.work(), last), "utf8"), /backend "local"/);
});

test("the Markdown has the link, files, steps, result and version, and all text stays code", async () => {
  const hostile = "```\n\n# heading <img src=x>\r````\n";
  const main = 'resource "random_pet" "a" {}\n';
  const applied = await session.run({ files: { "main.tf": main }, args: ["apply"] });
  const { steps } = scenarioOfFiles({ "main.tf": main, "`<b>`.md": hostile });
  steps.push(
    { kind: "run", args: ["apply"], digest: digestOf(applied) },
    { kind: "write", path: "a\n# b", content: hostile },
  );
  const plan = { ok: true, text: `No changes.\n${hostile}`, diagnostics: [] };
  const markdown = markdownReport({
    ...reportOf({ steps }),
    link: "https://example.org/#s1.a",
    results: [applied],
    plan,
  });
  const html = marked.parse(markdown);
  const tags = new Set(html.match(/(?<=<)\w+/g));
  assert.deepEqual([...tags].sort(), ["a", "code", "h3", "li", "ol", "p", "pre"]);
  const parts = ['href="https://example.org/#s1.a"', "random_pet", "Apply complete! Resources: 1 added", "No changes."];
  for (const part of [...parts, "Planpad 1.2.3, not of OpenTofu"]) assert.ok(html.includes(part), part);
  assert.deepEqual([html.match(/<li>/g).length, html.match(/<pre>/g).length], [3, 4]);
});

test("in DOT, a name stays one quoted string, and no key or value is there at all", async () => {
  const main = `resource "aws_vpc" "é" { for_each = { "\\"]; <b>" = 1 } }\nmodule "m" { source = "./\\"]; <b>" }\n`;
  const files = { "main.tf": main, '"]; <b>/main.tf': 'output "o" { value = "\\"]; <b>" }' };
  const { text } = await session.run({ files, args: ["graph"] });
  for (const name of ["aws_vpc.é", 'provider[\\"registry.opentofu.org/hashicorp/aws\\"]'])
    assert.ok(text.includes(name));
  const statements = text.replace(/"(?:[^"\\\n]|\\.)*"/g, "S").match(/(?<=^\t\t).*/gm);
  assert.deepEqual(new Set(statements), new Set(["S [label = S, shape = S]", "S -> S"]));
  assert.doesNotMatch(text, /<b>/);
  const named = await session.run({ files: { "main.tf": 'resource "aws_vpc" "\\"]; <b>" {}' }, args: ["graph"] });
  assert.deepEqual([named.ok, named.text], [false, ""]);
});
