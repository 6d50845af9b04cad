// Compares stories, which are the text of a conformance case, and cuts down those that disagree.
import { writeFileSync } from "node:fs";
import { readCase, recordOf, withEdits } from "../conformance/lib/case.mjs";
import { check, plain } from "../conformance/lib/check.mjs";
import { observe } from "../conformance/lib/observe.mjs";

const ID = /"([0-9a-f-]{36}|\d{12,})"/g;

/** Writes the story to `path`, and the real tool's answers beside it. */
export async function record(oracle, path, text) {
  writeFileSync(path, text);
  const steps = [];
  let files = {};
  for (const step of readCase(path)) {
    files = withEdits(files, step.edits);
    const { facts, wrote } = await observe(oracle, files, step);
    // In a story only ids vary between runs, so one apply is enough where `conform record` needs two.
    const expect = step.args[0] === "apply" ? JSON.parse(JSON.stringify(facts).replace(ID, '"<any>"')) : plain(facts);
    steps.push({ step: step.line, expect, wrote });
    files = withEdits(files, wrote);
  }
  writeFileSync(recordOf(path), `[\n${steps.map((step) => JSON.stringify(step)).join(",\n")}\n]\n`);
}

/** How the engine departs from the record at `path`. */
export async function problemsOf(engine, path) {
  const found = [];
  for await (const { number, step, problems } of check(path, engine))
    found.push(...problems.slice(0, 3).map((problem) => `#${number} ${step.line}: ${problem}`));
  return found;
}

/** Takes out steps, then blocks, then arguments, for as long as `disagrees` holds of what is left. */
export async function shrink(text, disagrees) {
  let smallest = text;
  for (const cuts of [withoutSteps, withoutBlocks, withoutArguments]) {
    for (let at = 0; at < cuts(smallest).length; ) {
      const cut = cuts(smallest)[at];
      if (await disagrees(cut)) smallest = cut;
      else at += 1;
    }
  }
  return smallest;
}

function withoutSteps(text) {
  const steps = [...text.matchAll(/^\$ (?!dialect).*\n/gm)].reverse();
  return steps.map(({ 0: line, index }, i) =>
    i === 0 && steps[1]
      ? text.slice(0, steps[1].index + steps[1][0].length)
      : text.slice(0, index) + text.slice(index + line.length),
  );
}

/** A block or an argument goes from every version of its file at once. Later blocks go first, since they refer to earlier ones. */
function withoutBlocks(text) {
  const block = /^(\w[^\n{]*)\{(?:[^\n]*\}|\n[\s\S]*?^\})\n/gm;
  const headers = new Set([...text.matchAll(block)].map((match) => match[1]).reverse());
  return [...headers].map((header) => text.replace(block, (whole, found) => (found === header ? "" : whole)));
}

function withoutArguments(text) {
  const argument = /^ +(?!source|from|to |destroy)\w+ += .*\n/gm;
  return [...new Set(text.match(argument))].map((line) =>
    text.replace(argument, (found) => (found === line ? "" : found)),
  );
}
