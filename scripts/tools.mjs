// Installs what is missing into `.tools`, each tool by the quickest route that works on this machine.
//
// Invariant: every route verifies what it downloads. npm, cargo, rustup and micromamba check each package against
// their lock file or index, and release.mjs checks an archive against its publisher's checksum.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { basename, join, relative } from "node:path";
import { downloadVerified, GITHUB } from "./release.mjs";
import { announce, ask, Failure, npm, ROOT, run, TOOLS } from "./shell.mjs";

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} version The version to install.
 * @property {string} accepts A version on PATH will do if it is this one, or a patch release of it.
 * @property {string} crate
 * @property {string} [features] Those of the crate that are needed.
 * @property {boolean} onCondaForge
 * @property {(triple: string) => import("./release.mjs").Asset} release The makers' archive on GitHub.
 */

export const TARGET = "wasm32-unknown-unknown";
const EXE = process.platform === "win32" ? ".exe" : "";

/** Runs `npm ci` unless node_modules already matches the lock file. */
export function needPackages() {
  const stamp = join(ROOT, "node_modules", ".planpad-lock");
  const lock = createHash("sha256").update(read("package-lock.json")).digest("hex");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === lock) return;
  announce("Installing npm packages");
  npm(["ci", "--include=dev"]);
  fs.writeFileSync(stamp, lock);
}

/** Installs Rust's WebAssembly target, wasm-bindgen and wasm-pack, where they are missing. */
export async function needWasmTools() {
  needWasmTarget();
  // The command and the crate share a private format, so their versions must be equal.
  const version = /name = "wasm-bindgen"\r?\nversion = "(.+?)"/.exec(read("Cargo.lock"))?.[1];
  if (!version) throw new Failure("Cargo.lock does not name wasm-bindgen");
  await need({
    name: "wasm-bindgen",
    version,
    accepts: version,
    crate: "wasm-bindgen-cli",
    onCondaForge: false,
    release: (triple) => ({
      repository: "wasm-bindgen/wasm-bindgen",
      tag: version,
      name: `wasm-bindgen-${version}-${triple.replace("x86_64-unknown-linux-gnu", "x86_64-unknown-linux-musl")}.tar.gz`,
    }),
  });
  await need({
    name: "wasm-pack",
    version: "0.14.0",
    accepts: "0.14",
    crate: "wasm-pack",
    onCondaForge: true,
    release: (triple) => ({
      repository: "wasm-bindgen/wasm-pack",
      tag: "v0.14.0",
      name: `wasm-pack-v0.14.0-${triple.replace("linux-gnu", "linux-musl")}.tar.gz`,
    }),
  });
}

/** Installs Trunk, which builds and serves the site, unless a suitable version is on PATH. */
export function needTrunk() {
  return need({
    name: "trunk",
    version: "0.21.14",
    accepts: "0.21",
    crate: "trunk",
    onCondaForge: true,
    release: (triple) => ({
      repository: "trunk-rs/trunk",
      tag: "v0.21.14",
      name: `trunk-${triple}.${EXE ? "zip" : "tar.gz"}`,
      checksumFile: true,
    }),
  });
}

/** For the test of the recipe in docs/embedding.md. Gives the program's path or name. */
export async function needMdBook() {
  /** @type {Tool} */
  const tool = {
    name: "mdbook",
    version: "0.5.2",
    accepts: "0.5",
    crate: "mdbook",
    features: "search",
    onCondaForge: true,
    release: (triple) => ({
      repository: "rust-lang/mdBook",
      tag: "v0.5.2",
      name: `mdbook-v0.5.2-${triple.replace("linux-gnu", "linux-musl")}.${EXE ? "zip" : "tar.gz"}`,
    }),
  };
  await need(tool);
  return fs.existsSync(installed(tool)) ? installed(tool) : tool.name;
}

