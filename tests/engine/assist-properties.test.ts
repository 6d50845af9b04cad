// No query fails, at any offset of any text, and every range that one gives lies in its file.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { analyze, session } from "./engine.js";

const SAMPLES = [
  'variable "é" {\n  type = map(object({ a = optional(list(string), []) }))\n}\n',
  'locals {\n  a = { for k, v in var.é : k => v.a[*].b... if !v }\n  b = "😀${local.a["k"]}%{ for x in local.b ~}${x}%{ endfor }"\n}\n',
  'resource "random_pet" "a" {\n  for_each = local.a /* c */\n  provider = random.b\n  dynamic "d" {\n    for_each = each.value\n    content { e = d.key }\n  }\n}\n',
  'module "m" {\n  source    = "./"\n  providers = { a.b = a }\n  é = <<-E\n    ${provider::time::f(1, module.m.o)}\n  E\n} # ü\n',
  'moved {\n  from = module.m["a"].random_pet.b\n  to   = random_pet.a\n}\nrun "r" {\n  variables { é = run.r.o }\n}\n',
];
const PIECES = [
  ...'{}[]()".,:=?*#\\\r\n é😀\u0301\ufeff',
  "${",
  "%{",
  "~}",
  "::",
  "<<E\n",
  "/*",
  "for ",
  " in ",
  "var.",
  "\r\n",
];
const QUERIES = ["complete", "signature", "hover", "definition", "references", "rename"];

const damaged = fc
  .record({
    sample: fc.constantFrom(...SAMPLES),
    edits: fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom("", ...PIECES)), { maxLength: 5 }),
    isCrlf: fc.boolean(),
  })
  .map(({ sample, edits, isCrlf }) => {
    const characters = [...(isCrlf ? sample.replaceAll("\n", "\r\n") : sample)];
    for (const [at, length, piece] of edits) characters.splice(at % (characters.length + 1), length, piece);
    return characters.join("");
  });
const noise = fc.array(fc.constantFrom("a = ", "a", ...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(""));

async function askEverywhere(path: string, text: string, offsets: Iterable<number>): Promise<void> {
  const files: Record<string, string> = { "other.tf": SAMPLES.slice(0, 3).join(""), [path]: text };
  await analyze(files);
  for (const offset of offsets) {
    for (const query of QUERIES) {
      const argument = { path, offset, explicit: true, name: "neu", moved: true };
      const answer = await session.ask([`assist.${query}`, argument] as never);
      JSON.stringify(answer, (_, own) => {
        if (own?.filename)
          assert.ok(own.start.utf16 <= own.end.utf16 && own.end.utf16 <= (files[own.filename]?.length ?? -1));
        if (own?.items) assert.ok(own.from <= Math.min(offset + 1, own.to) && own.to <= text.length);
        return own;
      });
    }
  }
}

test("no query fails at any offset of broken text", async () => {
  const paths = fc.constantFrom("main.tf", "main.tf", "main.tf", "a.tfvars", "a.tftest.hcl", "a.mock.hcl");
  const property = fc.asyncProperty(paths, fc.oneof({ arbitrary: damaged, weight: 3 }, noise), (path, text) =>
    askEverywhere(path, text, Array(text.length + 2).keys()),
  );
  await fc.assert(property, { numRuns: Number(process.env.PLANPAD_RUNS ?? 60) });
});

test("deep nesting and long chains are answered", async () => {
  const chain = Array.from({ length: 3000 }, (_, at) => `  c${at + 1} = merge(local.c${at}, local.c${at})\n`).join("");
  const texts = [
    `locals {\n  z = ${"[for a in try(".repeat(5000)}a.`,
    `locals {\n  z = ${"[for a in [a, a] : ".repeat(70)}a.`,
    `locals {\n  z = a${".b".repeat(20_000)}.`,
    `locals {\n  c0 = var.x\n${chain}  z = local.c3000.`,
    `${'dynamic "d" {\nfor_each = [d.value, d.value]\n'.repeat(150)}a = d.value.`,
  ];
  for (const text of texts) await askEverywhere("main.tf", text, [text.length - 2, text.length]);
});
