// Times a program in a folder of files: Planpad's command line, or the real OpenTofu.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { EMULATOR, ENV, oracle, TOFU } from "../conformance/lib/oracle.mjs";
import { median } from "./clock.mjs";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
export const CLI = beside("../../wasm/lib/cli.js");

/** Calls `use` with a scratch folder that holds `files`. */
export function inFolder(files, use) {
  const folder = fs.mkdtempSync(join(tmpdir(), "planpad-bench-"));
  try {
    for (const [path, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
      fs.writeFileSync(join(folder, path), content);
    }
    return use(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Milliseconds from start to exit. Throws if it exits with any status but `status`. */
export function timeProgram([program, ...args], { status = 0, ...options } = {}) {
  const start = performance.now();
  const done = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 30, ...options });
  if (done.status !== status) throw new Error(`${args.join(" ")} failed: ${done.error ?? done.stderr + done.stdout}`);
  return performance.now() - start;
}

/** The median of `runs` runs, each in a fresh folder. */
export function timeCli({ files, args, runs, ...options }) {
  const once = () => inFolder(files, (cwd) => timeProgram([process.execPath, CLI, ...args], { cwd, ...options }));
  return median(Array.from({ length: runs }, once));
}

/** The median of `runs` runs in one initialised folder, with no network. With `asksAws`, moto stands in for AWS. */
export function timeTofu({ files, args, runs, input, asksAws }) {
  if (!oracle.isInstalled()) {
    console.log("Installing OpenTofu to compare with. This needs micromamba.");
    execFileSync(beside("../conformance/install-oracle"), { stdio: "inherit" });
  }
  if (asksAws && !EMULATOR) {
    const job = JSON.stringify({ files, args, runs });
    const script = [process.execPath, fileURLToPath(import.meta.url)];
    return Number(execFileSync(beside("../conformance/with-emulator"), script, { input: job }));
  }
  const tofu = EMULATOR ? [TOFU] : ["unshare", "-n", TOFU];
  return inFolder(files, (cwd) => {
    timeProgram([...tofu, "init"], { cwd, env: ENV });
    return median(Array.from({ length: runs }, () => timeProgram([...tofu, ...args], { cwd, env: ENV, input })));
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(timeTofu(JSON.parse(fs.readFileSync(0, "utf8"))));
