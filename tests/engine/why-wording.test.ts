// Holds the wording and the ranges of explanations against why-wording.txt.
//
// A story there starts with `=== TITLE`, and has files (`-- PATH --`) and commands (`$ ARGS`). Lines that start with
// `>` are what the command before them answers. PLANPAD_UPDATE=1 writes them anew: read the diff before keeping it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { session, withWritten } from "./engine.js";

const FILE = new URL("why-wording.txt", import.meta.url);
const stories = readFileSync(FILE, "utf8").split(/^(?==== )/m);
const updating = Boolean(process.env.PLANPAD_UPDATE);

for (const [i, story] of stories.entries()) {
  test(story.slice(4, story.indexOf("\n")), async () => {
    const told = await tell(story);
    if (!updating) return assert.equal(told, story);
    stories[i] = told;
    writeFileSync(FILE, stories.join(""));
  });
}

async function tell(story) {
  let files = {};
  let path = "";
  const told = [];
  for (const line of story.split("\n").filter((line) => !line.startsWith(">"))) {
    told.push(line);
    const header = /^-- (.+) --$/.exec(line);
    if (header) {
      path = header[1];
      files[path] = "";
    } else if (line.startsWith("$ ")) {
      const args = line.slice(2).split(" ");
      const result = await session.run({ files, args });
      told.push(...answer(args[0], result, files).map((own) => `> ${own}`));
      files = withWritten(files, result);
      path = "";
    } else if (path) files[path] += `${line}\n`;
  }
  return told.join("\n");
}

function answer(command, { ok, causes, text, diagnostics }, files) {
  const link = ({ message, range }) => {
    const source = files[range.filename].slice(range.start.utf16, range.end.utf16).replace(/\s+/g, " ");
    return [message, `    ${range.filename}: ${source}`];
  };
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (command !== "why") return errors.flatMap(({ summary, labels }) => [`Error: ${summary}`, ...labels.flatMap(link)]);
  if (!ok) return errors.flatMap(({ summary, detail, hints }) => [`Error: ${summary}`, detail, ...hints]);
  return causes.length ? causes.flatMap(link) : [text.trim()];
}
