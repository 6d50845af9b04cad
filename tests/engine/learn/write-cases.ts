// Writes the conformance case of each lesson and example that has changed, and prints its path, to be recorded.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { caseOf, FOLDER, PIECES, withoutStates } from "./cases.js";

mkdirSync(FOLDER, { recursive: true });
for (const [name, piece] of PIECES) {
  const [path, text] = [fileURLToPath(new URL(name, FOLDER)), await caseOf(piece)];
  if (text === undefined) continue;
  if (existsSync(path) && withoutStates(readFileSync(path, "utf8")) === withoutStates(text)) continue;
  writeFileSync(path, text);
  console.log(path);
}
