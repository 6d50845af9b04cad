// Builds the package into `wasm/lib`. The tools must be installed already.
import fs from "node:fs";
import { basename, join } from "node:path";
import { bundle, PKG, writeAll } from "./bundle.mjs";
import { LINKED, wholeEngine } from "./engine/files.mjs";
import { packProviders } from "./providers.mjs";
import { announce, ask, Failure, packaged, ROOT, run } from "./shell.mjs";
import { TARGET } from "./tools.mjs";

export { bundlePage } from "./site.mjs";

const TARGET_DIR = process.env.CARGO_TARGET_DIR ?? join(ROOT, "target");
// Its own target folder keeps the two kinds of build from evicting each other.
const QUICK = {
  CARGO_TARGET_DIR: join(TARGET_DIR, "quick"),
  CARGO_PROFILE_RELEASE_LTO: "off",
  CARGO_PROFILE_RELEASE_OPT_LEVEL: "1",
  CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "256",
  CARGO_PROFILE_RELEASE_INCREMENTAL: "true",
};
// LLVM's own limits would make the first download far larger. Code that builds a diagnostic is marked as cold.
const LLVM_LIMITS = [
  "inline-threshold=105",
  "inlinehint-threshold=160",
  "inlinecold-threshold=5",
  "inline-cold-callsite-threshold=5",
  "unroll-threshold=0",
  "unroll-runtime=false",
  "unroll-allow-peeling=false",
];
const OPTIMISED = {
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: LLVM_LIMITS.map((limit) => `-Cllvm-args=-${limit}`).join(" "),
};
const LIB = join(ROOT, "wasm", "lib");

/**
 * Has the program `require` Node's own modules. An `import` of one also loads all that it would otherwise load on first
 * use, such as the streams of `node:fs`.
 * @type {import("esbuild").Plugin}
 */
const requiredBuiltins = {
  name: "required-builtins",
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "builtin" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

/** Compiles the engine and bundles the package. `PLANPAD_QUICK=1` gives a quicker build of a slower engine. */
export async function buildPackage() {
  const quick = process.env.PLANPAD_QUICK === "1";
  announce(quick ? "Building the engine, lightly optimised" : "Building the engine");
  const flags = ["--release", "--target", "no-modules", "--mode", "no-install", "--no-pack", "--no-typescript"];
  fs.rmSync(LINKED, { force: true });
  run("wasm-pack", ["build", "wasm", ...flags, "--out-name", "engine", "--", "--locked"], quick ? QUICK : OPTIMISED);
  if (!quick) fs.copyFileSync(linkersOutput(), LINKED);

  await bundlePackage();
}

/** Cargo's own settings can move the target folder. */
function linkersOutput() {
  const { target_directory } = JSON.parse(ask("cargo", ["metadata", "--no-deps", "--format-version=1"]) ?? "{}");
  return join(target_directory ?? TARGET_DIR, TARGET, "release", "planpad_wasm.wasm");
}

/** Needs the output of wasm-pack. */
export async function bundlePackage() {
  // wasm-bindgen's glue stays bound to its first instance. Wrapping it in a function gives a new one after a crash.
  const generated = fs.readFileSync(join(PKG, "engine.js"), "utf8");
  // The site's engine also imports the function that loads its parts.
  const glue = generated.replace('"./engine_bg.js": import0,', "$& planpad: host,");
  if (glue === generated) throw new Failure("wasm-bindgen has changed how its glue lists the imports");
  const providers = packProviders();
  const exported = [
    `export function createGlue(host) {\n${glue}\nreturn wasm_bindgen;\n}\n`,
    `export const CATALOG = ${JSON.stringify(providers.catalog)};\n`,
    // A bundler finds a file, and serves or copies it, only if its address is written out like this.
    "export const TABLES = {\n",
    ...providers.files.map(([path]) => `"${basename(path, ".json")}": () => new URL("./${path}", import.meta.url),\n`),
    "};\n",
  ];
  fs.writeFileSync(join(PKG, "glue.js"), exported.join(""));

  fs.rmSync(LIB, { recursive: true, force: true });
  const library = await bundle({ entryPoints: ["wasm/js/index.ts", "wasm/js/session.ts"], splitting: true });
  // The program's own libraries go inside it, so that the package depends on nothing. Some of them call `require`.
  const banner = {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  };
  const program = await bundle({
    entryPoints: { cli: "wasm/js/cli/main.ts" },
    chunkNames: "cli-[name]-[hash]",
    splitting: true,
    platform: "node",
    banner,
    plugins: [requiredBuiltins],
  });
  writeAll(LIB, [...library.files, ...program.files, ["engine.wasm", wholeEngine()], ...providers.files]);
  fs.chmodSync(join(LIB, "cli.js"), 0o755);
  packaged("typescript/bin/tsc", ["--project", "wasm/js"]);
}
