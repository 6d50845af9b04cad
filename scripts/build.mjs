// Builds the package into `wasm/lib`, and the page's scripts and styles. The tools must be installed already.
import fs from "node:fs";
import { join } from "node:path";
import { announce, packaged, ROOT, run } from "./shell.mjs";

// Its own target folder keeps the two kinds of build from evicting each other.
const QUICK = {
  CARGO_TARGET_DIR: join(ROOT, "target", "quick"),
  CARGO_PROFILE_RELEASE_LTO: "off",
  CARGO_PROFILE_RELEASE_OPT_LEVEL: "1",
  CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "256",
  CARGO_PROFILE_RELEASE_INCREMENTAL: "true",
};
const PKG = join(ROOT, "wasm", "pkg");
const TABLES = join(ROOT, "mock-providers", "tables");
const LIB = join(ROOT, "wasm", "lib");

export async function buildPackage() {
  const quick = process.env.PLANPAD_QUICK === "1";
  announce(quick ? "Building the engine, lightly optimised" : "Building the engine");
  const flags = ["--release", "--target", "no-modules", "--mode", "no-install", "--no-pack", "--no-typescript"];
  run("wasm-pack", ["build", "wasm", ...flags, "--out-name", "engine", "--", "--locked"], quick ? QUICK : {});

  await bundlePackage();
}

/** Needs the output of wasm-pack. */
export async function bundlePackage() {
  // wasm-bindgen's glue serves one instance for good. Inside a function, it can be had afresh after a trap.
  const glue = fs.readFileSync(join(PKG, "engine.js"), "utf8");
  fs.writeFileSync(join(PKG, "glue.js"), `export function createGlue() {\n${glue}\nreturn wasm_bindgen;\n}\n`);

  fs.rmSync(LIB, { recursive: true, force: true });
  await bundle({ entryPoints: ["wasm/js/index.ts", "wasm/js/session.ts"], outdir: LIB });
  packaged("typescript/bin/tsc", ["--project", "wasm/js"]);
}

/**
 * @param {string} outdir
 * @param {boolean} minify
 */
export function bundlePage(outdir, minify) {
  const entryPoints = {
    main: "web/main.tsx",
    style: "web/styles/index.css",
    "engine-worker": "web/engine/worker.ts",
    "layout-worker": "web/graph/worker.ts",
  };
  return bundle({ entryPoints, outdir, minify, sourcemap: !minify });
}

/**
 * Every chunk lands beside the wasm file, since the code finds it, the tables and the workers relative to itself.
 * @param {import("esbuild").BuildOptions & { outdir: string }} options
 */
async function bundle(options) {
  const { build } = await import("esbuild");
  await build({
    absWorkingDir: ROOT,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    external: ["node:*"],
    logLevel: "warning",
    ...options,
  });
  fs.copyFileSync(join(PKG, "engine_bg.wasm"), join(options.outdir, "engine.wasm"));
  fs.mkdirSync(join(options.outdir, "tables"), { recursive: true });
  for (const name of fs.readdirSync(TABLES).filter((own) => own.endsWith(".json"))) {
    fs.copyFileSync(join(TABLES, name), join(options.outdir, "tables", name));
  }
}
