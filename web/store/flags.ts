// Plan options, kept as the flags that would follow `tofu plan`.
import { CHDIR, isChdir } from "../../wasm/js/scenario/chdir.js";

export { afterChdir, CHDIR } from "../../wasm/js/scenario/chdir.js";

/** Each is one word, with any value after an `=`. */
export type Flags = readonly string[];

export const GENERATE = "-generate-config-out";
export const VAR_FILE = "-var-file";

/** The tools refuse each of these together with any of its list. */
const CLASHES: Record<string, string[]> = {
  "-destroy": ["-refresh-only", "-replace", "-invoke"],
  "-refresh-only": ["-destroy", "-replace", "-refresh"],
  "-refresh": ["-refresh-only"],
  "-replace": ["-destroy", "-refresh-only", "-invoke"],
  "-target": ["-exclude", "-invoke"],
  "-invoke": ["-invoke", "-destroy", "-replace", "-target"],
  "-exclude": ["-target"],
  [GENERATE]: [GENERATE],
};

/** Adds a flag, in place of those that cannot go with it. */
export function withFlag(flags: Flags, flag: string): Flags {
  return [...without(flags, ...(CLASHES[nameOfFlag(flag)] ?? [])).filter((other) => other !== flag), flag];
}

/** Removes the flags of these names, whatever their values. */
export function without(flags: Flags, ...names: string[]): Flags {
  return flags.filter((flag) => !names.includes(nameOfFlag(flag)));
}

/** The text after the first such flag's `=`. Empty if it has none, and undefined if there is no such flag. */
export function valueOfFlag(flags: Flags, name: string): string | undefined {
  return flags.find((flag) => nameOfFlag(flag) === name)?.slice(name.length + 1);
}

/** Only `plan` generates configuration. */
export function applyArguments(flags: Flags): string[] {
  return ["apply", ...without(flags, CHDIR, GENERATE)];
}

/** Leaves out the options that cannot go with `destroy`. */
export function destroyArguments(flags: Flags): string[] {
  return ["destroy", ...without(flags, CHDIR, GENERATE, "-destroy", "-refresh-only", "-replace", "-invoke")];
}

/** Those that give values to variables, which every command that loads a configuration takes. */
export function variableFlags(flags: Flags): Flags {
  return flags.filter((flag) => [VAR_FILE, "-var"].includes(nameOfFlag(flag)));
}

/** The folder of the root module, which is `.` for the top. */
export function rootOf(flags: Flags): string {
  return pathInRoot(".", flags.findLast(isChdir)?.slice(CHDIR.length + 1) ?? "") || ".";
}

/** The workspace path of what a command in `root` calls `path`. */
export function pathInRoot(root: string, path: string): string {
  const names: string[] = [];
  for (const name of `${root}/${path}`.split("/")) {
    if (name === "..") names.pop();
    else if (name && name !== ".") names.push(name);
  }
  return names.join("/");
}

/** A command's arguments in the root that `flags` choose, unless they choose one themselves. */
export function inRoot(flags: Flags, args: string[]): string[] {
  return isChdir(args[0]) ? args : [...flags.filter(isChdir).slice(-1), ...args];
}

function nameOfFlag(flag: string): string {
  return flag.split("=", 1)[0] ?? flag;
}
