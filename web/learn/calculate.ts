// Evaluates one expression of the function reference, in a small workspace that has what the examples need.

import { firstError } from "../../wasm/js/diagnostics.js";
import type { Session } from "../../wasm/js/session-types.js";
import type { Content, Dialect, Request } from "../../wasm/js/types.js";

/** The result that is shown under an example. */
export interface Answer {
  ok: boolean;
  /** What the console prints, or the error with code between backticks. */
  text: string;
}

interface Evaluator extends Pick<Session, "ask"> {
  analyze(request: Request): Promise<unknown>;
}

/** It evaluates over a plan, as the Console tab does: the `console` command has no `plantimestamp`. */
export async function calculate(
  engine: Evaluator,
  samples: Record<string, Content>,
  expression: string,
  dialect?: Dialect,
): Promise<Answer> {
  // A provider's functions can be called only where it is required. Naming no others keeps their tables unloaded.
  const requirements = await engine.ask(["snippet.requirements", expression]);
  await engine.analyze({ files: { ...samples, "main.tf": requirements }, args: ["plan"], dialect });
  // A heredoc needs the line break after it, which the console would trim.
  const whole = expression.includes("<<") ? `(${expression}\n)` : expression;
  const answer = await engine.ask(["inspect.evaluate", ["", whole]]);
  if (!answer) throw new Error("it has no plan to evaluate in");
  const { text, diagnostics } = answer;
  const error = firstError(diagnostics);
  return error ? { ok: false, text: `${error.summary}. ${error.detail}` } : { ok: true, text: text ?? "" };
}
