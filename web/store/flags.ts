// Plan options, kept as the flags that would follow `tofu plan`.

/** Each is one word, with any value after an `=`. */
export type Flags = readonly string[];

export const GENERATE = "-generate-config-out";

/** OpenTofu refuses each of these together with any of its list. */
const CLASHES: Record<string, string[]> = {
  "-destroy": ["-refresh-only", "-replace"],
  "-refresh-only": ["-destroy", "-replace", "-refresh"],
  "-refresh": ["-refresh-only"],
  "-replace": ["-destroy", "-refresh-only"],
  "-target": ["-exclude"],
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
  return ["apply", ...without(flags, GENERATE)];
}

/** Leaves out the options that cannot go with `destroy`. */
export function destroyArguments(flags: Flags): string[] {
  return ["destroy", ...without(flags, GENERATE, "-destroy", "-refresh-only", "-replace")];
}

function nameOfFlag(flag: string): string {
  return flag.split("=", 1)[0] ?? flag;
}
