// Asks the real tool what it does with a case.
import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readCase, recordOf, withEdits } from "./case.mjs";
import { maskVolatile, plain } from "./compare.mjs";
import { observe } from "./observe.mjs";
import { oracle } from "./oracle.mjs";

export async function record(path) {
  const steps = [];
  let files = {};
  for (const step of readCase(path)) {
    files = withEdits(files, step.edits);
    const { facts, wrote, unmet } = await ask(files, step);
    if (unmet.length) throw new Error(`${path}: ${step.line}: the real tool disagrees: ${unmet.join("; ")}`);
    const expect = await withoutVolatile(facts, files, step);
    if (!expect.ok && !expect.diagnostics.length && !expect.tests?.length) throw new Error(`${path}: ${step.line}: failed with no diagnostic`);
    steps.push({ step: step.line, expect, wrote });
    files = withEdits(files, wrote);
    console.log(`${basename(path)}: ${step.line} => ${outline(expect)}`);
  }
  writeFileSync(recordOf(path), `[\n${steps.map((step) => JSON.stringify(step)).join(",\n")}\n]\n`);
}

/** One step's facts from the real tool, with syntax errors already loosened. */
export async function ask(files, step) {
  const seen = await observe(oracle, files, step);
  const facts = plain(seen.facts);
  if (!facts.ok) facts.diagnostics = loosenSyntaxErrors(facts.diagnostics, files, step);
  return { ...seen, facts };
}

/** Runs an apply a second time, to find the values that differ between runs. */
export async function withoutVolatile(facts, files, step) {
  if (step.args[0] !== "apply") return facts;
  if (/time/.test(Object.values(files).join())) await sleep(1100);
  return { ...maskVolatile(facts, plain((await observe(oracle, files, step)).facts)), diagnostics: facts.diagnostics };
}

/** Parsers word and recover differently, so a syntax error is held only to its first line. */
function loosenSyntaxErrors(diagnostics, files, { args }) {
  if (args[0] === "console" && !oracle.parses(`x = (${args[1]}\n)\n`)) return ["error * *"];
  const places = diagnostics.filter((line) => line.startsWith("error")).map((line) => line.split(" ")[1].split(":"));
  const parses = (name) => (name.endsWith(".json") ? isJson(files[name]) : oracle.parses(files[name]));
  const isSource = (name) => /\.(tf|tofu|tfvars|hcl)(\.json)?$/.test(name) && name in files;
  const broken = [...new Set(places.map(([name]) => name))].filter((name) => isSource(name) && !parses(name));
  const firstLine = (name) => Math.min(...places.filter((place) => place[0] === name).map((place) => place[1]));
  return broken.length ? broken.map((name) => `error ${name}:${firstLine(name)} *`) : diagnostics;
}

function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export function outline({ ok, diagnostics, changes = {}, events = [], tests = [], text }) {
  const actions = Object.entries(changes).map(([address, change]) => `${change.actions} ${address}`);
  const shown = typeof text === "string" ? [text.replace(/\s+/g, " ")] : [...actions, ...events, ...tests];
  return [ok ? "ok" : "fails", ...diagnostics, ...shown].join(" | ").slice(0, 240);
}
