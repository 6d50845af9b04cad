// Writes the shell script that replays a scenario on the real OpenTofu or Terraform, whichever each step was answered as.
//
// Invariants: nothing from the scenario is ever shell code or a comment: text is copied from files, and names and
// arguments are quoted words. No command is given a path outside the script's folder, or an environment variable
// other than `TF_VAR_name` and `TF_WORKSPACE`. Whatever is left out, the script says so. It asks before it runs
// anything, unless the engine has found that it touches nothing real.

import { DEFAULT_DIALECT, DIALECTS } from "../../dialect.js";
import type { ReplayVerdict } from "../../generated/types.js";
import { commandLine, shellWord } from "../../shell.js";
import type { Content, Dialect } from "../../types.js";
import { type Asker, fileVersion, wellFormed } from "../ask.js";
import { afterChdir, CHDIR, isChdir, planArguments } from "../chdir.js";
import { asWritten, environmentOf } from "../play.js";
import { CLOUD_FILE, type Scenario, STAND_INS_FILE, type Step, wordsOf } from "../scenario.js";
import { leavesFolder, PathSet } from "./path-set.js";

/** `replay.sh`, and the files that must be beside it. */
export interface Replay {
  script: string;
  /** What the script copies, by its path beside the script. */
  files: Map<string, Content>;
  /** The tools that it runs, such as `OpenTofu`. */
  products: string;
  /** What it cannot do as Planpad did. */
  omissions: string[];
}

/** Not every command of the real tools: one that downloads or logs in must never come into a script unseen. */
const REPLAYED_COMMAND =
  /^(validate|plan|apply|destroy|console|fmt|graph|output|show|import|refresh|(un)?taint|state|workspace|test|version)$/;
const CHANGES_STATE = /^(apply|destroy|import|refresh|(un)?taint|state|workspace)$/;
/** Flags whose value is no path. */
const NOT_A_PATH = /^--?(var|target|exclude|replace|invoke|id)(=|$)/;
const STATE = /(^|\/)terraform\.tfstate$/;
const LOCAL_BACKEND = 'terraform {\n  backend "local" {}\n}\n';
const OVERRIDE = "planpad_override.tf";
const OUTSIDE = "it names a path outside the folder";
const UNCHECKED: ReplayVerdict = { asksBecause: "Planpad could not check the steps", mayHaveBackend: true };
/** The engine's verdict is about commands that run at the top. */
const IN_OTHER_ROOTS: ReplayVerdict = { asksBecause: "it uses -chdir", mayHaveBackend: true };

const start = (products: string, dialects: Dialect[]) => `#!/bin/sh
# Replays a Planpad scenario on real ${products}, in a new folder beside this script.
# Usage: sh replay.sh [--yes]. Set ${dialects.map(variableOf).join(" or ")} to the path of another program.
set -u
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 1
${dialects.map(locate).join("")}
say() { printf '\\n== %s\\n' "$1"; }
put() { mkdir -p "./$2" && cp "$here/steps/$1/$3" "./$3" || exit 1; }
drop() { rm -f "./$1" || exit 1; }
keep() { [ ! -e "./$2" ] || mv "./$2" "./$2.before-step-$1" || exit 1; }
`;

/** The environment variable that can name a dialect's program: `TOFU` or `TERRAFORM`. */
const variableOf = (dialect: Dialect) => DIALECTS[dialect].program.toUpperCase();

/** Puts the absolute path of a dialect's program in a shell variable, and a function, of that program's name. */
function locate(dialect: Dialect): string {
  const [{ product, program }, variable] = [DIALECTS[dialect], variableOf(dialect)];
  return `${program}=$(command -v "\${${variable}:-${program}}") || { echo "Install ${product}, or set ${variable} to its path." >&2; exit 1; }
case $${program} in /*) ;; *) ${program}=$PWD/$${program} ;; esac
${program}() { command "$${program}" "$@"; }
`;
}

const consent = (products: string, reason: string) => `
if [ "\${1:-}" != --yes ]; then
  echo "Planpad used mocks. ${products} will use real providers with your credentials, and run provisioners."
  echo "These steps may create, change or destroy real things, and cost money. Read the files in steps/ first."
  printf '%s\\n' ${shellWord(printable(`This script asks because ${reason}.`))}
  printf 'Type yes to go on: '
  read -r answer && [ "$answer" = yes ] || { echo "Nothing was run."; exit 1; }
fi
`;

const ENTER = `
work=$(mktemp -d "$here/work.XXXXXX") && cd "$work" || exit 1
say "Working in $work"
`;

/** Has the engine judge what the script would copy and run. Undefined if the engine fails. */
export async function checkReplay(engine: Asker, scenario: Scenario): Promise<ReplayVerdict | undefined> {
  const { copies, commands } = written(scenario, false);
  const files = copies.map(([path, content]) => fileVersion(path, content));
  const replay = { files, commands: commands.map((words) => words.map(wellFormed)) };
  return engine.ask(["scenario.replay", replay]).catch(() => undefined);
}

