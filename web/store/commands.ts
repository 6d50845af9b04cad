// The buttons that run a command. Each leaves the command and its answer in the console, as if it had been typed.

import { firstError, isKind } from "../../wasm/js/diagnostics.js";
import * as Code from "../../wasm/js/generated/codes.js";
import { applyArguments, CHDIR, destroyArguments, GENERATE, valueOfFlag, without } from "./flags.js";
import type { Store } from "./index.js";
import type { Ran } from "./runner.js";

/** Applies with the live plan's options. */
export async function apply(store: Store): Promise<void> {
  const flags = store.planner.flags.value;
  // The plan on screen includes the generated blocks, so they must exist first.
  if (valueOfFlag(flags, GENERATE) !== undefined && !(await generate(store)).ok) return;
  await press(store, applyArguments(flags));
}

/** Destroys with those of the live plan's options that `destroy` accepts. */
export function destroy(store: Store): Promise<Ran> {
  return press(store, destroyArguments(store.planner.flags.value));
}

/** Runs `plan` as a command, so that `-generate-config-out` writes its file. The live plan writes nothing. */
export async function generate(store: Store): Promise<Ran> {
  const result = await press(store, ["plan", ...without(store.planner.flags.value, CHDIR)]);
  if (result.ok && !Object.keys(result.wrote).length) {
    store.notices.tell("Nothing to generate: no `import` block lacks its resource.");
  }
  return result;
}

/** Runs a command for a button. The console may be hidden, so a notice gives the error or an apply's conclusion. */
export async function press({ console, notices }: Store, args: string[]): Promise<Ran> {
  const result = await console.run(args);
  const error = firstError(result.diagnostics);
  // That summary alone would not say why.
  const cause = isKind(error, Code.EngineStopped) ? ` ${error?.detail}` : "";
  if (error) notices.tell(`\`${args[0]}\` failed: ${error.summary}.${cause}`);
  else if (result.events && result.conclusion) notices.tell(result.conclusion);
  return result;
}
