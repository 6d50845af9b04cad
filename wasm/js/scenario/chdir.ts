// `-chdir`, which stands before the command in a step's arguments, but anywhere among the options of the live plan.

export const CHDIR = "-chdir";

/** Whether the word chooses a root module. */
export function isChdir(word: string | undefined): boolean {
  return word?.startsWith(`${CHDIR}=`) ?? false;
}

/** The command's name and what follows it. */
export function afterChdir(args: readonly string[]): string[] {
  return args.slice(Number(isChdir(args[0])));
}

/** The command line of the live plan. */
export function planArguments(options: readonly string[]): string[] {
  return [...options.filter(isChdir).slice(-1), "plan", ...options.filter((word) => !isChdir(word))];
}
