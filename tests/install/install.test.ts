// Installs the package in a project outside the checkout, as its users do. The package must have been built.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { type TestContext, test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT, Scratch } from "../cli/program.js";

const PROGRAM = `import { load, type Result } from "planpad";
const engine = await load();
const result: Result = await engine.run({ files: { "main.tf": 'resource "aws_vpc" "a" {}' }, args: ["plan"] });
console.log(result.text);
// @ts-expect-error A request needs its files.
export const wrong = () => engine.run({ args: [] });
`;

/** Without what an npm that runs these tests has set. A clone builds with this checkout's tools and compiled crates. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|INIT_CWD|NODE_TEST)/.test(name)),
  ),
  PATH: [join(ROOT, ".tools", "bin"), process.env.PATH].join(delimiter),
  CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"),
};

test("it installs from `npm pack`", (t) => {
  const { around } = new Scratch(t);
  // The install from Git shows that `prepare` builds.
  const packed = run(ROOT, "npm", "pack", "--ignore-scripts", "--pack-destination", around).trim().split("\n").at(-1);
  installAndUse(t, join(around, packed ?? ""));
});

test("it installs from a Git URL, while a checkout's own `npm ci` builds nothing", (t) => {
  // A copy of the files as they are now, committed or not: cargo may then take either's results for the other's.
  const { path } = new Scratch(t);
  const names = run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const name of names) if (name && fs.existsSync(join(ROOT, name))) fs.cpSync(join(ROOT, name), join(path, name));
  run(path, "git", "init", "--quiet");
  run(path, "git", "add", "--all");
  const identity = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((setting) => [
    "-c",
    setting,
  ]);
  run(path, "git", ...identity, "commit", "--quiet", "--no-verify", "--message=Copy");

  run(path, "npm", "ci", "--no-audit");
  assert.ok(!fs.existsSync(join(path, "wasm", "pkg")));
  installAndUse(t, `git+${pathToFileURL(path)}`);
});

function installAndUse(t: TestContext, source: string): void {
  const project = new Scratch(t, {
    "package.json": '{ "private": true, "type": "module" }',
    "program.ts": PROGRAM,
    "main.tf": 'resource "random_pet" "a" {}',
    "README.md": "```hcl planpad\nlocals {}\n```",
  });
  const inProject = (program: string, ...args: string[]) => run(project.path, program, ...args);
  inProject("npm", "install", "--no-audit", source);
  assert.deepEqual(
    fs.readdirSync(join(project.path, "node_modules")).filter((name) => name[0] !== "."),
    ["planpad"],
  );

  const compiler = join(ROOT, "node_modules", "typescript", "bin", "tsc");
  inProject(process.execPath, compiler, "--strict", "--module", "nodenext", "--target", "es2022", "program.ts");
  assert.match(inProject(process.execPath, "program.js"), /default_route_table_id.*Plan: 1 to add/s);
  assert.match(inProject("npm", "exec", "--no", "--", "planpad", "plan"), /Plan: 1 to add/);
  assert.match(inProject("npm", "exec", "--no", "--", "planpad", "check", "*.md"), /1 passed/);
}

function run(cwd: string, program: string, ...args: string[]): string {
  const shell = program === "npm" && process.platform === "win32";
  return execFileSync(program, args, { cwd, env, shell, encoding: "utf8", stdio: "pipe" });
}
