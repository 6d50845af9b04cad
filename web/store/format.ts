// The Format button: `fmt -recursive`, applied as one undoable edit in each file.

import { firstError } from "../../wasm/js/diagnostics.js";
import { count, messageOf } from "../words.js";
import type { Store } from "./index.js";

/** Skips a file that was edited while the engine worked. A notice says what happened. */
export async function formatFiles({ engine, workspace, editor, notices }: Store): Promise<void> {
  const files = workspace.contents.value;
  try {
    const { ok, wrote, diagnostics } = await engine.call("run", { args: ["fmt", "-recursive"] }, files);
    let formatted = 0;
    for (const [path, content] of Object.entries(wrote)) {
      if (typeof content !== "string") continue;
      if (workspace.contents.value.get(path) !== files.get(path)) {
        notices.tell(`\`${path}\` changed meanwhile, so it was left as it is.`);
        continue;
      }
      editor.rewrite(path, content);
      formatted += 1;
    }
    if (formatted) notices.tell(`Formatted ${count(formatted, "file")}.`);
    else if (ok && !Object.keys(wrote).length) notices.tell("Already formatted.");
    const error = firstError(diagnostics);
    if (error) {
      const place = error.range ? ` \`${error.range.filename}:${error.range.start.line}\`` : "";
      notices.tell(`Could not format${place}: ${error.summary}.`);
    }
  } catch (error) {
    notices.fail(`The engine stopped while formatting: ${messageOf(error)}. Your files are unchanged.`);
  }
}
