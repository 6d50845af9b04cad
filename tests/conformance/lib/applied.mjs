// Stories under `applied/`: the real AWS provider applies them to an emulator, and the engine to its pretend cloud.
// Ids differ between the two, so each side goes on from its own state, and only what holds for any ids is compared.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { readCase, recordOf, withEdits } from "./case.mjs";
import { differences } from "./compare.mjs";
import { replan } from "./observe.mjs";
import { EMULATOR, oracle } from "./oracle.mjs";

export const isStory = (path) => basename(dirname(path)) === "applied";

async function* play(path, engine) {
  if (engine.isOracle) {
    if (!EMULATOR) throw new Error(`${path}: run this under with-emulator`);
    await fetch(`${EMULATOR}/moto-api/reset`, { method: "POST" });
  }
  let files = {};
  for (const step of readCase(path)) {
    files = withEdits(files, step.edits);
    const { ok, diagnostics, plan, wrote } = await engine.run({ files, args: step.args, dialect: step.dialect });
    files = withEdits(files, wrote);
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const said = errors.map(({ summary, detail }) => `${summary} ${detail}`).join(" ");
    const facts = { ok, diagnostics: [], failed: [...new Set(errors.flatMap(({ address }) => address ?? []))].sort() };
    if (ok && step.args[0] === "plan") {
      const changes = (plan.resource_changes ?? []).filter(({ change }) => change.actions[0] !== "no-op");
      facts.actions = changes.map(({ address, change }) => `${change.actions} ${address}`).sort();
    }
    if (ok && step.args[0] === "apply") {
      const { outputs = {}, resources = [] } = JSON.parse(files["terraform.tfstate"] ?? "{}");
      facts.outputs = Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value]));
      facts.identities = identitiesOf(resources);
      facts.replan = await replan(engine, files, step);
    }
    yield { step, facts, said, unmet: step.says.filter((text) => !said.includes(text)).map((text) => `no error says: ${text}`) };
  }
}

/** Only Terraform stores identities. A part that repeats an attribute, which may be an id, is given as that attribute. */
function identitiesOf(resources) {
  const identified = resources.filter(({ instances }) => instances[0]?.identity);
  const entries = identified.map(({ type, name, instances: [{ identity, attributes }] }) => {
    const part = ([key, value]) => [key, value && value === attributes[key] ? `its ${key}` : value];
    return [`${type}.${name}`, Object.fromEntries(Object.entries(identity).map(part))];
  });
  return entries.length ? Object.fromEntries(entries) : undefined;
}

export async function recordStory(path) {
  const steps = [];
  for await (const { step, facts, said, unmet } of play(path, oracle)) {
    console.log(`${basename(path)}: ${step.line} => ${JSON.stringify(facts)} ${said.slice(0, 400)}`);
    if (unmet.length) throw new Error(`${path}: ${step.line}: the provider disagrees: ${unmet.join("; ")}`);
    steps.push(JSON.stringify({ step: step.line, expect: facts }));
  }
  writeFileSync(recordOf(path), `[\n${steps.join(",\n")}\n]\n`);
}

export async function* checkStory(path, engine) {
  const recorded = JSON.parse(readFileSync(recordOf(path), "utf8"));
  let number = 0;
  for await (const { step, facts, unmet } of play(path, engine)) {
    const { step: line, expect } = recorded.shift() ?? {};
    if (line !== step.line) throw new Error(`${path}: the record is out of date`);
    yield { step, number: ++number, problems: [...unmet, ...differences(expect, facts)] };
  }
}
