// The search finds things by the words that a newcomer would use, and an error by its pasted text.
import assert from "node:assert/strict";
import { test } from "node:test";
import { entryOfFunction, entryOfPiece } from "../../../web/learn/entries.js";
import { FUNCTION_WORDS } from "../../../web/learn/function-words.js";
import { Search } from "../../../web/learn/search.js";
import { run, session } from "../engine.js";
import { errors, examples, lessons } from "./pieces.js";

const functions = await session.ask(["assist.functions", null]);
const search = new Search([
  ...lessons.map((piece) => entryOfPiece("learn", piece)),
  ...examples.map((piece) => entryOfPiece("examples", piece)),
  ...errors.map((piece) => entryOfPiece("errors", piece)),
  ...functions.map(entryOfFunction),
]);
const best = (query, count) =>
  search
    .find(query)
    .slice(0, count)
    .map(({ address }) => address);

for (const [query, address, among] of [
  ["lowercase", "#/functions/lower", 1],
  ["substring", "#/functions/substr", 3],
  ["remove duplicates", "#/functions/distinct", 2],
  ["how do I remove the duplicates from a list", "#/functions/distinct", 2],
  ["loops", "#/learn/for-each", 8],
  ["modules", "#/learn/modules", 1],
  ["cidrsubnet", "#/functions/cidrsubnet", 1],
  ["templatefil", "#/functions/templatefile", 1],
  ["Error: Invalid for_each argument", "#/errors/InvalidForEachArgument", 1],
  ["│ Error: Cycle: aws_security_group.a, aws_security_group.b", "#/errors/Cycle", 1],
  ["Error: Duplicate resource “aws_vpc” configuration", "#/errors/DuplicateResource", 1],
]) {
  test(`"${query}" finds ${address}`, () => assert.ok(best(query, among).includes(address), best(query, 9).join()));
}

test("a whole error, as a terminal shows it, finds its page", async () => {
  const [{ summary, detail }] = (await run('output "a" { value = ["x"][3] }', "plan")).diagnostics;
  const pasted = `╷\n│ Error: ${summary}\n│ \n│   on main.tf line 1, in output "a":\n│ ${detail}\n╵\n${"log ".repeat(1e5)}`;
  assert.deepEqual(best(pasted, 5), ["#/errors/InvalidIndex"]);
});

test("nonsense finds nothing", () => {
  for (const query of ["no such thing whatsoever", "!!!", "constructor__proto__"]) assert.deepEqual(best(query, 1), []);
});

test("every function that has search words exists", () => {
  const names = functions.map(({ name }) => name);
  assert.deepEqual(
    Object.keys(FUNCTION_WORDS).filter((name) => !names.includes(name)),
    [],
  );
});
