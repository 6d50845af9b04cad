// Builds the package into `wasm/lib`. The tools must be installed already.
import fs from "node:fs";
import { basename, join } from "node:path";
import { bundle, PKG, readEngine, writeAll } from "./bundle.mjs";
import { packProviders } from "./providers.mjs";
import { announce, packaged, ROOT, run } from "./shell.mjs";

export { bundlePage } from "./site.mjs";

// Its own target folder keeps the two kinds of build from evicting each other.
const QUICK = {
  CARGO_TARGET_DIR: join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "quick"),
  CARGO_PROFILE_RELEASE_LTO: "off",
  CARGO_PROFILE_RELEASE_OPT_LEVEL: "1",
  CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "256",
  CARGO_PROFILE_RELEASE_INCREMENTAL: "true",
};
const LIB = join(ROOT, "wasm", "lib");

/** Compiles the engine and bundles the package. `PLANPAD_QUICK=1` gives a quicker build of a slower engine. */
export async function buildPackage() {
  const quick = process.env.PLANPAD_QUICK === "1";
  announce(quick ? "Building the engine, lightly optimised" : "Building the engine");
  const flags = ["--release", "--target", "no-modules", "--mode", "no-install", "--no-pack", "--no-typescript"];
  run("wasm-pack", ["build", "wasm", ...flags, "--out-name", "engine", "--", "--locked"], quick ? QUICK : {});

  await bundlePackage();
}

/** Needs the output of wasm-pack. */
export async function bundlePackage() {
  // wasm-bindgen's glue stays bound to its first instance. Wrapping it in a function gives a new one after a crash.
  const glue = fs.readFileSync(join(PKG, "engine.js"), "utf8");
  const providers = packProviders();
  const exported = [
    `export function createGlue() {\n${glue}\nreturn wasm_bindgen;\n}\n`,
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
  const banner = { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' };
  const program = await bundle({ entryPoints: { cli: "wasm/js/cli/main.ts" }, platform: "node", banner });
  writeAll(LIB, [...library.files, ...program.files, ["engine.wasm", readEngine()], ...providers.files]);
  fs.chmodSync(join(LIB, "cli.js"), 0o755);
  packaged("typescript/bin/tsc", ["--project", "wasm/js"]);
}
