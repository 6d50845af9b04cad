// Runs each fuzz target for a while, from a corpus cut out of the conformance cases.
// docs/internals/testing.md says how to use it.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { findCases, readCase, recordOf } from "../conformance/lib/case.mjs";
import { fuzzScript } from "./js/run.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const LONGEST = 4096;
/** The targets that are TypeScript. */
const SCRIPTS = ["scenario", "link", "course", "host"];

const cases = findCases([join(ROOT, "tests/conformance/cases")]).filter((path) => !/[\\/]real[\\/]/.test(path));
const steps = cases.flatMap(readCase);
const written = cases.flatMap((path) =>
  JSON.parse(readFileSync(recordOf(path), "utf8")).map(({ wrote }) => wrote ?? {}),
);
const filesNamed = (pattern) =>
  [...steps.map(({ edits }) => edits), ...written]
    .flatMap(Object.entries)
    .filter(([name, text]) => text && pattern.test(name))
    .map(([, text]) => text);
const expressions = steps.filter(({ args }) => args[0] === "console").map(({ args }) => args[1]);
const strings = expressions.flatMap((text) => [...text.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map((match) => match[1]));

const SEEDS = {
  scanner: [...filesNamed(/\.(tf|tfvars|hcl)(\.json)?$/), ...expressions],
  template: [
    ...filesNamed(/\.(tf)?tpl$/),
    ...expressions.map((text) => `\${${text}}`),
    ...strings.filter((text) => /[$%]\{/.test(text)),
  ],
  format: [
    ...strings.map((text) => text.replaceAll("\\n", "\n").replaceAll('\\"', '"')),
    ...filesNamed(/\.(ya?ml|csv)$/),
  ],
  state: filesNamed(/\.tfstate$|cloud\.json$/),
  plan: filesNamed(/^main\.tf$/),
  records: [
    ...filesNamed(/\.lock\.hcl$|modules\.json$/),
    'provider "registry.opentofu.org/hashicorp/random" {\n  version = "3.9.0"\n  constraints = ">= 3"\n  hashes = ["h1:a"]\n}\n',
    '{"Modules":[{"Key":"m","Source":"registry.opentofu.org/a/b/c","Version":"1.2.0","Dir":".terraform/modules/m"}]}',
    'stand_in "var.name" {\n  value = "a"\n}\nstand_in "module.m" {\n  value = { id = 1 }\n}\nfile "a" {\n  content = "b"\n}\n',
  ],
  real_plan: await plansOf(filesNamed(/^main\.tf$/)),
};

/** The JSON of creating each configuration, and of destroying it. It needs the package to be built. */
async function plansOf(configurations) {
  const { load, printJson } = await import("../../wasm/lib/index.js");
  const [engine, plans] = [await load(), []];
  for (const text of configurations.filter((text) => text.length < 600)) {
    const files = { "main.tf": text };
    const { wrote } = await engine.run({ files, args: ["apply"] });
    for (const request of [
      { files, args: ["plan"] },
      { files: { ...files, ...wrote }, args: ["plan", "-destroy"] },
    ]) {
      const { plan } = await engine.run(request);
      if (plan) plans.push(printJson({ ...plan, configuration: undefined, planned_values: {} }));
    }
  }
  return plans;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: "string", default: "600" } },
});
for (const target of positionals.length ? positionals : [...Object.keys(SEEDS), ...SCRIPTS]) {
  if (!SCRIPTS.includes(target) && !Object.hasOwn(SEEDS, target))
    throw new Error(`there is no target called ${target}`);
  if (!(SCRIPTS.includes(target) ? fuzzScript : fuzzRust)(target, values.seconds)) process.exitCode = 1;
}

function fuzzRust(target, seconds) {
  const corpus = join(ROOT, "target/fuzz", target);
  mkdirSync(corpus, { recursive: true });
  for (const seed of SEEDS[target].filter((text) => text.length <= LONGEST))
    writeFileSync(join(corpus, createHash("sha1").update(seed).digest("hex")), seed);
  // What is fuzzed has no unsafe code, so it needs no sanitizer, and hence no nightly compiler.
  const build = [
    "--fuzz-dir=tests/fuzz",
    "--features=libfuzzer",
    "--sanitizer=none",
    "--debug-assertions",
    "--release",
  ];
  const limits = [`-max_total_time=${seconds}`, `-max_len=${LONGEST}`, "-timeout=30", "-rss_limit_mb=2048"];
  const flags = [...limits, `-artifact_prefix=${corpus}-`, "-print_final_stats=1"];
  const env = { ...process.env, CARGO_PROFILE_RELEASE_LTO: "off", CARGO_PROFILE_RELEASE_OPT_LEVEL: "2" };
  const { status } = spawnSync("cargo", ["fuzz", "run", ...build, target, corpus, "--", ...flags], {
    cwd: ROOT,
    env,
    stdio: "inherit",
  });
  return status === 0;
}
