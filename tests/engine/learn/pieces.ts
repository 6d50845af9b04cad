// The tour's lessons, the examples and the pages of errors, read from disk as the page's build reads them.

import { readdirSync, readFileSync } from "node:fs";
import { type Piece, readPieces } from "../../../wasm/js/course/piece.js";
import { DIALECT_IDS } from "../../../wasm/js/dialect.js";
import type { Dialect, Engine } from "../../../wasm/js/types.js";
import { session } from "../engine.js";

export const lessons = read("lessons");
export const examples = read("examples");
export const errors = read("errors");

function read(name: string) {
  const folder = new URL(`../../../web/learn/${name}/`, import.meta.url);
  const text = (file: string) => readFileSync(new URL(file, folder), "utf8").replaceAll("\r\n", "\n");
  return readPieces(Object.fromEntries(readdirSync(folder).map((file) => [file, text(file)])));
}

/** An engine for each dialect that the piece is for: the one that its scenario names, or else both. */
export function enginesFor({ start }: Piece): [Dialect, Engine][] {
  const named = start.steps.flatMap((step) => (step.kind === "dialect" ? step.dialect : []));
  const dialects = named.length ? named.slice(-1) : DIALECT_IDS;
  return dialects.map((dialect) => [dialect, { run: (request) => session.run({ ...request, dialect }) }]);
}
