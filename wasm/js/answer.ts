// An example's result as plain text, to be shown before the engine has loaded, or without JavaScript.
import { play, requestOf } from "./scenario/play.js";
import type { Scenario } from "./scenario/scenario.js";
import type { Diagnostic, Engine } from "./types.js";

/** The plan that the scenario ends on, followed by its errors and warnings. */
export async function plainAnswer(engine: Engine, scenario: Scenario): Promise<string> {
  const { end } = await play(engine, scenario);
  const { text, diagnostics } = await engine.run(requestOf(end, ["plan", ...end.options]));
  return [text.trim(), ...diagnostics.map(plainDiagnostic)].filter(Boolean).join("\n\n");
}

function plainDiagnostic({ severity, summary, detail, range }: Diagnostic): string {
  const place = range ? `  on ${range.filename} line ${range.start.line}` : "";
  return [`${severity === "error" ? "Error" : "Warning"}: ${summary}`, place, detail].filter(Boolean).join("\n");
}
