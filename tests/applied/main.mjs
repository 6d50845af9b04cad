// Compares what an apply stores with what the real AWS provider stored against the emulator.
// usage: node main.mjs [--native] | with-emulator node main.mjs record SET
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagedEngine } from "../conformance/lib/check.mjs";
import { nativeEngine } from "../conformance/lib/native.mjs";
import { EMULATOR, ENV, TOFU } from "../conformance/lib/oracle.mjs";
import { changes, differences, play, SETS, STEPS } from "./objects.mjs";

/** The harness applies one object at a time, which here would take most of an hour of waiting. */
function realStates(set) {
  if (!EMULATOR) throw new Error("run this under tests/conformance/with-emulator");
  const cwd = mkdtempSync(join(tmpdir(), "planpad-applied-"));
  const tofu = (...args) => {
    if (spawnSync(TOFU, args, { cwd, env: ENV, stdio: "inherit" }).status !== 0)
      throw new Error(`tofu ${args[0]} failed`);
  };
  copyFileSync(set.config, join(cwd, "main.tf"));
  tofu("init");
  const states = {};
  for (const [step, args] of Object.entries(STEPS)) {
    tofu(...args, "-auto-approve", "-parallelism=30");
    states[step] = readFileSync(join(cwd, "terraform.tfstate"), "utf8");
  }
  rmSync(cwd, { recursive: true });
  return states;
}

function save(states, set) {
  const lines = (changed) =>
    Object.entries(changed).map((entry) => entry.map((part) => JSON.stringify(part)).join(":"));
  const steps = Object.entries(changes(states)).map(
    ([step, changed]) => `"${step}":{\n${lines(changed).join(",\n")}\n}`,
  );
  writeFileSync(set.record, `{\n${steps.join(",\n")}\n}\n`);
}

if (process.argv[2] === "record") {
  const set = SETS[process.argv[3]];
  if (!set) throw new Error(`name the set to record: ${Object.keys(SETS).join(" or ")}`);
  save(realStates(set), set);
} else {
  const engine = await (process.argv[2] === "--native" ? nativeEngine : packagedEngine)(".");
  try {
    for (const [name, set] of Object.entries(SETS)) {
      const { found, total } = differences(await play(engine, set), set);
      for (const [key, { step, wanted, got }] of found) console.log(`${key} ${step}: ${wanted} but ${got}`);
      console.log(`${name}: ${total - found.size} of ${total} attributes agree`);
    }
  } finally {
    engine.close?.();
  }
}
