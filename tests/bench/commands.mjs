// Times every command through the package and the command line, beside OpenTofu where it has the command.
import { execFileSync } from "node:child_process";
import { load } from "../../wasm/lib/index.js";
import { applied, inTurns, LINEAR, median, rounded, succeeded, withEdit } from "./clock.mjs";
import { CLI, inFolder, timeCli, timeProgram, timeTofu } from "./programs.mjs";
import { pairs } from "./shop.mjs";

/** Blocks in the usual configuration, and in the one that is ten times its size. */
export const SIZES = [50, 500];
const COLD_START = 1.6;

const PET = "random_pet.name3";
const TEST =
  'run "first" {\n  assert {\n    condition     = random_pet.name0.length == 2\n    error_message = "No."\n  }\n}\n';
const OTHER_WORKSPACE = { "terraform.tfstate.d/other/terraform.tfstate": "" };
const OLD_SYNTAX = (text) => ({ "main.tf": text.replace(/input = .*name = upper\((.*?)\).*/g, 'input = "$${$1}"') });

/**
 * `args` follow the command's name, and `files` adds to the configuration. It has a state unless `isNew`. `only` is
 * `planpad` for a command that OpenTofu lacks, and `cli` for one that the package lacks too.
 */
const COMMANDS = {
  validate: {},
  plan: { args: ["-var=stage=prod"] },
  apply: { args: ["-auto-approve"], isNew: true },
  destroy: { args: ["-auto-approve"] },
  test: { isNew: true, files: () => ({ "main.tftest.hcl": TEST }) },
  console: { line: `${PET}.id` },
  why: { args: ["terraform_data.server3.input"], isNew: true, only: "planpad" },
  compare: { only: "planpad" },
  inspect: { args: ["main.tf:6:20"], only: "planpad" },
  "0.12upgrade": { args: ["-yes"], isNew: true, files: OLD_SYNTAX, only: "planpad" },
  fmt: { files: (text) => ({ "main.tf": text.replaceAll("  ", "") }) },
  graph: {},
  output: {},
  show: {},
  refresh: {},
  import: { args: ["terraform_data.more", "x"], files: () => ({ "more.tf": 'resource "terraform_data" "more" {}\n' }) },
  taint: { args: [PET] },
  untaint: { args: [PET], after: ["taint", PET] },
  "state list": {},
  "state show": { args: [PET] },
  "state pull": {},
  "state mv": { args: [PET, "random_pet.other"] },
  "state rm": { args: [PET] },
  "workspace list": {},
  "workspace show": {},
  "workspace new": { args: ["other"] },
  "workspace select": { args: ["other"], files: () => OTHER_WORKSPACE },
  "workspace delete": { args: ["other"], files: () => OTHER_WORKSPACE },
  providers: {},
  "providers schema": { args: ["-json"] },
  "metadata functions": { args: ["-json"] },
  init: {},
  get: {},
  stub: { isNew: true, files: (text) => ({ "main.tf": text.replace(/variable "stage".*/s, "") }), only: "planpad" },
  version: {},
  help: { only: "planpad" },
  reset: { only: "cli" },
  share: { isNew: true, only: "cli" },
  check: { args: ["page.md"], files: (text) => ({ "page.md": `\`\`\`hcl planpad\n${text}\`\`\`\n` }), only: "cli" },
  render: {
    args: ["page.html"],
    files: (text) => ({ "page.html": `<plan-pad><pre>${text}</pre></plan-pad>\n` }),
    only: "cli",
  },
  diff: {
    args: ["old", "new"],
    files: (text) => ({ "old/main.tf": text, "new/main.tf": `${text}resource "terraform_data" "more" {}\n` }),
    only: "cli",
  },
};

/** Times the two programs, and gives what runs the command through the package. */
async function timeCommand(engine, name, size) {
  const { args: rest = [], files: more, isNew, after, line, only } = COMMANDS[name];
  const [text, args] = [pairs(size), [...name.split(" "), ...rest]];
  let files = { ...(isNew ? { "main.tf": text } : await applied(engine, { "main.tf": text })), ...more?.(text) };
  if (after) files = { ...files, ...succeeded(await engine.run({ files, args: after })).wrote };
  const run = async (edit) => {
    const request = { files: withEdit(files, "main.tf", edit), args: line ? [...args, line] : args };
    succeeded(await engine.run(request));
  };
  return {
    run: only === "cli" ? undefined : run,
    cli: timeCli({ files: withEdit(files, "main.tf", 0), args, runs: 3, input: line }),
    tofu: only ? undefined : timeTofu({ files, args, runs: 1, input: line }),
  };
}

export async function commands() {
  // One engine for each size, so that neither empties the caches of the other.
  const [rows, small, big] = [{}, await load(), await load()];
  const help = execFileSync(process.execPath, [CLI, "-help"], { encoding: "utf8" });
  const untimed = [...help.matchAll(/^ {2}(\w\S*(?: \w+)?) {2}/gm)].filter(([, name]) => !COMMANDS[name]);
  if (untimed.length) throw new Error(`no benchmark for: ${untimed.map(([, name]) => name).join(", ")}`);
  for (const name of Object.keys(COMMANDS)) {
    const [usual, large] = [await timeCommand(small, name, SIZES[0]), await timeCommand(big, name, SIZES[1])];
    if (usual.run) [usual.package, large.package] = await inTurns([usual.run, large.run], { warmUp: 10, rounds: 9 });
    const both = (key) => (usual[key] ? `${rounded(usual[key])}, ${rounded(large[key])}` : "");
    const isLinear = ["package", "cli"].every((key) => !usual[key] || large[key] <= LINEAR * usual[key]);
    rows[name] = {
      "package, ms": both("package"),
      "command line, ms": both("cli"),
      "tofu, ms": both("tofu"),
      met: isLinear,
    };
  }
  return rows;
}

/** A new process plans one resource, in turn with one that does nothing. */
export function coldStart() {
  const files = { "main.tf": 'resource "random_pet" "a" {}\n' };
  const programs = [
    [process.execPath, "--eval", ""],
    [process.execPath, CLI, "plan"],
  ];
  const times = inFolder(files, (cwd) =>
    Array.from({ length: 21 }, () => programs.map((words) => timeProgram(words, { cwd }))),
  );
  const [node, plan] = programs.map((_, at) => median(times.map((pair) => pair[at])));
  const ratio = rounded(plan / node);
  return {
    "one resource": {
      "node, ms": rounded(node),
      "plan, ms": rounded(plan),
      ratio,
      target: COLD_START,
      met: ratio <= COLD_START,
    },
  };
}
