// Whether the strip below the plan has anything to offer, so that its code is only loaded then.
import { isKind } from "../../wasm/js/diagnostics.js";
import * as Code from "../../wasm/js/generated/codes.js";
import type { Analysis } from "../../wasm/js/generated/types.js";

/** Modules to download, files to get, stand-ins to make, or stand-ins in use. */
export function hasNeeds(analysis: Analysis): boolean {
  const { canStub, missingModules, standIns } = analysis;
  return canStub || missingModules.length > 0 || standIns.length > 0 || lacksLeftOut(analysis);
}

/** Whether it failed for want of a file that was left out when the project was opened. */
export function lacksLeftOut({ diagnostics }: Analysis): boolean {
  return diagnostics.some((diagnostic) => isKind(diagnostic, Code.FileThatIsNeededWasLeftOut));
}