function needWasmTarget() {
  const libraries = ask("rustc", ["--print", "target-libdir", "--target", TARGET]);
  if (libraries === undefined) throw new Failure("Rust is missing. Install it with rustup: https://rustup.rs");
  if (!fs.existsSync(libraries)) {
    announce("Installing Rust's WebAssembly target");
    run("rustup", ["target", "add", TARGET]);
  }
}

/** Adds rustfmt and Clippy through rustup, if either is missing. */
export function needLinters() {
  needWasmTarget();
  if (ask("cargo", ["fmt", "--version"]) && ask("cargo", ["clippy", "--version"])) return;
  announce("Installing rustfmt and Clippy");
  run("rustup", ["component", "add", "rustfmt", "clippy"]);
}

/** @param {Tool} tool */
async function need(tool) {
  if (isUsable(tool)) return;
  /** @type {[string, (tool: Tool) => void | Promise<void>][]} */
  const routes = [
    ["from its makers' release", fromRelease],
    ["from source, which takes a few minutes", fromSource],
  ];
  if (tool.onCondaForge && ask("micromamba", ["--version"])) routes.unshift(["from conda-forge", fromCondaForge]);
  fs.mkdirSync(join(TOOLS, "bin"), { recursive: true });
  for (const [how, install] of routes) {
    announce(`Installing ${tool.name} ${tool.version} ${how}`);
    fs.rmSync(installed(tool), { force: true });
    try {
      await install(tool);
      if (isUsable(tool)) return;
      console.error("That copy does not run here.");
    } catch (error) {
      console.error(`That did not work: ${error instanceof Error ? error.message : error}`);
    }
  }
  throw new Failure(`could not install ${tool.name} ${tool.version}. Put it on PATH and try again.`);
}

/** @param {Tool} tool */
function isUsable({ name, accepts }) {
  const version = ask(name, ["--version"])?.split(" ")[1]?.replace(/^v/, "");
  return `${version}.`.startsWith(`${accepts}.`);
}

/** @param {Tool} tool */
function fromCondaForge(tool) {
  const prefix = join(TOOLS, "conda", tool.name);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  run("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, `${tool.name}=${tool.version}`]);
  // A link, because the program finds its libraries relative to where it really is.
  fs.symlinkSync(relative(join(TOOLS, "bin"), findProgram(prefix, tool)), installed(tool));
}

/** @param {Tool} tool */
async function fromRelease(tool) {
  const triple = /^host: (.+)$/m.exec(ask("rustc", ["-vV"]) ?? "")?.[1] ?? "";
  const asset = tool.release(triple);
  const bytes = await downloadVerified(asset, { ...GITHUB, mirror: process.env.PLANPAD_GITHUB_MIRROR });
  const folder = fs.mkdtempSync(join(TOOLS, "download-"));
  try {
    const archive = join(folder, asset.name);
    fs.writeFileSync(archive, bytes);
    run("tar", ["-xf", archive, "-C", folder]);
    fs.renameSync(findProgram(folder, tool), installed(tool));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/** @param {Tool} tool */
function fromSource({ name, crate, version, features = "" }) {
  // Unoptimised: these tools run for seconds, and compile for minutes.
  const quickly = ["--debug", "--no-default-features", `--features=${features}`, "--bin", name];
  const args = ["install", crate, "--version", version, "--root", TOOLS, "--force", ...quickly];
  const env = { CARGO_PROFILE_DEV_DEBUG: "0" };
  try {
    run("cargo", [...args, "--locked"], env);
  } catch {
    console.error("Trying again with the newest versions of its dependencies.");
    run("cargo", args, env);
  }
}

/**
 * @param {string} folder
 * @param {Tool} tool
 */
function findProgram(folder, { name }) {
  const found = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => join(folder, path))
    .find((path) => basename(path) === name + EXE && fs.statSync(path).isFile());
  if (!found) throw new Failure(`the download holds no ${name}`);
  return found;
}

/** @param {Tool} tool */
function installed({ name }) {
  return join(TOOLS, "bin", name + EXE);
}

/** @param {string} path */
function read(path) {
  return fs.readFileSync(join(ROOT, path), "utf8");
}
