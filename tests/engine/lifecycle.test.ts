// Properties of apply on generated configurations, and the pretend cloud.
import assert from "node:assert/strict";
import { test } from "node:test";
import { seeded } from "../differential/random.mjs";
import { actions, after, analyze, run, session, withWritten } from "./engine.js";

const STATE = "terraform.tfstate";
const CLOUD = ".planpad/cloud.json";
const SEEDS = Array.from({ length: 40 }, (_, i) => i + 1);

/** `acme_box` has no mock, so its objects live in the cloud. `terraform_data` brings replacements. */
function configuration(random) {
  const blocks = [];
  for (let i = 0; i < 5; i++) {
    if (random.chance(0.2)) continue;
    const type = i % 2 ? "terraform_data" : "acme_box";
    const other = blocks.length && random.chance(0.7) ? `length(${random.pick(blocks).address})` : "0";
    const id = blocks.length && random.chance(0.5) ? `${random.pick(blocks).address}[*].id` : "[]";
    const text = `resource "${type}" "r${i}" {
  count            = ${random.below(3)}
  input            = [${random.below(2)}, ${other}]
  triggers_replace = [${random.below(2)}, ${id}]
  lifecycle {
    create_before_destroy = ${i === 3}
  }
}\n`;
    blocks.push({ address: `${type}.r${i}`, text });
  }
  return `locals {}\n${blocks.map(({ text }) => text).join("")}`;
}

const objects = (files, type) =>
  JSON.parse(files[STATE] ?? '{"resources":[]}')
    .resources.filter((resource) => !type || resource.type === type)
    .flatMap((resource) => resource.instances);
const cloud = (files) => JSON.parse(files[CLOUD] ?? '{"version":1}');
const withCloud = (files, change) => ({ ...files, [CLOUD]: JSON.stringify({ ...cloud(files), ...change }) });

function assertTracked(files) {
  const inState = objects(files, "acme_box").map(({ attributes }) => attributes.id);
  assert.deepEqual(Object.keys(cloud(files).objects?.acme_box ?? {}).sort(), inState.sort());
}

async function assertSettled(files) {
  const analysis = await analyze(files);
  assert.deepEqual([analysis.ok, actions(analysis)], [true, []], files["main.tf"]);
}

/**
 * OpenTofu has these cycles too, and finds them before it does anything. An edit or a half-done create can take an
 * inherited `create_before_destroy` from an object: see cases/lifecycle/inherited-create-first-is-lost.
 */
function isRefusedWhole({ diagnostics, events, wrote }) {
  if (!diagnostics[0]?.summary.startsWith("Cycle: ")) return false;
  assert.deepEqual([events ?? [], wrote], [[], {}]);
  return true;
}

test("a plan after an apply is empty, and destroy empties the state and the cloud", async () => {
  let applied = 0;
  for (const seed of SEEDS) {
    const random = seeded(seed);
    let files = {};
    for (let round = 0; round < 3; round++) {
      const edited = { ...files, "main.tf": configuration(random) };
      const result = await run(edited, "apply");
      if (isRefusedWhole(result)) continue;
      assert.deepEqual(result.diagnostics, []);
      files = withWritten(edited, result);
      applied += 1;
      assertTracked(files);
      await assertSettled(files);
    }
    files = await after(files, "destroy");
    assert.deepEqual([objects(files), cloud(files).objects ?? {}], [[], {}]);
  }
  assert.ok(applied > 100);
});

test("a failure at any step loses track of no object, and a second apply converges", async () => {
  let injected = 0;
  for (const seed of SEEDS) {
    const random = seeded(seed);
    const start = { ...(await after(configuration(random), "apply")), "main.tf": configuration(random) };
    const whole = await run(start, "apply");
    if (isRefusedWhole(whole)) continue;
    for (const { action, address } of whole.events) {
      for (const partial of action === "create" ? [false, true] : [false]) {
        const armed = withCloud(start, { failures: [{ address, action, partial }] });
        const result = await run(armed, "apply");
        assert.deepEqual(
          result.diagnostics.map(({ summary }) => summary),
          ["Simulated failure"],
        );
        const failed = withWritten(armed, result);
        assertTracked(failed);
        // Whatever was started and not destroyed is in the state, those that live nowhere else included.
        const count = (kind) => result.events.filter((event) => event.action === kind).length;
        const expected =
          objects(start).length +
          count("create") -
          count("delete") +
          (action === "delete") -
          (action === "create" && !partial);
        assert.equal(objects(failed).length, expected);
        const second = await run(failed, "apply");
        if (partial && isRefusedWhole(second)) continue;
        assert.deepEqual(second.diagnostics, []);
        const recovered = withWritten(failed, second);
        assertTracked(recovered);
        await assertSettled(recovered);
        injected += 1;
      }
    }
  }
  assert.ok(injected > 200);
});

const BOX = 'resource "acme_box" "a" {\n  size = 1\n}\n';

test("an edit to the cloud is drift, and a deleted object is created again", async () => {
  const files = await after(BOX, "apply");
  const [[id, box]] = Object.entries(cloud(files).objects.acme_box);
  const edited = await run(withCloud(files, { objects: { acme_box: { [id]: { ...box, size: 5 } } } }), "plan");
  assert.deepEqual(
    [edited.plan.resource_drift[0].change.after.size, edited.plan.resource_changes[0].change.actions],
    [5, ["update"]],
  );
  assert.deepEqual(actions(await analyze(withCloud(files, { objects: {} }))), ["create acme_box.a"]);
  await assertSettled({ "main.tf": BOX, [STATE]: files[STATE] });
});

test("an import finds only what the cloud has", async () => {
  const files = { "main.tf": `${BOX}import {\n  to = acme_box.a\n  id = "old"\n}\n` };
  assert.equal((await run(files, "plan")).diagnostics[0].summary, "Cannot import non-existent remote object");
  const imported = await after(withCloud(files, { objects: { acme_box: { old: { size: 1 } } } }), "apply");
  assert.deepEqual(
    objects(imported).map(({ attributes }) => attributes),
    [{ id: "old", size: 1 }],
  );
});

test("a damaged state or cloud gets an error with its place, and nothing is written", async () => {
  for (const path of [STATE, CLOUD]) {
    const { ok, diagnostics, wrote } = await run({ "main.tf": BOX, [path]: '{\n"version": ' }, "apply");
    assert.deepEqual([ok, diagnostics[0].range.filename, wrote], [false, path, {}]);
  }
});

test("the same request gives the same bytes, and another seed other ids", async () => {
  const files = { "main.tf": 'resource "random_pet" "a" {}\nresource "terraform_data" "b" { input = uuid() }\n' };
  const state = async (seed) => (await session.run({ files, args: ["apply"], seed })).wrote[STATE];
  assert.equal(await state(7), await state(7));
  assert.notEqual(await state(7), await state(8));
});
