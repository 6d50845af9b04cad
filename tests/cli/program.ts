// Runs the built `planpad` program in folders that the tests make.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const PROGRAM = join(ROOT, "wasm", "lib", "cli.js");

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

  /** The mode and bytes of everything in and beside the folder, but for `.planpad`. */
  snapshot(): Record<string, string> {
    const paths = fs.readdirSync(this.around, { recursive: true, encoding: "utf8" });
    const describe = (path: string) => {
      const stat = fs.lstatSync(join(this.around, path));
      return `${stat.mode.toString(8)} ${stat.isFile() ? fs.readFileSync(join(this.around, path), "latin1") : ""}`;
    };
    const real = paths.filter((path) => !/(^|[/\\])\.planpad($|[/\\])/.test(path));
    return Object.fromEntries(real.map((path) => [path, describe(path)]));
  }

  /** What a command that must succeed prints on stdout. */
  ok(args: string | string[], env: Record<string, string> = {}): string {
    const { status, stdout, stderr } = this.run(args, { env });
    assert.equal(status, 0, `${args}\n${stderr}`);
    return stdout;
  }

  link(name: string, target: string): void {
    fs.symlinkSync(target, join(this.path, name));
  }

  run(args: string | string[], options: { input?: string; env?: Record<string, string> } = {}) {
    return planpad(this.path, typeof args === "string" ? args.split(" ") : args, options);
  }
}

export function planpad(cwd: string, args: string[], { input = "", env = {} } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [PROGRAM, ...args], {
    cwd,
    env,
    input,
    encoding: "utf8",
    maxBuffer: 64 << 20,
  });
  return { status, stdout, stderr };
}

/** A state as OpenTofu writes it, with one output and the given resources. */
export function realState(value: string, resources: object[] = []): string {
  const outputs = { o: { value, type: "string" } };
  return JSON.stringify({ version: 4, terraform_version: "1.11.5", serial: 3, lineage: "real", outputs, resources });
}

/** A resource of such a state. */
export function stored(type: string, name: string, attributes: object): object {
  const provider = `provider["registry.opentofu.org/hashicorp/${type.split("_")[0]}"]`;
  return { mode: "managed", type, name, provider, instances: [{ schema_version: 0, attributes }] };
}