/**
 * It ends with the live plan, whose exit status is the script's. A step that fails does not stop it.
 * Without the verdict of `checkReplay`, it assumes the worst.
 */
export function replayScript(scenario: Scenario, verdict = UNCHECKED): Replay {
  const { asksBecause, mayHaveBackend } = rootsOf(scenario).size > 1 ? IN_OTHER_ROOTS : verdict;
  const writer = written(scenario, mayHaveBackend);
  const dialects = writer.dialects.size ? [...writer.dialects] : [DEFAULT_DIALECT];
  const products = dialects.map((dialect) => DIALECTS[dialect].product).join(" and ");
  const question = asksBecause === null ? "" : consent(products, asksBecause);
  const script = `${start(products, dialects)}${question}${ENTER}${writer.lines.join("\n")}\n`;
  return { script, products, files: writer.files, omissions: [...writer.omissions] };
}

function written(scenario: Scenario, replacesBackend: boolean): Writer {
  const writer = new Writer();
  // Planpad keeps the state in a local file, and a replay must not reach somebody's real one.
  const override = overrideName(scenario);
  for (const root of rootsOf(scenario)) writer.open(root, replacesBackend ? override : undefined);
  for (const step of scenario.steps) writer.take(step);
  const last = scenario.steps.at(-1);
  if (last?.kind !== "run" || afterChdir(last.args)[0] !== "plan") {
    writer.take({ kind: "run", args: planArguments(asWritten(scenario).options) });
  }
  return writer;
}

/** The folders that commands may run in. The top is always among them, as the empty name. */
function rootsOf({ steps }: Scenario): Set<string> {
  const named = steps.flatMap(wordsOf).filter(isChdir).map(rootIn);
  return new Set(["", ...named.filter((root) => new PathSet().add(`${root}/${OVERRIDE}`))]);
}

function rootIn(word: string | undefined): string {
  const folder = word && isChdir(word) ? word.slice(CHDIR.length + 1) : "";
  return folder.replace(/^\.(\/|$)/, "").replace(/(?<=.)\/$/, "");
}

/** Override files apply in the order of their names, so ours comes after every name that the scenario uses. */
function overrideName({ steps }: Scenario): string {
  let last = `zz_${OVERRIDE}`;
  for (const name of steps.flatMap((step) => ("path" in step ? step.path.split("/") : []))) {
    if (name >= last && new PathSet().add(`${name}_${OVERRIDE}`)) last = `${name}_${OVERRIDE}`;
  }
  return last;
}

class Writer {
  readonly lines: string[] = [];
  readonly files = new Map<string, Content>();
  /** Each version of each file, by its path in the folder where the commands run. */
  readonly copies: [path: string, content: Content][] = [];
  /** The arguments of each command, without the expression that `console` reads. */
  readonly commands: string[][] = [];
  readonly omissions = new Set<string>();
  /** Those whose programs it runs. */
  readonly dialects = new Set<Dialect>();
  #dialect = DEFAULT_DIALECT;
  readonly #paths = new PathSet();
  readonly #variables = { env: new Map<string, string>(), input: new Map<string, string>() };
  /** The folder under `steps/` that writes go into. */
  #folder = 1;
  /** The roots that commands may run in. */
  readonly #roots = new Set<string>();
  /** Those of them in which nothing has changed since `init`. */
  readonly #initialised = new Set<string>();
  #hasRealState = false;

  /** Allows commands in `root`, unless its path is not safe. With `override`, a file of that name replaces its backend. */
  open(root: string, override: string | undefined): void {
    if (override !== undefined) {
      const path = root ? `${root}/${override}` : override;
      if (!this.#paths.add(path)) return;
      this.#copy(path, LOCAL_BACKEND);
    }
    this.#roots.add(root);
  }

  take(step: Step): void {
    if (step.kind === "write") this.#write(step.path, step.content);
    else if (step.kind === "remove") this.#remove(step.path);
    else if (step.kind === "run") this.#run(step.args);
    else if (step.kind === "dialect") this.#switchTo(step.dialect);
    else if (step.kind === "clock") this.#omit(`setting the clock to ${step.now}. The real time is used`);
    else if (step.kind === "env" || step.kind === "input") {
      if (step.value === null) this.#variables[step.kind].delete(step.name);
      else this.#variables[step.kind].set(step.name, step.value);
    }
  }

  #switchTo(dialect: Dialect): void {
    // Each tool installs providers from its own registry.
    if (dialect !== this.#dialect) this.#initialised.clear();
    this.#dialect = dialect;
  }

  #write(path: string, content: Content): void {
    if (path === CLOUD_FILE) {
      this.#omit("an edit to Planpad's pretend cloud. Make the same change to the real objects by hand");
    } else if (`/${path}`.endsWith(`/${STAND_INS_FILE}`)) {
      this.#omit("Planpad's stand-ins, which the real tool does not read. Supply what is missing by hand");
    } else if (STATE.test(path) && this.#hasRealState) {
      this.#omit(`an edit to ${JSON.stringify(path)}, which would put made-up ids in the place of real ones`);
    } else if (!this.#paths.add(path)) {
      this.#omit(`the file ${JSON.stringify(path)}, whose path is not safe to write`);
    } else {
      this.#copy(path, content);
    }
  }

