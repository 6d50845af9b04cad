import assert from "node:assert/strict";
import { test } from "node:test";
import { commandLine } from "../../wasm/js/shell.js";
import { parseCommand } from "./command-line.js";

test("a line is a command only if its first word names one", () => {
  for (const expression of ["terraform.workspace", "plan.id", 'format("x")', "tofu_box.a", '"plan"', "state_x.a"]) {
    assert.equal(parseCommand(expression), undefined);
  }
  assert.deepEqual(parseCommand(" state  list "), ["state", "list"]);
  assert.deepEqual(parseCommand("terraform anything"), ["anything"]);
  assert.deepEqual(parseCommand("tofu"), []);
});

test("quotes and backslashes work as in a shell, and nothing is expanded", () => {
  const words = parseCommand(`plan -var='a b'"c \\"d\\" \\n" e\\ f '' \\\n $HOME *`);
  assert.deepEqual(words, ["plan", '-var=a bc "d" \\n', "e f", "", "$HOME", "*"]);
  for (const open of ["plan 'a", 'plan "a\\"', "plan a\\"]) assert.throws(() => parseCommand(open), /never closed/);
});

test("a printed command reads back as the same arguments", () => {
  const args = ["taint", `a.b["it's"]`, "", "-x=\\ \n"];
  assert.deepEqual(parseCommand(commandLine(args)), args);
});
