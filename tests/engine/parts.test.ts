// The site's engine, whose parts and pieces of tables load one by one, answers as the package's whole one does.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { PARTS } from "../../scripts/engine/parts.mjs";
import { readPieces } from "../../wasm/js/course/piece.js";
import { play, requestOf } from "../../wasm/js/scenario/index.js";
import { openSession } from "../../wasm/lib/session.js";
import { isSplit, releaseFolder } from "../browser/site.js";
import { openSiteSession } from "./site-engine.js";

const skip = !isSplit() && "only an optimised build is split";
const FIXED = { seed: 1, now: "2026-01-01T00:00:00Z" };

function piecesIn(name: string) {
  const folder = new URL(`../../web/learn/${name}/`, import.meta.url);
  return readPieces(
    Object.fromEntries(fs.readdirSync(folder).map((file) => [file, fs.readFileSync(new URL(file, folder), "utf8")])),
  );
}

test("every part in the list is built", { skip }, () => {
  const built = fs.readdirSync(new URL("parts/", releaseFolder())).map((file) => file.replace(".wasm", ""));
  assert.deepEqual(built.sort(), Object.keys(PARTS).sort());
});

test("each step of every lesson and example gives the same in a new instance", { skip }, async () => {
  const whole = await openSession();
  const both = {
    async run(request) {
      const expected = await whole.run(request);
      assert.deepEqual(await (await openSiteSession()).run(request), expected);
      return expected;
    },
  };
  for (const { start } of [...piecesIn("lessons"), ...piecesIn("examples")]) {
    const { end } = await play(both, start);
    const request = requestOf(end, ["plan", ...end.options]);
    assert.deepEqual(await (await openSiteSession()).analyze(request), await whole.analyze(request));
  }
});

test("the examples of every function give the same, and common functions need no part", { skip }, async () => {
  const whole = await openSession();
  const needs = new Map<string, string[]>();
  for (const { name, examples } of await whole.ask(["assist.functions", null])) {
    const calls = examples.map(({ expression }, at) => `output "o${at}" {\n  value = ${expression}\n}\n`);
    const request = { ...FIXED, files: { "main.tf": calls.join("") }, args: ["plan"] };
    const loaded = new Set<string>();
    const site = await openSiteSession(loaded);
    assert.deepEqual(await site.analyze(request), await whole.analyze(request), name);
    needs.set(name, [...loaded]);
    assert.equal(site.planText(), whole.planText(), name);
  }
  for (const name of ["format", "merge", "jsonencode", "cidrsubnet", "lookup"])
    assert.deepEqual(needs.get(name), [], name);
  assert.deepEqual(needs.get("yamldecode"), ["yaml"]);
});

test("a table in pieces has the schemas and the checks of the whole, in an older version too", { skip }, async () => {
  const whole = await openSession();
  for (const [name, version] of [
    ["aws", "~> 6.0"],
    ["aws", "~> 4.0"],
    ["google", ">= 7.0"],
    ["azurerm", ">= 4.0"],
  ]) {
    const table = JSON.parse(fs.readFileSync(new URL(`../../wasm/lib/tables/${name}.json`, import.meta.url), "utf8"));
    const types = Object.keys(table).flatMap((key) => /^resource (.*)/.exec(key)?.[1] ?? []);
    const blocks = types.filter((_, at) => at % 7 === 0).map((type) => `resource "${type}" "a" {\n  name = "-"\n}\n`);
    const requirement = `terraform {\n  required_providers {\n    ${name} = { version = "${version}" }\n  }\n}\n`;
    const request = { ...FIXED, files: { "main.tf": requirement + blocks.join("") }, args: ["validate"] };
    const expected = await whole.run(request);
    assert.ok(expected.diagnostics.length > 50);
    assert.deepEqual(await (await openSiteSession()).run(request), expected);
  }
});
