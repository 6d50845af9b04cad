// What the first answer waits for, and how the other parts of the engine join it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { kilobytes, startColdSite, VISITS } from "./cold.js";
import { Playground, shows } from "./playground.js";
import { isSplit, type Send, startSite } from "./site.js";

const [BUDGET_KB, TABLES_KB] = [1400, 100];
const YAML = 'output "o" {\n  value = yamldecode("a: 4242").a\n}\n';

const skip = !isSplit() && "only an optimised build is split";

test("a first visit gets its answer within 1,400 kB of gzip, from one worker", { skip }, async (t) => {
  const site = await startColdSite();
  t.after(site.stop);
  for (const [name, address] of Object.entries(VISITS)) {
    const cost = await site.visit(address);
    const { tables, rest } = kilobytes(cost);
    const parts = [...cost.files.keys()].flatMap((path) => /parts\/(.*)\.wasm/.exec(path)?.[1] ?? []);
    const account = `${name}: ${rest} kB with the parts [${parts}], and ${tables} kB of tables`;
    t.diagnostic(account);
    assert.ok(rest <= BUDGET_KB && tables <= TABLES_KB, account);
    assert.ok(cost.workers <= 1, `${name} restarted the engine`);
  }
});

/** The page on a host that sends one part through `send`. */
async function withPartThrough(part: string, send: Send, body: (ui: Playground) => Promise<void>) {
  const site = await startSite(async (name, body) => (name.endsWith(`/${part}.wasm`) ? send(name, body) : { body }));
  try {
    const ui = new Playground(await site.browser.newPage({ serviceWorkers: "block" }));
    await ui.page.goto(site.url);
    await shows(ui.plan, "random_pet.cluster", "known after apply");
    await body(ui);
  } finally {
    await site.stop();
  }
}

test("a call waits for a part past the limit on its time, and goes on in the same worker", { skip }, () => {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  return withPartThrough(
    "yaml",
    (_, body) => released.then(() => ({ body })),
    async (ui) => {
      const [worker] = ui.page.workers();
      await ui.page.clock.install();
      const asked = ui.page.context().waitForEvent("request", (request) => request.resourceType() === "xhr");
      await ui.write(YAML);
      await asked;
      await ui.page.clock.runFor(200);
      await ui.page.clock.fastForward(30_000);
      release();
      await shows(ui.plan, "4242");
      assert.ok(worker && ui.page.workers().includes(worker));
    },
  );
});

test("a part that cannot be had is reported, and can be tried again", { skip }, () => {
  let isBroken = true;
  return withPartThrough(
    "yaml",
    async (_, body) => ({ body: isBroken ? Buffer.from("<!doctype html>") : body }),
    async (ui) => {
      await ui.write(YAML);
      await shows(ui.plan, "`yaml` could not be loaded");
      isBroken = false;
      await ui.button("Try again").click();
      await shows(ui.plan, "4242");
    },
  );
});

test("an apply whose part cannot be had says so, and works once it can", { skip }, () => {
  let isBroken = true;
  return withPartThrough(
    "state",
    async (_, body) => ({ body: isBroken ? Buffer.from("<!doctype html>") : body }),
    async (ui) => {
      await ui.button("Apply").click();
      await shows(ui.notices, "could not be loaded", "Your files are unchanged");
      isBroken = false;
      await ui.button("Apply").click();
      await shows(ui.notices, "Apply complete! Resources: 3 added");
    },
  );
});
