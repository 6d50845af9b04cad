// The examples of terraform-aws-vpc, unchanged, on invented data.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { after, run } from "./engine.ts";

const COMMIT = "82d1929e66";
const MODULES = process.env.PLANPAD_MODULES;
const skip = !MODULES && "PLANPAD_MODULES does not name a folder with a clone of terraform-aws-vpc";

/** How many objects each creates. */
const PLANS = {
  "block-public-access": 15,
  complete: 62,
  "ipv6-dualstack": 49,
  "ipv6-only": 27,
  "manage-default-vpc": 1,
  "network-acls": 51,
  "secondary-cidr-blocks": 42,
  "separate-route-tables": 54,
  simple: 13,
};

/** OpenTofu 1.11.5 with aws 6.46 reports these too, when the examples' data sources are given values. */
const FAULTS = {
  ipam: [["Invalid count argument", 146]],
  issues: [["Error in function call", 498]],
  outpost: [
    ['"" is not a valid CIDR block: invalid CIDR address: ', 1059],
    ["Missing required argument", 1066],
  ],
};

let sources: Record<string, string> | undefined;

function example(name: string): Record<string, string> {
  const git = (...args: string[]) =>
    execFileSync("git", ["-C", join(MODULES ?? "", "terraform-aws-vpc"), ...args], { encoding: "utf8" });
  sources ??= Object.fromEntries(
    git("ls-tree", "-r", "--name-only", COMMIT)
      .split("\n")
      .filter((path) => path.endsWith(".tf") && !path.startsWith("wrappers/"))
      .map((path) => [`vpc/${path}`, git("show", `${COMMIT}:${path}`)]),
  );
  return { ...sources, "main.tf": `module "example" { source = "./vpc/examples/${name}" }` };
}

for (const [name, count] of Object.entries(PLANS)) {
  test(`${name} plans, applies and then has no changes`, { skip }, async () => {
    assert.match((await run(example(name), "plan")).text, new RegExp(`Plan: ${count} to add`));
    assert.match((await run(await after(example(name), "apply"), "plan")).text, /No changes/);
  });
}

test("flow-log plans without its registry module", { skip }, async () => {
  assert.equal((await run(example("flow-log"), "plan")).ok, true);
});

for (const [name, faults] of Object.entries(FAULTS)) {
  test(`${name} starts with the errors that OpenTofu finds`, { skip }, async () => {
    const errors = (await run(example(name), "plan")).diagnostics.filter(({ severity }) => severity === "error");
    const found = errors.map(({ summary, range }) => [summary, range?.start.line]);
    assert.deepEqual(found.slice(0, faults.length), faults);
  });
}

test("ipam plans once its network has been previewed", { skip }, async () => {
  const previewed = await after(example("ipam"), "apply", "-target=module.example.aws_vpc_ipam_preview_next_cidr.this");
  assert.match((await run(previewed, "plan")).text, /vpc_ipam_set_netmask\.aws_subnet\.private\[2\] will be created/);
});
