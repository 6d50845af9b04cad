// Runs the targets of `targets.ts` under Jazzer.js, which is libFuzzer for JavaScript.
//
// On Linux its addon needs glibc 2.38 or later.
//
// Invariant: only this installs Jazzer.js, into `.tools`. It is no dependency of the package or of any test.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { announce, Failure, node, npm, ROOT, TOOLS } from "../../../scripts/shell.mjs";
import { needPackages } from "../../../scripts/tools.mjs";

const JAZZER = "4.0.0";
/** The fuzzer cuts longer seeds short. */
const LONGEST = 1024;
const HANG_MS = 10_000;
const FOLDER = join(ROOT, "target", "fuzz");

const require = createRequire(import.meta.url);

/**
 * Gives whether the target ran for that long and found nothing. A failing input is kept as `target/fuzz/TARGET-crash-…`.
 * @param {"scenario" | "link" | "course" | "host"} target
 * @param {number | string} seconds
 */
export function fuzzScript(target, seconds) {
  try {
    needPackages();
    const jazzer = needJazzer();
    const corpus = join(FOLDER, target);
    fs.mkdirSync(corpus, { recursive: true });
    for (const seed of seedsOf(target)) {
      fs.writeFileSync(join(corpus, createHash("sha1").update(seed).digest("hex")), seed);
    }
    // Jazzer.js instruments what Node loads, and reads no TypeScript. Libraries stay out, and run at full speed.
    const outfile = join(FOLDER, `${target}.cjs`);
    const entryPoints = [join(ROOT, "tests/fuzz/js/targets.ts")];
    require("esbuild").buildSync({ entryPoints, outfile, bundle: true, platform: "node", packages: "external" });

    const options = ["--fuzzEntryPoint", target, `--timeout=${HANG_MS}`, "--disableBugDetectors=.*"];
    if (target !== "host") options.push("--sync");
    const limits = [`-max_total_time=${seconds}`, `-max_len=${LONGEST}`, "-rss_limit_mb=2048"];
    node([jazzer, outfile, corpus, ...options, "--", ...limits, `-artifact_prefix=${corpus}-`, "-print_final_stats=1"]);
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.error(`\nerror: ${error.message}`);
    return false;
  }
}

/** Gives the path of its command. */
function needJazzer() {
  const prefix = join(TOOLS, `jazzer-${JAZZER}`);
  const command = join(prefix, "node_modules/@jazzer.js/core/dist/cli.js");
  if (!fs.existsSync(command)) {
    announce(`Installing Jazzer.js ${JAZZER}`);
    npm(["install", "--prefix", prefix, `@jazzer.js/core@${JAZZER}`]);
  }
  return command;
}

/** @param {"scenario" | "link" | "course" | "host"} target */
function seedsOf(target) {
  const read = (/** @type {string} */ path) => fs.readFileSync(join(ROOT, path));
  const pieces = ["web/learn/lessons", "web/learn/examples"].flatMap((folder) =>
    fs.readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith(".scenario") ? read(join(folder, name)) : [])),
  );
  const links = Object.values(JSON.parse(String(read("tests/frozen/links-1.json")))).map(({ link }) => link);
  const notations = [...pieces, Buffer.from(EVERY_LINE)];
  // By the first byte that the target takes for them.
  const kinds = {
    scenario: [notations, [Buffer.from(EVERY_LINE)], [Buffer.from(EVERY_LINE, "utf16le")]],
    link: [links.map((link) => Buffer.from(link)), notations.map((notation) => deflateRawSync(notation)), notations],
    course: [[Buffer.from(LESSON)], [Buffer.from("# Course\n\nHello.\n\n1. [One](1-a.md)\n")]],
    host: ANSWERS.map((answer) => [Buffer.from(JSON.stringify(answer))]),
  };
  return kinds[target].flatMap((seeds, first) => seeds.map((seed) => Buffer.concat([Uint8Array.of(first), seed])));
}

const LESSON = `---
group: Start
keywords: a, b
---
# Title
Text with \`code\` and [a link](https://example.com).
## Goal
\`\`\`check
It creates one
$ plan
? create terraform_data.a
\`\`\`
## Solution
\`\`\`diff main.tf
-locals {}
+resource "terraform_data" "a" {}
@@
+# more
\`\`\`
\`\`\`scenario
$ apply
\`\`\`
`;

/** In the order of the questions in `targets.ts`. */
const ANSWERS = [
  { versions: [{ id: "v1.2.3" }], is_blocked: false },
  { versions: [{ version: "1.2.3" }] },
  { sha: "0123456789abcdef0123456789abcdef01234567" },
  { files: [{ name: "/main.tf", size: 1, hash: "a" }] },
  { tree: [{ type: "blob", mode: "100644", path: "m/main.tf", size: 1, sha: "a" }], truncated: false },
  {
    version: 1,
    packages: [
      { repository: "a/b", ref: "1.2.3", folder: "m", calls: ["m"], entries: ["."], files: ["main.tf"], hash: "a" },
    ],
  },
];

/** The lessons use only some of the notation. */
const EVERY_LINE = String.raw`A description.
$ seed -7
$ clock 2026-01-01T00:00:00.5+01:00
-- "a b.tf" (crlf, bom, no-eol) --
password = "hunter22"
-- b (escaped) --
\$ \u00e9\r\n\t\\
-- c (base64) --
AP8=
$ step 'cloud edit'
$ rm b
$ env TF_WORKSPACE=a
$ input "a=\n"
$ input a
$ options -target='a.b["c"]' -destroy
$ tofu state mv a.b a.c
$ gave 1z
$ expect a
$ says b
$ as c
$ before d
$ console 1 + 2
$ visit 1 before
$ tab Graph
$ open "a b.tf"
`;
