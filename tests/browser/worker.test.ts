// Faults are planted in the running worker, since no input should be able to cause them.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, type Playground, pageTest, shows } from "./playground.js";

const CRASH = "Object.fromEntries = () => { throw new WebAssembly.RuntimeError('unreachable') }; 0";
/** Only for an analysis. Any other call that went unanswered would just bring a new worker for the next one. */
const SILENCE = "const answer = self.onmessage; self.onmessage = (e) => e.data.method === 'analyze' || answer(e); 0";

/** `yamldecode` needs the whole engine, so no new worker takes the place of the one with the fault. */
async function plant(ui: Playground, fault: string): Promise<void> {
  await ui.create("other.tf", 'output "other" { value = yamldecode("kept") }');
  await shows(ui.plan, '"kept"');
  await ui.button("main.tf").click();
  const engines = ui.page.workers().filter((worker) => worker.url().includes("engine"));
  assert.ok(engines.length);
  for (const worker of engines) await worker.evaluate(`if (self.name !== "compare") { ${fault} }`);
}

pageTest("after a crash the text is intact, no old plan shows, and the next edit plans every file", async (ui) => {
  await plant(ui, CRASH);
  await ui.write('output "a" { value = 1 + 1 }');
  await shows(ui.plan, "The engine stopped", "unreachable");
  assert.equal(await ui.plan.getByRole("article").count(), 0);
  await ui.holds('output "a" { value = 1 + 1 }');
  await ui.press("End", "Enter");
  await shows(ui.plan, "a = 2", '"kept"');
  await ui.press("ControlOrMeta+z", "ControlOrMeta+z");
  await shows(ui.plan, "random_pet.cluster");
});

pageTest("an engine that never answers is ended, and can be tried again", async (ui) => {
  await plant(ui, SILENCE);
  await ui.page.clock.install();
  await ui.write('output "a" { value = 2 + 2 }');
  // The limit starts only when the call has its turn, which may be after the first leap.
  await eventually(async () => {
    await ui.page.clock.fastForward(10_001);
    assert.match(await ui.plan.innerText(), /more than 10 seconds/);
  });
  await ui.holds('output "a" { value = 2 + 2 }');
  await ui.button("Try again").click();
  await shows(ui.plan, "a = 4", '"kept"');
});

pageTest("a failed download of the engine is reported, and can be tried again", async (ui) => {
  await ui.page.route("**/engine.wasm*", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await ui.page.reload();
  await shows(ui.plan, "503");
  await ui.button("Try again").click();
  await shows(ui.plan, "3 to add");
});

pageTest("a slow download of a cloud's table outlasts both an edit and the limit on a call", async (ui) => {
  let [downloads, hasArrived] = [0, false];
  await ui.page.context().route("**/tables/aws.json", async (route) => {
    // Compare's worker asks for it too, but only after the plan.
    if (!hasArrived) {
      downloads += 1;
      await sleep(11_000);
    }
    hasArrived = true;
    await route.continue();
  });
  const vpc = (block: string) => `resource "aws_vpc" "a" { cidr_block = "${block}" }`;
  await ui.write(vpc("10.1.0.0/16"));
  await eventually(async () => assert.equal(downloads, 1));
  // Long enough for an edit to abandon an analysis that was computing.
  await sleep(3000);
  await ui.write(vpc("10.2.0.0/16"));
  await shows(ui.entry("aws_vpc.a"), '"10.2.0.0/16"', "enable_dns_support");
  assert.equal(downloads, 1);
});
