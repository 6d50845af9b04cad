// The commands behind `npm run`. Each installs what it needs first.
import fs from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { findFirefox, findWebKitDriver, needChromium } from "./browsers.mjs";
import { buildPackage, bundlePage } from "./build.mjs";
import { checkGenerated, generate } from "./generate.mjs";
import { announce, Failure, node, packaged, ROOT, run, supervise } from "./shell.mjs";
import { needLinters, needPackages, needTrunk, needWasmTools, TARGET } from "./tools.mjs";

/** The npm commands for which a checkout's `prepare` builds. */
const PACKING = ["pack", "publish", "link", "run", "run-script"];
const GENERATED = /^(\..*|node_modules|target|dist)$/;
/** These build the engine again, which takes minutes. */
const INSTALL_TESTS = join("tests", "install");
const BROWSER_TESTS = join("tests", "browser");

/** @type {Record<string, (args: string[]) => void | Promise<void>>} */
const COMMANDS = {
  async start(args) {
    await needBuildTools();
    await trunk(["serve", "--dist", "target/site", ...args]);
  },

  async build() {
    await needBuildTools();
    await trunk(["build", "--release"]);
  },

  async test() {
    await needBuildTools();
    announce("Generated files");
    checkGenerated();
    await needTrunk();
    announce("Rust tests, and the release build");
    await together(supervise("cargo", ["test", "--workspace", "--locked"]), trunk(["build", "--release"]));
    announce("Conformance tests");
    node(["--test", "tests/conformance/conformance.test.mjs"]);
    await testPage([], testInstall);
  },

  async "test-install"() {
    await needBuildTools();
    await buildPackage();
    await testInstall();
  },

  // npm runs this before it packs the package or installs it from Git, and also after it installs a checkout's own
  // dependencies, where nothing is wanted.
  async prepare() {
    const { npm_command = "", npm_config_local_prefix = ROOT } = process.env;
    const isOwnProject = fs.realpathSync(npm_config_local_prefix) === fs.realpathSync(ROOT);
    if (isOwnProject && !PACKING.includes(npm_command)) return;
    // In a clone of its own making, npm has installed them already.
    if (isOwnProject || !fs.existsSync(join(ROOT, "node_modules", "esbuild"))) needPackages();
    await needWasmTools();
    await buildPackage();
  },

  "test-page": (files) => testPage(files),

  generate(names) {
    needPackages();
    generate(names);
  },

  lint() {
    needPackages();
    needLinters();
    announce("rustfmt");
    run("cargo", ["fmt", "--all", "--check"]);
    announce("Clippy");
    run("cargo", ["clippy", "--workspace", "--all-targets", "--all-features", "--locked", "--", "-D", "warnings"]);
    // The allocator is compiled for wasm alone.
    run("cargo", ["clippy", "--package", "planpad-wasm", "--target", TARGET, "--locked", "--", "-D", "warnings"]);
    announce("Biome");
    packaged("@biomejs/biome/bin/biome", ["check", "--error-on-warnings"]);
    announce("TypeScript");
    packaged("typescript/bin/tsc", ["--project", "."]);
  },

  async bench(args) {
    await needBuildTools();
    await trunk(["build", "--release"]);
    node(["--import", "tsx", "tests/bench/main.mjs", ...args], { PLANPAD_CHROMIUM: await needChromium() });
  },

  async differential(args) {
    await needBuildTools();
    await buildPackage();
    node(["tests/differential/main.mjs", ...args]);
  },

  conform(args) {
    run("cargo", ["build", "--package", "planpad-native"]);
    node(["tests/conformance/conform", "check", "--native", ...(args.length ? args : ["tests/conformance/cases"])]);
  },

  // Trunk's two hooks.
  "hook-package": buildPackage,
  "hook-page"() {
    const { TRUNK_STAGING_DIR, TRUNK_PROFILE } = process.env;
    if (!TRUNK_STAGING_DIR) throw new Failure("only Trunk runs hook-page");
    return bundlePage(TRUNK_STAGING_DIR, TRUNK_PROFILE === "release");
  },
};

async function needBuildTools() {
  needPackages();
  await needWasmTools();
}

/** @param {string[]} args */
async function trunk(args) {
  await needTrunk();
  // Trunk refuses NO_COLOR=1, and only the flag keeps it from looking for updates.
  await supervise("trunk", [...args, "--offline=true"], { NO_COLOR: process.env.NO_COLOR ? "true" : undefined });
}

/**
 * Runs unit and browser tests against what was last built.
 * @param {string[]} files All of them, if empty.
 * @param {() => Promise<void>} [beside] Runs beside those that need no browser.
 */
async function testPage(files, beside) {
  needPackages();
  const PLANPAD_CHROMIUM = await needChromium();
  const PLANPAD_FIREFOX = findFirefox();
  const PLANPAD_WEBKIT_DRIVER = findWebKitDriver();
  announce("Page tests");
  const all = files.length ? files : testsIn(".").filter((path) => !path.startsWith(INSTALL_TESTS));
  const env = { PLANPAD_CHROMIUM, PLANPAD_FIREFOX, PLANPAD_WEBKIT_DRIVER };
  const usesBrowser = (/** @type {string} */ path) => path.includes(BROWSER_TESTS);
  const inNode = all.filter((path) => !usesBrowser(path));
  await together(runTests(inNode, env, availableParallelism()), beside?.());
  // A browser keeps a second core busy by itself.
  await runTests(all.filter(usesBrowser), env, Math.ceil(availableParallelism() / 2));
}

async function testInstall() {
  announce("Install tests");
  await runTests(testsIn(INSTALL_TESTS), { PLANPAD_CHROMIUM: await needChromium() }, 1);
}

/**
 * @param {string[]} files
 * @param {NodeJS.ProcessEnv} env
 * @param {number} atOnce How many files run side by side.
 */
async function runTests(files, env, atOnce) {
  if (!files.length) return;
  const flags = ["--import", "tsx", "--test", `--test-concurrency=${atOnce}`, "--test-reporter=spec"];
  await supervise(process.execPath, [...flags, ...files], env);
}

/**
 * Lets each task end, and then fails if one has. A release build keeps only one core busy, so tests use the other.
 * @param {(Promise<void> | undefined)[]} tasks
 */
async function together(...tasks) {
  await Promise.allSettled(tasks);
  await Promise.all(tasks);
}

/**
 * @param {string} folder From the repository's root.
 * @returns {string[]}
 */
function testsIn(folder) {
  return fs.readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return GENERATED.test(entry.name) ? [] : testsIn(path);
    return /\.test\.tsx?$/.test(path) ? [path] : [];
  });
}

const [name = "", ...args] = process.argv.slice(2);
try {
  const command = COMMANDS[name];
  if (!command) throw new Failure(`expected one of: ${Object.keys(COMMANDS).join(", ")}`);
  await command(args);
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  console.error(`\nerror: ${error.message}`);
  process.exitCode = 1;
}