  #copy(path: string, content: Content): void {
    this.copies.push([path, content]);
    this.files.set(`steps/${this.#folder}/${path}`, content);
    this.lines.push(`put ${this.#folder} ${commandLine([path.slice(0, path.lastIndexOf("/") + 1), path])}`);
    this.#initialised.clear();
  }

  #remove(path: string): void {
    if (path === CLOUD_FILE || !this.#paths.delete(path)) return;
    // A state is the only record of what exists.
    this.lines.push(STATE.test(path) ? `keep ${this.#folder} ${shellWord(path)}` : `drop ${shellWord(path)}`);
    this.#initialised.clear();
    // A file may now take the name of a folder, which one folder of the zip cannot hold.
    if (this.files.has(`steps/${this.#folder}/${path}`)) this.#folder += 1;
  }

  #run(args: string[]): void {
    const [root, [command = "", ...rest]] = [rootIn(args[0]), afterChdir(args)];
    const chdir = root ? [`${CHDIR}=${root}`] : [];
    if (command === "init") return;
    const tool = DIALECTS[this.#dialect].program;
    const shown = `${tool} ${commandLine(args)}`;
    const pathProblem = this.#roots.has(root) ? argumentProblem(afterChdir(args)) : OUTSIDE;
    const problem = REPLAYED_COMMAND.test(command) ? pathProblem : "the script does not replay that command";
    if (problem) {
      this.#omit(`${shown}, since ${problem}`);
      return;
    }
    const exports = this.#environment();
    const expression = command === "console" ? rest.pop() : undefined;
    const flags = [
      ...(/^(plan|apply|destroy|import|refresh)$/.test(command) ? ["-input=false"] : []),
      ...(/^(apply|destroy)$/.test(command) ? ["-auto-approve"] : []),
    ];
    // `env` can set a variable whose name the shell cannot, such as one with a hyphen.
    const program = exports.length ? `env ${commandLine(exports)} "$${tool}"` : tool;
    const input = expression === undefined ? "" : `printf '%s\\n' ${shellWord(expression)} | `;
    const init = `${program} ${commandLine([...chdir, "init"])} -input=false -upgrade >/dev/null`;
    if (!this.#initialised.has(root)) this.lines.push("", `say '${tool} init'`, init);
    this.lines.push("", `say ${shellWord(printable(shown))}`);
    this.lines.push(`${input}${program} ${commandLine([...chdir, command, ...flags, ...rest])}`, "");
    this.commands.push([command, ...rest]);
    this.dialects.add(this.#dialect);
    this.#initialised.add(root);
    this.#hasRealState ||= CHANGES_STATE.test(command);
    this.#folder += 1;
  }

  #environment(): string[] {
    const all = Object.entries(environmentOf({ env: this.#variables.env, inputs: this.#variables.input }));
    return all.flatMap(([name, value]) => {
      const safe = name === "TF_WORKSPACE" ? /^\w[\w.-]*$/.test(value) : /^TF_VAR_[^=\0]+$/.test(name);
      if (safe && !value.includes("\0")) return [`${name}=${value}`];
      this.#omit(`the environment variable ${JSON.stringify(name)}`);
      return [];
    });
  }

  #omit(what: string): void {
    this.omissions.add(printable(what));
    this.lines.push(`say ${shellWord(`Not replayed: ${printable(what)}.`)}`);
  }
}

function argumentProblem(args: string[]): string | undefined {
  if (args.some((word) => word.includes("\0"))) return "an argument holds a NUL";
  const [command] = args;
  // The last word of these is an expression or an id.
  const words = command === "console" || command === "import" ? args.slice(0, -1) : args;
  // A word after a bare flag may be that flag's value, whatever it looks like.
  const mayBeValue = (i: number) => /^-[^=]*$/.test(words[i - 1] ?? "");
  const isNoPathFlag = (i: number) => NOT_A_PATH.test(words[i] ?? "") && !mayBeValue(i);
  const escapes = words.some((word, i) => {
    if (isNoPathFlag(i) || (mayBeValue(i) && isNoPathFlag(i - 1) && !word.startsWith("-"))) return false;
    return leavesFolder(word.replace(/^-[^=]*=/, ""));
  });
  const disguised = command === "import" && args.at(-1)?.startsWith("-");
  return escapes || disguised ? OUTSIDE : undefined;
}

/** Without the control characters by which text can command a terminal. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, "\uFFFD");
}
