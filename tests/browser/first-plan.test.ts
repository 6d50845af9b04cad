// What the first plan waits for, and how the rest of the engine joins it.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { brotliCompressSync, gunzipSync } from "node:zlib";
import { joinParts } from "../../web/engine/parts.js";
import { eventually, Playground, shows } from "./playground.js";
import { startSite } from "./site.js";

const BUDGET_BYTES = 1_000_000;

/** The page on a host that holds back the rest of the engine, with the files that it has sent. */
async function withoutTheRest(body: (ui: Playground, sent: Buffer[], release: () => void) => Promise<void>) {
  const sent: Buffer[] = [];
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const site = await startSite(async (name, file) => {
    if (name.endsWith("engine-rest.bin")) await released;
    else sent.push(file);
    return { body: file };
  });
  try {
    const ui = new Playground(await site.browser.newPage({ serviceWorkers: "block" }));
    await ui.page.goto(site.url);
    await shows(ui.plan, "random_pet.cluster", "known after apply");
    await body(ui, sent, release);
  } finally {
    release();
    await site.stop();
  }
}

const skip = process.env.PLANPAD_QUICK === "1" && "this build is not optimised";

test("the first plan needs at most 1,000 kB of Brotli", { skip }, (t) =>
  withoutTheRest(async (ui, sent) => {
    // With what the page fetches straight after it, so that no race decides the figure.
    await ui.page.locator(".inline-value").first().waitFor();
    const bytes = sent.reduce((sum, file) => sum + brotliCompressSync(file).length, 0);
    t.diagnostic(`${bytes} bytes in ${sent.length} files`);
    assert.ok(bytes <= BUDGET_BYTES, `${bytes} bytes`);
  }),
);

test("the first part follows an edit, and what it lacks is answered once the rest arrives", () =>
  withoutTheRest(async (ui, _, release) => {
    await ui.write('resource "random_pet" "other" {\n  prefix = "demo"\n}\n');
    await shows(ui.plan, "random_pet.other");
    await ui.write('output "o" {\n  value = yamldecode("a: 4242").a\n}\n');
    // The page ends the worker when a call needs the rest, and starts no other until that has arrived.
    await eventually(async () => assert.equal(ui.page.workers().length, 0));
    await shows(ui.plan, "random_pet.other");
    release();
    await shows(ui.plan, "4242");
  }));

test("a command that the first part lacks runs once, on the whole", () =>
  withoutTheRest(async (ui, _, release) => {
    await ui.button("Apply").click();
    release();
    await ui.step("1 apply").waitFor();
    await shows(ui.plan, "Applied");
    await shows(ui.problems, "No problems");
  }));

test("the two parts make the very engine of the package", () => {
  const releases = new URL("../../dist/v/", import.meta.url);
  const part = (name: string) => readFileSync(new URL(`${readdirSync(releases)[0]}/${name}`, releases));
  const whole = readFileSync(new URL("../../wasm/lib/engine.wasm", import.meta.url));
  assert.ok(whole.equals(joinParts(part("engine.wasm"), gunzipSync(part("engine-rest.bin")))));
});
