// The record of files that a project has and its workspace lacks. The engine refuses whatever needs one of them.
//
// It is itself a file of the workspace, so that it travels with the timeline, saved work and links.
import type { Content } from "../../wasm/js/types.js";

/** The content of `.planpad/left-out.json`, without its version. */
export interface LeftOut {
  /** A sentence on why, by path. */
  files: Record<string, string>;
  /** Those that look like the output of `providers schema -json`, which every plan needs. */
  schemas: string[];
}

/** The text of the record, together with what an `earlier` one holds. */
export function printLeftOut({ files, schemas }: LeftOut, earlier: Content | undefined): string {
  const before = readLeftOut(earlier);
  const record = { files: { ...before.files, ...files }, schemas: [...new Set([...before.schemas, ...schemas])] };
  return `${JSON.stringify({ version: 1, ...record }, null, 2)}\n`;
}

function readLeftOut(record: Content | undefined): LeftOut {
  try {
    const { files, schemas = [] } = JSON.parse(String(record));
    return { files, schemas: [...schemas] };
  } catch {
    // There is none, or it was edited into something that the engine refuses too.
    return { files: {}, schemas: [] };
  }
}
