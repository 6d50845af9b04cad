// Every example of four public modules gets `init`, `stub` and an apply, and then has nothing more to do.
// $PLANPAD_MODULES holds their clones, and those of the modules of terraform-aws-modules that they call.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { load } from "../../wasm/lib/index.js";
import { withWritten } from "./engine.ts";
import { fakeHosts, type Repositories } from "./hosts.ts";

const COMMITS = { vpc: "82d1929e66", eks: "bef29c4d95", rds: "fa183b6b36", lambda: "23d00f7dae" };

/** What stops the others. Every one of them would stop the real tool too, or needs more than a cloud. */
const OBSTACLES = {
  // `vpc-examples.test.ts` has the errors that OpenTofu gives for these.
  "vpc/examples/ipam": "plan: Invalid count argument",
  "vpc/examples/issues": "plan: Error in function call",
  "vpc/examples/outpost": 'plan: "" is not a valid CIDR block',
  // It has `uuid()` among its triggers.
  "lambda/examples/deploy": "null_resource changes again",
  // It calls each function over HTTP and checks the answer.
  "lambda/examples/runtimes": "apply: Resource postcondition failed",
};

const cloneOf = (name: string) => join(process.env.PLANPAD_MODULES ?? "", name);
const git = (name: string, args: string[], input?: string) =>
  execFileSync("git", ["-C", cloneOf(name), ...args], { input, maxBuffer: 2 ** 28 });

function filesAt(name: string, commit: string, unwanted: RegExp): Record<string, Uint8Array> {
  const listing = String(git(name, ["ls-tree", "-r", "-l", commit]));
  const listed = [...listing.matchAll(/^100\d+ blob (\w+) +(\d+)\t(.+)$/gm)].filter(
    (entry) => !unwanted.test(entry[3]),
  );
  const bytes = git(name, ["cat-file", "--batch="], listed.map(([, id]) => `${id}\n`).join(""));
  let end = -1;
  const next = (size: number) => {
    end += 2 + size;
    return new Uint8Array(bytes.subarray(end - size, end));
  };
  return Object.fromEntries(listed.map(([, , size, path]) => [path, next(Number(size))]));
}

/** The latest release of each major version of a module, and those that `pinned` names. */
function releases(name: string, pinned: Set<string>): Repositories[string] {
  const tags = String(git(name, ["tag", "--sort=version:refname"])).match(/^v\d+\.\d+\.\d+$/gm) ?? [];
  const latest = new Map(tags.map((tag) => [tag.split(".")[0], tag]));
  const wanted = new Set([...latest.values(), ...tags.filter((tag) => pinned.has(tag.slice(1)))]);
  const texts = (tag: string) =>
    Object.entries(filesAt(name, tag, /^(examples|tests|wrappers|docs|\.\w+)\/|\.(md|png|svg)$/)).map(
      ([path, bytes]) => [path, Buffer.from(bytes).toString()],
    );
  return Object.fromEntries([...wanted].map((tag) => [tag, Object.fromEntries(texts(tag))]));
}

async function obstacle(engine, given, root: string): Promise<string | undefined> {
  let [files, result] = [given, undefined];
  for (const command of ["init", "stub", "plan", "apply", "plan"]) {
    result = await engine.run({ files, args: [`-chdir=${root}`, command] });
    files = withWritten(files, result);
    const error = result.diagnostics.find(({ severity }) => severity === "error") ?? result.incomplete?.[0];
    if (error && command !== "stub") return `${command}: ${error.summary.replace(/:.*/s, "")}`;
  }
  const pending = result.plan.resource_changes?.find(({ change }) => !["no-op", "read"].includes(change.actions[0]));
  return pending && `${pending.type} changes again`;
}

for (const [module, commit] of Object.entries(COMMITS)) {
  const name = `terraform-aws-${module}`;
  const hasClones = process.env.PLANPAD_MODULES && [name, "terraform-aws-kms"].every((one) => existsSync(cloneOf(one)));
  test(`the examples of ${name} apply and settle`, {
    skip: !hasClones && "PLANPAD_MODULES lacks the clones",
  }, async () => {
    const files = filesAt(name, commit, /^(tests|wrappers|docs|\.\w+)\/|\.(md|png|svg)$/);
    const sources = Object.keys(files).filter((path) => path.endsWith(".tf"));
    const text = sources.map((path) => Buffer.from(files[path]).toString()).join("");
    const pinned = new Set(text.match(/(?<=version += +"(?:~> )?)\d+\.\d+\.\d+/g));
    const repositories: Repositories = {};
    const hosts = fakeHosts(repositories);
    const fetch = (address) => {
      const [, called] = /\/modules\/terraform-aws-modules\/([^/]+)\/aws\//.exec(String(address)) ?? [];
      if (called)
        repositories[`terraform-aws-modules/terraform-aws-${called}`] ??= releases(`terraform-aws-${called}`, pinned);
      return hosts.fetch(address);
    };
    const engine = await load({ fetch });
    const roots = new Set(sources.map(posix.dirname).filter((folder) => /^examples\/(?!fixtures)/.test(folder)));
    assert.ok(roots.size > 0);
    const found = {};
    for (const root of roots) {
      const stop = await obstacle(engine, files, root);
      if (stop) found[`${module}/${root}`] = stop;
    }
    assert.deepEqual(found, Object.fromEntries(Object.entries(OBSTACLES).filter(([root]) => root.startsWith(module))));
  });
}
