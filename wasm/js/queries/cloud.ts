// The edits of the Cloud tab. `attributes` is always JSON text, whose numbers the engine keeps exact.
import type { CloudFailure, CloudObject } from "../view-types.js";

export type CloudEdit =
  | { addObject: CloudObject }
  | { changeObject: CloudObject }
  | { deleteObject: Pick<CloudObject, "type" | "key"> }
  /** Of `attributes`, those that differ from the data source's answer replace it from now on. */
  | { changeData: { address: string; attributes: string } }
  | { resetData: { address: string } }
  | { addFailure: CloudFailure }
  | { removeFailure: CloudFailure };

export interface CloudQueries {
  /** The new text of `.planpad/cloud.json`, or a sentence on why the edit is refused. */
  "cloud.edit"(edit: CloudEdit): { file: string } | { refusal: string };
}
