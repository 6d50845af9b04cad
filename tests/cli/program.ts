// Runs the built `planpad` program in folders that the tests make.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

type Files = Record<string, string | Uint8Array>;

export class Scratch {
  /** A folder of its own around `path`, so that a test can put files beside the workspace. */
  readonly around: string;
  readonly path: string;

  constructor(t: TestContext, files: Files = {}) {
    this.around = fs.mkdtempSync(join(tmpdir(), "planpad-test-"));
    t.after(() => fs.rmSync(this.around, { recursive: true }));
    this.path = join(this.around, "work");
    fs.mkdirSync(this.path);
    this.write(files);
  }

  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(this.path, name)), { recursive: true });
      fs.writeFileSync(join(this.path, name), content);
    }
  }

  read(name: string): string {
    return fs.readFileSync(join(this.path, name), "utf8");
  }

  has(name: string): boolean {
    return fs.existsSync(join(this.path, name));
  }

  link(name: string, target: string): void {
    fs.symlinkSync(target, join(this.path, name));
  }

  run(args: string | string[], options: { input?: string; env?: Record<string, string> } = {}) {
    return planpad(this.path, typeof args === "string" ? args.split(" ") : args, options);
  }
}

export function planpad(cwd: string, args: string[], { input = "", env = {} } = {}) {
  const program = join(ROOT, "wasm", "lib", "cli.js");
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], {
    cwd,
    env,
    input,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}
