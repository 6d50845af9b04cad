// What the objects of a set hold after a create, a refresh and an update, in a form that two clouds can share.
import { readFileSync } from "node:fs";

const here = (name) => new URL(name, import.meta.url);
/** Each set's configuration and record. A small one can be recorded again without the large one. */
export const SETS = {
  main: { config: here("main.tf"), record: here("recorded.json") },
  more: { config: here("more.tf"), record: here("more.json") },
};
export const STEPS = {
  created: ["apply"],
  refreshed: ["apply", "-refresh-only"],
  updated: ["apply", "-refresh=false", "-var=release=2"],
};

/** Parts that differ from run to run, each with what stands for it. */
const VOLATILE = [
  [/\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.]*(Z| ?\+00:?00( UTC)?)?/g, "TIME"],
  [/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, "UUID"],
  [/\b\d+([.-])\d+\1\d+\1\d+(?!\/)\b/g, "IP"],
  [/\b([a-z]+-)[0-9a-f]{8,}\b/g, "$1HEX"],
  [/(?<![A-Za-z0-9])(?!123456789012)((?=[A-Za-z]*\d)[A-Za-z0-9]{10,}|[A-Z]{12,})(?![A-Za-z0-9])/g, "RANDOM"],
];

function shape(value) {
  if (typeof value === "string") return VOLATILE.reduce((text, [pattern, name]) => text.replace(pattern, name), value);
  if (Array.isArray(value)) return value.map(shape);
  return value && typeof value === "object"
    ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, shape(part)]))
    : value;
}

/** The shape of each attribute in a state, by `ADDRESS.NAME`. Secrets are only said to be there. */
export function attributes(state) {
  const entries = JSON.parse(state).resources.filter(({ type, name }) => type.startsWith("aws_") && name !== "b");
  return Object.fromEntries(
    entries.flatMap(({ mode, type, name, instances }) =>
      instances.flatMap((instance) => {
        const address = `${mode === "data" ? "data." : ""}${type}${name === "x" ? "" : `[${name}]`}`;
        const isSecret = (key) => instance.sensitive_attributes?.some(([step]) => step.value === key);
        return Object.entries(instance.attributes).map(([key, value]) => [
          `${address}.${key}`,
          value && isSecret(key) ? "SECRET" : shape(value),
        ]);
      }),
    ),
  );
}

/** The attributes after each step. After the first, only those that the step changed. */
export function changes(states) {
  let before = {};
  return Object.fromEntries(
    Object.entries(states).map(([step, state]) => {
      const now = attributes(state);
      const changed = Object.entries(now).filter(
        ([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key]),
      );
      before = now;
      return [step, Object.fromEntries(changed)];
    }),
  );
}

/** The state after each step, by an engine with the `run` of the conformance harness. */
export async function play(engine, set) {
  const files = { "main.tf": readFileSync(set.config, "utf8") };
  const states = {};
  for (const [step, args] of Object.entries(STEPS)) {
    const { ok, diagnostics, wrote } = await engine.run({ files, args });
    if (!ok) throw new Error(`${step}: ${JSON.stringify(diagnostics.filter(({ severity }) => severity === "error"))}`);
    Object.assign(files, wrote);
    states[step] = files["terraform.tfstate"];
  }
  return states;
}

/** Each attribute that differs from the record at some step, with the first such step and both values. */
export function differences(states, set) {
  const recorded = JSON.parse(readFileSync(set.record, "utf8"));
  const [real, found] = [{}, new Map()];
  for (const step of Object.keys(STEPS)) {
    const ours = attributes(states[step]);
    for (const [key, value] of Object.entries(Object.assign(real, recorded[step]))) {
      const [wanted, got] = [value, ours[key]].map((part) => JSON.stringify(part));
      if (wanted !== got && !found.has(key)) found.set(key, { step, wanted, got });
    }
  }
  return { found, total: Object.keys(real).length };
}
