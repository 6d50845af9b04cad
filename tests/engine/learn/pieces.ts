// The tour's lessons, the examples and the pages of errors, read from disk as the page's build reads them.
import { readdirSync, readFileSync } from "node:fs";
import { readPieces } from "../../../wasm/js/course/piece.js";

export const lessons = read("lessons");
export const examples = read("examples");
export const errors = read("errors");

function read(name: string) {
  const folder = new URL(`../../../web/learn/${name}/`, import.meta.url);
  const text = (file: string) => readFileSync(new URL(file, folder), "utf8").replaceAll("\r\n", "\n");
  return readPieces(Object.fromEntries(readdirSync(folder).map((file) => [file, text(file)])));
}
