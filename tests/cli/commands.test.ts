// The exit codes and formats here are those of OpenTofu 1.11.5 for the same commands.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { decodeLink } from "../../wasm/js/scenario/index.js";
import { PROGRAM, planpad, realState, Scratch } from "./program.js";

const MAIN = `variable "a" { default = "x" }
resource "terraform_data" "x" { input = var.a }
output "o" { value = terraform_data.x.output }
`;
const BROKEN = 'output "b" {\n  value = ["é", var.nope]\n}\n';

const messages = (stdout: string) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("plan, apply and destroy keep a state, and -detailed-exitcode tells of changes", (t) => {
  const folder = new Scratch(t, { "main.tf": MAIN });
  assert.equal(folder.run("plan").status, 0);
  assert.equal(folder.run("plan -detailed-exitcode").status, 2);
  assert.ok(!folder.has("terraform.tfstate"));
  assert.match(folder.run("apply -auto-approve", { env: { TF_VAR_a: "y" } }).stdout, /1 added/);
  assert.equal(planpad(folder.around, ["-chdir=work", "output", "-raw", "o"]).stdout, "y");
  assert.equal(folder.run("plan -var a=y -detailed-exitcode").status, 0);
  assert.equal(folder.run("plan -detailed-exitcode", { env: { TF_CLI_ARGS_plan: "-var 'a=y'" } }).status, 0);
  assert.match(folder.run("console var.a", { env: { TF_CLI_ARGS: "-var=a=x\\\ny" } }).stdout, /x\ny/);
  assert.match(folder.run("destroy").stdout, /1 destroyed/);
  assert.equal(folder.run("state list").stdout, "");
});

test("an error goes to stderr with its source, and in colour only where that is wanted", (t) => {
  const folder = new Scratch(t, { "main.tf": BROKEN });
  const { status, stdout, stderr } = folder.run("plan -detailed-exitcode");
  assert.deepEqual([status, stdout], [1, ""]);
  const start = '\nError: Reference to undeclared input variable\n\n  on main.tf line 2, in output "b":\n';
  assert.ok(stderr.startsWith(`${start}   2:   value = ["é", var.nope]\n`), stderr);
  const env = { FORCE_COLOR: "1" };
  assert.ok(folder.run("validate", { env }).stderr.includes("\u001b[4mvar.nope\u001b[0m"));
  assert.equal(folder.run("plan -no-color", { env }).stderr, stderr);
  const [{ snippet }] = JSON.parse(folder.run("validate -json").stdout).diagnostics;
  assert.deepEqual([snippet.context, snippet.highlight_start_offset], ['output "b"', 17]);

  folder.write({ "main.tf": MAIN });
  assert.ok(folder.run("plan", { env }).stdout.includes("\u001b[32m+\u001b[0m resource"));
});

test("colours follow what a line is, and not what it says, also in a saved plan", (t) => {
  const lookalike = "é\\n+ a # forces replacement\\nPlan: none";
  const folder = new Scratch(t, { "main.tf": `resource "terraform_data" "é" { input = "${lookalike}" }` });
  const env = { FORCE_COLOR: "1" };
  const { stdout } = folder.run("plan", { env });
  assert.ok(stdout.includes("\u001b[1m# terraform_data.é\u001b[0m will be created"), stdout);
  assert.ok(stdout.includes("\n\u001b[1mPlan:\u001b[0m 1 to add"), stdout);
  assert.ok(stdout.includes("  + a # forces replacement\n"), stdout);
  assert.ok(!folder.run("plan -out=my.plan").stdout.includes("\u001b"));
  assert.equal(folder.run("show my.plan", { env }).stdout, stdout);
  assert.ok(folder.run("apply", { env }).stdout.includes("\u001b[32mApply complete!"));
});

test("a wrong command line gets OpenTofu's exit code", (t) => {
  const folder = new Scratch(t, { "main.tf": MAIN });
  const statuses = ["nosuch", "plan -nosuch", "-chdir=nowhere plan", "-chdir work", "-help", []].map(
    (args) => folder.run(args).status,
  );
  assert.deepEqual(statuses, [1, 1, 1, 1, 0, 127]);
  assert.match(folder.run("plan -help").stdout, /-target.*-detailed-exitcode/s);
});

