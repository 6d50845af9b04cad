// The packed package in a browser, through the bundlers that its users have. The package must have been built.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { hostTest } from "../browser/hosts.js";
import { ROOT, Scratch } from "../cli/program.js";

const PAGE = '<!doctype html><script type="module" src="./main.js"></script>';
const program = (options = "") => `import { load } from "planpad";
const engine = await load(${options});
const { text, diagnostics } = await engine.run({ files: { "main.tf": 'resource "aws_vpc" "a" {}' }, args: ["plan"] });
document.body.textContent = diagnostics[0]?.detail ?? text;
`;

const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name)));
const npm = (cwd: string, ...args: string[]) =>
  execFileSync("npm", [...args, "--ignore-scripts", "--loglevel=error"], {
    cwd,
    env,
    encoding: "utf8",
    shell: process.platform === "win32",
  });

const project = new Scratch({ after: test.after }, { "package.json": '{ "private": true, "type": "module" }' });
const packed = npm(ROOT, "pack", "--pack-destination", project.around).trim().split("\n").at(-1);
npm(project.path, "install", "--no-audit", join(project.around, packed), "vite@8.4.6", "webpack@5.114.5");
const resolve = createRequire(join(project.path, "package.json")).resolve;

async function plans(page, url: string) {
  await page.goto(url);
  await page.locator("body", { hasText: /\S/ }).waitFor();
  assert.match(await page.locator("body").innerText(), /default_route_table_id.*Plan: 1 to add/s);
}

hostTest("under Vite's dev server, and in its build", async ({ page, other, faults, t }) => {
  project.write({ "index.html": PAGE, "main.js": program() });
  const vite = await import(pathToFileURL(resolve("vite")).href);
  const options = { root: project.path, base: "./", logLevel: "error" };
  const server = await vite.createServer({ ...options, server: { host: "127.0.0.1", port: 0, hmr: false, ws: false } });
  t.after(() => server.close());
  await server.listen();
  const [url] = server.resolvedUrls.local;
  await plans(page, url);
  faults.splice(0, Infinity, ...faults.filter((fault) => !fault.startsWith(url) && !/WebSocket/.test(fault)));

  await vite.build({ ...options, build: { outDir: other.folder } });
  await plans(page, other.url);
});

hostTest("through webpack", async ({ page, other }) => {
  project.write({ "main.js": program() });
  const webpack = (await import(pathToFileURL(resolve("webpack")).href)).default;
  const output = { path: other.folder, filename: "main.js", publicPath: other.url };
  const stats = await new Promise((done, fail) =>
    webpack({ mode: "none", context: project.path, entry: "./main.js", output }, (error, made) =>
      error ? fail(error) : done(made),
    ),
  );
  assert.deepEqual([stats.compilation.errors, stats.compilation.warnings], [[], []]);
  other.pages["index.html"] = PAGE;
  await plans(page, other.url);
});

hostTest("through esbuild, which copies no assets, so they are named", async ({ page, other }) => {
  project.write({ "main.js": program('{ assets: new URL("engine/", location.href) }') });
  await build({
    absWorkingDir: project.path,
    entryPoints: ["main.js"],
    bundle: true,
    format: "esm",
    outdir: other.folder,
  });
  fs.cpSync(join(project.path, "node_modules/planpad/wasm/lib"), join(other.folder, "engine"), { recursive: true });
  other.pages["index.html"] = PAGE;
  await plans(page, other.url);
});
