// Tells the user's part of `.planpad/cloud.json` from Planpad's.
import { parseJson, printJson } from "../../json.js";

/** Whether the text of a cloud file lists objects. Without them, the cloud is taken to match the state. */
export function hasObjects(text: string | undefined): boolean {
  return fieldsOf(text)?.objects !== undefined;
}

/** A cloud file with the objects of `handWritten` in place of its own. Null if nothing of the user's is left. */
export function withoutPretendObjects(text: string, handWritten: string | undefined): string | null {
  const fields = fieldsOf(text);
  // What cannot be read was edited by hand.
  if (!fields) return text;
  const { version, objects: _pretend, states: _stored, ...rest } = fields;
  const objects = fieldsOf(handWritten)?.objects;
  const isEmpty = objects === undefined && Object.values(rest).every((part) => !Object.keys(part ?? {}).length);
  return isEmpty ? null : `${printJson({ version, objects, ...rest }, 2)}\n`;
}

function fieldsOf(text: string | undefined): Record<string, unknown> | undefined {
  try {
    return { ...(parseJson(text ?? "") as object) };
  } catch {
    return undefined;
  }
}