test("-json gives a stream of messages", (t) => {
  const keyed = 'resource "terraform_data" "k" { for_each = toset(["a.$${b}"]) }';
  const failing = 'run "r" {\n  assert {\n    condition = var.a == "q"\n    error_message = "no"\n  }\n}';
  const folder = new Scratch(t, { "main.tf": MAIN, "m/main.tf": keyed, "a.tftest.hcl": failing });
  const applied = messages(folder.run("apply -json -auto-approve").stdout);
  assert.equal(
    applied.map(({ type }) => type).join(" "),
    "version planned_change change_summary outputs apply_start apply_complete change_summary outputs",
  );
  assert.deepEqual(applied.at(-1).outputs, { o: { sensitive: false, type: "string", value: "x" } });
  assert.equal(
    messages(folder.run("test -json").stdout).find((message) => message.test_summary).test_summary.failed,
    1,
  );

  folder.write({ "module.tf": 'module "m" { source = "./m" }' });
  const planned = messages(folder.run("plan -json -replace=terraform_data.x").stdout);
  const [nested, replaced] = planned
    .flatMap(({ change }) => change ?? [])
    .sort((a, b) => a.action.localeCompare(b.action));
  assert.deepEqual([replaced.action, replaced.reason], ["replace", "requested"]);
  assert.deepEqual([nested.resource.module, nested.resource.resource_key], ["module.m", "a.${b}"]);

  folder.write({ "main.tf": BROKEN });
  const failed = folder.run("plan -json");
  assert.deepEqual([failed.status, messages(failed.stdout)[1].diagnostic.range.start.line], [1, 2]);
});

test("a saved plan can be shown, and applied once", (t) => {
  const folder = new Scratch(t, { "main.tf": MAIN });
  folder.run("plan -out saved -var=a=kept");
  assert.equal(JSON.parse(folder.run("show -json saved").stdout).resource_changes[0].change.after.input, "kept");
  assert.match(folder.run("apply saved").stdout, /o = "kept"/);
  assert.match(folder.run("apply saved").stderr, /Saved plan is stale/);
  assert.equal(folder.run("plan -out=main.tf").status, 1);
  assert.equal(folder.read("main.tf"), MAIN);
});

test("-out can name the standard output, and show takes -plan", { skip: process.platform === "win32" }, (t) => {
  const folder = new Scratch(t, { "main.tf": MAIN });
  // A shell's pipe, unlike the socket that Node gives a child, can be opened again and read for ever.
  const script = '"$0" "$1" plan -out=/dev/stdout | head -n 1 > saved';
  execFileSync("sh", ["-c", script, process.execPath, PROGRAM], { cwd: folder.path, timeout: 120_000 });
  assert.match(folder.ok("show -plan=saved"), /1 to add/);
  assert.match(folder.run("show -plan=saved -state").stderr, /Conflicting object types/);
  assert.match(folder.ok("plan -out=/dev/null"), /1 to add/);
  folder.ok("plan -json -out=streamed");
  assert.equal(folder.ok("show streamed"), folder.ok("show saved"));
});

test("-state-out and -backup write new files, and never replace a real state", (t) => {
  const real = realState("real");
  const folder = new Scratch(t, { "main.tf": MAIN, "terraform.tfstate": real, "terraform.tfstate.backup": real });
  const before = folder.snapshot();
  for (const flag of ["-backup=terraform.tfstate.backup", "-state-out=terraform.tfstate.backup", "-backup=main.tf"]) {
    assert.equal(folder.run(`apply ${flag}`).status, 1, flag);
  }
  assert.deepEqual(folder.snapshot(), before);
  folder.ok("apply -backup=old");
  assert.deepEqual([folder.read("old"), folder.read("terraform.tfstate")], [real, real]);
  folder.ok("destroy -state-out=empty.tfstate");
  assert.deepEqual(JSON.parse(folder.read("empty.tfstate")).resources, []);
  assert.equal(JSON.parse(folder.ok("state pull")).resources.length, 1);
});

