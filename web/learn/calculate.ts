// Evaluates one expression of the function reference, in a small workspace that has what the examples need.
import type { Content, Engine } from "../../wasm/js/types.js";

export interface Answer {
  ok: boolean;
  /** What the console prints, or the error with code between backticks. */
  text: string;
}

export async function calculate(engine: Engine, samples: Record<string, Content>, expression: string): Promise<Answer> {
  const files = { ...samples, "main.tf": requiring(expression) };
  const { ok, text, diagnostics } = await engine.run({ files, args: ["console", expression] });
  const error = diagnostics.find(({ severity }) => severity === "error");
  return { ok, text: error ? `${error.summary}. ${error.detail}` : text.trimEnd() };
}

/** A provider's functions can be called only where it is required. Naming no others keeps their tables unloaded. */
function requiring(expression: string): string {
  const names = new Set([...expression.matchAll(/\bprovider::([a-z]+)::/g)].map(([, name]) => name));
  const sourceOf = (name = "") => (name === "terraform" ? "terraform.io/builtin/terraform" : `hashicorp/${name}`);
  const entries = [...names].map((name) => `    ${name} = { source = "${sourceOf(name)}" }\n`);
  return `terraform {\n  required_providers {\n${entries.join("")}  }\n}\n`;
}
