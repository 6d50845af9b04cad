// Writes the files that are derived from the Rust source. They are committed, so that type checking needs no build.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { Failure, ROOT } from "./shell.mjs";

const CODE_TABLE = "core/language/src/diagnostic/codes.rs";
const FROZEN_CODES = "tests/frozen/codes.txt";
const PLACEHOLDER = "{}";

/** @type {Record<string, { path: string, make(): string }>} */
const FILES = {
  codes: { path: "wasm/js/generated/codes.ts", make: codesModule },
  "frozen-codes": { path: FROZEN_CODES, make: frozenCodes },
  types: { path: "wasm/js/generated/types.ts", make: typesModule },
};

/** Stands for the command reference and `names.ts`, which `core/tests/tables.rs` both writes and checks. */
const TABLES = "tables";
const NAMES = [...Object.keys(FILES), TABLES];

/** @param {string[]} names Some of `NAMES`. All of them, if empty. */
export function generate(names) {
  for (const name of names.length ? names : NAMES) {
    const file = FILES[name];
    if (file) fs.writeFileSync(join(ROOT, file.path), file.make());
    else if (name === TABLES) writeTables();
    else throw new Failure(`expected any of: ${NAMES.join(", ")}`);
  }
}

function writeTables() {
  const { status } = spawnSync("cargo", ["test", "--quiet", "--package", "planpad-core", "--test", "tables"], {
    cwd: ROOT,
    env: { ...process.env, UPDATE_EXPECT: "1" },
    stdio: ["ignore", "inherit", "inherit"],
  });
  if (status !== 0) throw new Failure("core/tests/tables.rs failed, so the command reference may be out of date");
}

/** Throws if `generate` would change one of `FILES`. */
export function checkGenerated() {
  const stale = Object.values(FILES).filter(({ path, make }) => read(path) !== make());
  if (stale.length)
    throw new Failure(`out of date: ${stale.map(({ path }) => path).join(", ")}. Run \`npm run generate\`.`);
}

/** The summary of each diagnostic code, by its name. */
function readCodeTable() {
  const rows = read(CODE_TABLE).matchAll(/^ +(\w+) (".*")$/gm);
  return new Map([...rows].map(([, name = "", literal = ""]) => [name, String(JSON.parse(literal))]));
}

/** It only ever grows, so a code that has left the table stays here and fails its test. */
function frozenCodes() {
  const codes = new Set([...read(FROZEN_CODES).split("\n").filter(Boolean), ...readCodeTable().keys()]);
  return `${[...codes].sort().join("\n")}\n`;
}

/** The types that cross the wasm boundary, as ts-rs writes them. */
function typesModule() {
  const example = ["--package", "planpad-core", "--features", "typescript", "--example", "typescript"];
  const { status, stdout } = spawnSync("cargo", ["run", "--quiet", ...example], {
    cwd: ROOT,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status !== 0) throw new Failure("cargo could not print the engine's types");
  // ts-rs gives each comment three lines or more.
  const tidied = stdout.replace(/\/\*\*\n \* (.*)\n \*\//g, "/** $1 */");
  return typeScriptModule("the serde types in core/", tidied);
}

/** Each code is an export of its own, so that a bundle holds only the summaries that it uses. */
function codesModule() {
  const table = readCodeTable();
  const declarations = codesInUse().map((code) => {
    const summary = table.get(code);
    if (summary === undefined) throw new Failure(`TypeScript uses Code.${code}, which is not in ${CODE_TABLE}`);
    return `export const ${code} = ${headlineSource(code, summary)};\n`;
  });
  return typeScriptModule(CODE_TABLE, declarations.join(""));
}

/** The names that TypeScript reads from `import * as Code`. */
function codesInUse() {
  const filesIn = (/** @type {string} */ folder) =>
    fs.readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  const paths = ["wasm/js", "web"].flatMap(filesIn).filter((path) => /\.tsx?$/.test(path));
  const importers = paths.map(read).filter((source) => source.includes("import * as Code "));
  const names = importers.flatMap((source) => source.match(/(?<=\bCode\.)[A-Z]\w*/g) ?? []);
  return [...new Set(names)].sort();
}

/**
 * A summary with placeholders becomes a function of what fills them.
 * @param {string} code
 * @param {string} summary
 */
function headlineSource(code, summary) {
  const [first, ...rest] = summary.split(PLACEHOLDER);
  if (!rest.length) return JSON.stringify({ code, summary });
  const parameters = rest.map((_, at) => `part${at + 1}: string`);
  const pieces = rest.map((piece, at) => `, part${at + 1}, ${JSON.stringify(piece)}`);
  return `(${parameters}) => ({ code: "${code}", summary: [${JSON.stringify(first)}${pieces.join("")}].join("") })`;
}

/**
 * @param {string} origin What to edit instead.
 * @param {string} source
 */
function typeScriptModule(origin, source) {
  const input = `// Generated from ${origin} by \`npm run generate\`. Do not edit.\n\n${source}`;
  const formatter = ["node_modules/@biomejs/biome/bin/biome", "format", "--stdin-file-path=generated.ts"];
  return execFileSync(process.execPath, formatter, { cwd: ROOT, input, encoding: "utf8" });
}

/** @param {string} path From the repository's root. */
function read(path) {
  return fs.readFileSync(join(ROOT, path), "utf8");
}