test("a saved plan is private, and holds no value that is ephemeral or another project's", (t) => {
  const variables = 'variable "token" { ephemeral = true }\nvariable "pass" { ephemeral = true }\n';
  const folder = new Scratch(t, { "main.tf": MAIN + variables, saved: "" });
  folder.ok("plan -out=saved -var=pass=SECRET1", { TF_VAR_a: "kept", TF_VAR_token: "SECRET2", TF_VAR_x: "SECRET3" });
  assert.doesNotMatch(folder.read("saved"), /SECRET/);
  if (process.platform !== "win32") assert.equal(fs.statSync(join(folder.path, "saved")).mode & 0o777, 0o600);
  assert.match(folder.run("apply saved").stderr, /No value for required variable/);
  assert.match(folder.run("apply -var=a=other saved").stderr, /Can't set variables/);
  assert.match(folder.ok("apply -var=pass=1 saved", { TF_VAR_token: "2", TF_VAR_a: "other" }), /o = "kept"/);
});

test("a saved plan shows its secrets only when that show asks for them", (t) => {
  const folder = new Scratch(t, { "main.tf": 'output "s" {\n  value = "hunter2"\n  sensitive = true\n}' });
  assert.match(folder.ok("plan -show-sensitive -out=shown"), /hunter2/);
  assert.doesNotMatch(folder.ok("plan -out=hidden"), /hunter2/);
  for (const name of ["shown", "hidden"]) {
    assert.doesNotMatch(folder.ok(`show ${name}`), /hunter2/);
    assert.match(folder.ok(`show -show-sensitive ${name}`), /hunter2/);
  }
  assert.doesNotMatch(folder.ok("apply shown"), /hunter2/);
});

test("an incomplete plan fails -detailed-exitcode, and says so in the stream", (t) => {
  const folder = new Scratch(t, { "main.tf": 'module "m" { source = "example/m/null" }' });
  assert.deepEqual([folder.run("plan").status, folder.run("plan -detailed-exitcode").status], [0, 1]);
  folder.write({ "more.tf": MAIN });
  const { status, stdout } = folder.run("plan -json -detailed-exitcode");
  const gaps = messages(stdout).filter(({ type }) => type === "diagnostic");
  assert.deepEqual([status, gaps.map((gap) => [gap["@level"], gap.diagnostic.severity])], [1, [["warn", "warning"]]]);
  assert.equal(gaps[0].diagnostic.range.filename, "main.tf");
});

test("JSON keeps integers beyond 2^53 exact", (t) => {
  const folder = new Scratch(t, { "main.tf": 'output "n" { value = 9007199254740993 }' });
  folder.ok("plan -out=saved");
  for (const args of ["show -json saved", "apply -json saved", "show -json", "output -json", "refresh -json"]) {
    assert.match(folder.ok(args), /: ?9007199254740993\b/, args);
  }
});

test("console reads stdin until the first error", (t) => {
  const folder = new Scratch(t, { "main.tf": MAIN });
  const { status, stdout } = folder.run("console -var a=y", { input: '-1\nvar.a\nmax(1,\n  2)\n"("\nnope\n3\n' });
  assert.deepEqual([status, stdout], [1, '-1\n"y"\n2\n"("\n']);
  const nested = folder.run("console", { input: 'upper("${lower("http://x")}")\n1 /* (\n*/\n' });
  assert.equal(nested.stdout, '"HTTP://X"\n1\n');
  assert.equal(folder.run(["console", "1 + 2"]).stdout, "3\n");
});

test("fmt checks, shows and writes, and tells those from an error", (t) => {
  const folder = new Scratch(t, { "a.tf": "a   = 1\n", "m/b.tf": "b   = 1\n" });
  assert.deepEqual(folder.run("fmt -check"), { status: 3, stdout: "a.tf\n", stderr: "" });
  assert.match(folder.run("fmt -check -diff m").stdout, /^m\/b.tf\n--- old\/m\/b.tf\n.*-b {3}= 1\n\+b = 1\n$/s);
  assert.equal(folder.run("fmt -", { input: "c   = 1\n" }).stdout, "c = 1\n");
  assert.equal(folder.run("fmt -recursive").status, 0);
  assert.equal(folder.read("m/b.tf"), "b = 1\n");
  folder.write({ "a.tf": "a =" });
  assert.equal(folder.run("fmt -check").status, 2);
});

test("share puts in the link what the plan needs, and nothing else", (t) => {
  const folder = new Scratch(t, {
    "main.tf": `${MAIN}output "t" { value = file("data/a.txt") }`,
    "data/a.txt": "needed",
    "data/b.txt": "not needed",
    "prod.tfvars": 'a = "prod"',
    ".env": "TOKEN=1",
  });
  const { stdout, stderr } = folder.run("share -site=https://example.com/pad/ -destroy", {
    env: { TF_VAR_a: "1", TF_VAR_other_project: "2" },
  });
  assert.match(stdout, /^https:\/\/example.com\/pad\/#s1\.\w+\n$/);
  const { steps } = decodeLink(stdout.trim());
  const names = steps.map((step) => ("path" in step ? step.path : "name" in step ? step.name : step.kind));
  assert.deepEqual(names, ["data/a.txt", "main.tf", "TF_VAR_a", "options"]);
  assert.doesNotMatch(stderr, /credentials/);

  folder.write({ "more.tf": 'locals { password = "correct horse" }' });
  assert.match(folder.run("share").stderr, /may hold credentials.*more\.tf:1/s);
});

test("control characters in a file never reach the terminal as they are", (t) => {
  const title = "\u001b]0;title\u0007";
  const folder = new Scratch(t, { "main.tf": `output "o" { value = "${title}" }` });
  const planned = folder.run("plan").stdout;
  folder.write({ [`${title}.tf`]: `output "p" { value = tonumber("${title}") } # ${title}` });
  for (const printed of [planned, folder.run("plan").stderr]) {
    assert.match(printed, /\]0;title/);
    assert.doesNotMatch(printed, /[^\P{Cc}\n]/u);
  }
});
