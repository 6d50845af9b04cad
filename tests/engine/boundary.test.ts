// What only the wasm can show of the page's queries: that each arrives, that offsets count UTF-16 units as JavaScript's
// strings do, and that the stack is deep enough. The answers themselves are tested in tests/native/tests/engine/.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, patched, run, session } from "./engine.js";

const path = "main.tf";
const TEXT = '# é😀\r\nlocals {\r\n  ü = "😀"\r\n  b = "😀${upper(local.ü)}"\r\n}\r\n';

const sourceOf = ({ start, end }) => TEXT.slice(start.utf16, end.utf16);

test("the editor's queries take and give UTF-16 offsets", async () => {
  await analyze(TEXT);
  const spot = { path, offset: TEXT.lastIndexOf("ü") };
  const completions = await session.ask(["assist.complete", { ...spot, explicit: true }]);
  assert.equal(completions.from, spot.offset);
  assert.ok(completions.items.some(({ label }) => label === "ü"));
  assert.equal((await session.ask(["assist.signature", spot])).start, TEXT.indexOf("upper"));
  assert.equal(sourceOf((await session.ask(["assist.hover", { path, offset: TEXT.indexOf("pper") }])).range), "upper");
  assert.equal((await session.ask(["assist.definition", spot])).to.start.utf16, TEXT.indexOf("ü"));
  const { places } = await session.ask(["assist.references", spot]);
  assert.deepEqual(
    places.map(({ range }) => sourceOf(range)),
    ["ü", "ü"],
  );
  const { edits } = await session.ask(["assist.rename", { ...spot, name: "a" }]);
  assert.deepEqual(patched({ [path]: TEXT }, edits), { [path]: TEXT.replaceAll("ü", "a") });
});

test("a value is found by its UTF-16 offset", async () => {
  await analyze(TEXT);
  const { range, rows } = await session.ask(["inspect.at", { path, start: TEXT.indexOf("upper"), wish: { take: 1 } }]);
  assert.deepEqual([sourceOf(range), rows[0].value.map(([, text]) => text).join("")], ["upper(local.ü)", '"😀"']);
});

test("an explanation and the block at the cursor use UTF-16 offsets", async () => {
  const text = '# 😀😀\noutput "o" { value = uuid() }\n';
  await analyze(text);
  const [{ links }] = await session.ask(["explain.why", [0, "", false]]);
  const { start, end } = links.at(-1).range;
  assert.equal(text.slice(start.utf16, end.utf16), "uuid()");
  const nodes = await session.ask(["explain.block", [path, text.indexOf("output")]]);
  assert.deepEqual(nodes, { resources: [], outputs: ["output.o"] });
  assert.equal(await session.ask(["explain.block", [path, text.indexOf("\n")]]), null);
});

test("a query loads the cloud table that it needs", async () => {
  const text = 'resource "azurerm_resource_group';
  await analyze(text);
  const { items } = await session.ask(["assist.complete", { path, offset: text.length, explicit: true }]);
  assert.ok(items.some(({ label }) => label === "azurerm_resource_group"));
});

test("the page can apply the fix of a trap", async () => {
  const output = (value: string) => `# 😀\noutput "o" { value = length("é😀") == ${value} }\n`;
  const { advice } = await run(output('"2"'), "plan");
  assert.deepEqual(patched({ [path]: output('"2"') }, advice[0].fix.edits), { [path]: output("2") });
});

test("the stack holds the editor's queries on deep nesting and long chains", async () => {
  const chain = Array.from({ length: 3000 }, (_, at) => `  c${at + 1} = merge(local.c${at}, local.c${at})\n`).join("");
  for (const text of [
    `locals {\n  z = ${"[for a in try(".repeat(5000)}a.`,
    `locals {\n  z = ${"[for a in [a, a] : ".repeat(70)}a.`,
    `locals {\n  z = a${".b".repeat(20_000)}.`,
    `locals {\n  c0 = var.x\n${chain}  z = local.c3000.`,
    `${'dynamic "d" {\nfor_each = [d.value, d.value]\n'.repeat(150)}a = d.value.`,
  ]) {
    await analyze(text);
    for (const query of ["complete", "signature", "hover", "definition", "references", "rename"]) {
      for (const offset of [text.length - 2, text.length]) {
        await assert.doesNotReject(session.ask([`assist.${query}`, { path, offset, explicit: true, name: "n" }]));
      }
    }
  }
});

test("the stack holds an explanation of thousands of links", async () => {
  const locals = Array.from({ length: 3000 }, (_, at) => `l${at + 1} = [local.l${at}[0]]\n`).join("");
  const { causes } = await run(`locals {\nl0 = [uuid()]\n${locals}}`, "why", "local.l3000");
  assert.equal(causes?.at(-1)?.range.start.line, 2);
});

test("the stack holds the upgrader on deep nesting", async () => {
  const nested = ["(", "1+", "-"].map((piece) => `"\${${piece.repeat(5000)}1}"`);
  for (const value of ["[".repeat(5000), ...nested]) {
    const { diagnostics } = await run(`locals {\n  a = ${value}\n}`, "0.12upgrade");
    assert.equal(diagnostics[0].range?.start.line, 2);
  }
});
