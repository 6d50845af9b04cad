// An analysis with a small allowance of work gives the full one's very answer, or none.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { parseScenario, play, requestOf } from "../../wasm/js/scenario/index.js";
import { openSession } from "../../wasm/lib/session.js";

const [hasty, patient] = await Promise.all([openSession(), openSession()]);

/** Loads whatever tables it lacks. */
async function atOnce(request, fuel: number) {
  for (const loaded = new Set(); ; ) {
    const { analysis, lacking } = hasty.analyzeAtOnce(request, fuel);
    if (!lacking.length) return analysis;
    assert.equal(analysis, undefined);
    // Giving up costs it its tables, so lacking them again is the same outcome.
    if (lacking.every((name) => loaded.has(name))) return undefined;
    for (const name of lacking) await hasty.loadTable(name).then(() => loaded.add(name));
  }
}

test("whatever the allowance, an answer is the true one, also after it has given up", async () => {
  const folder = new URL("../../web/learn/examples/", import.meta.url);
  // These have states, cloud providers, and advice that needs trial plans.
  for (const name of readdirSync(folder).filter((name) => /^0[1-5]\d-.*\.scenario$/.test(name))) {
    const { end } = await play(patient, parseScenario(readFileSync(new URL(name, folder), "utf8")));
    const request = requestOf(end, ["plan", ...end.options]);
    const expected = await patient.analyze(request);
    let fuel = 1;
    for (; (await atOnce(request, fuel)) === undefined; fuel *= 8) assert.ok(fuel < 2 ** 22, name);
    assert.ok(fuel > 1, name);
    assert.deepEqual(await atOnce(request, fuel), expected, name);
  }
});

test("it gives up on heavy work, also where `try` or a provider's own template is doing it", async () => {
  const loop = "length([for a in range(400) : [for b in range(400) : a * b]])";
  const texts = [
    `output "o" { value = try(${loop}, 0) }`,
    `data "template_file" "t" { template = "$\${${loop}}" }`,
    'resource "terraform_data" "a" { count = 5000 }',
  ];
  for (const text of texts) {
    const request = { files: { "main.tf": text }, args: ["plan"] };
    assert.equal(await atOnce(request, 100_000), undefined, text);
    assert.equal((await hasty.analyze(request)).ok, true, text);
  }
});
