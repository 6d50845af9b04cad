// Input at and past the limits, for the tests in Node and Firefox and for the benchmark.
//
// Each is the text of `main.tf`, or files by path. Among files, `args` names a command other than `apply`.
import * as config from "./config.mjs";
import * as evaluation from "./evaluation.mjs";
import * as library from "./library.mjs";
import * as loops from "./loops.mjs";

const asFiles = (given) => (typeof given === "string" ? { "main.tf": given } : given);
const all = (kind) => [evaluation, library, config, loops].flatMap((part) => Object.entries(part[kind]));

export const RUNAWAY = all("RUNAWAY").map(([name, given]) => {
  const { args = ["apply"], ...files } = asFiles(given);
  return { name, files, args };
});

/** `value` is that of the output `o`. */
export const LEGITIMATE = all("LEGITIMATE").map(([name, [given, value]]) => ({ name, files: asFiles(given), value }));

const isDeep = ({ name }) => /deep|levels|operator|chained|recursive|nested/.test(name) && !name.includes("MB");

/** Those that take the most stack, each with a name, its files and what the page then shows. */
export const DEEP = [
  ...RUNAWAY.filter(isDeep).map(({ name, files }) => [`refuses ${name}`, files, "Planpad limit reached"]),
  ...LEGITIMATE.filter(isDeep).map(({ name, files }) => [`plans ${name}`, files, "No problems"]),
];
