// Long work shows progress and can be stopped. A call is made long by keeping it from its worker, not by its size.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { encodeLink, parseScenario, scenarioOfFiles } from "../../wasm/js/scenario/index.js";
import { eventually, type Playground, pageTest, shows } from "./playground.js";
import { siteOf } from "./visitors.js";

/** From now on a message for a worker is dropped if its JSON matches. Without a pattern, none is. */
async function hold(ui: Playground, pattern?: string): Promise<void> {
  await ui.page.evaluate(`{
    window.held = ${JSON.stringify(pattern)};
    const post = (window.post ??= Worker.prototype.postMessage);
    Worker.prototype.postMessage = function (message) {
      if (!window.held || !new RegExp(window.held).test(JSON.stringify(message))) post.call(this, message);
    };
  }`);
}

const STEPS = `-- main.tf --
resource "terraform_data" "kept" {}
$ apply
$ taint terraform_data.kept
$ state list
`;

async function stopReplay(ui: Playground): Promise<void> {
  await hold(ui, '"taint"');
  await ui.visit(encodeLink(parseScenario(STEPS)));
  await shows(ui.plan, "Replaying the earlier steps", "Command 2 of 3");
  assert.equal(await ui.plan.getByRole("progressbar").getAttribute("value"), "1");
  await ui.button("Stop").click();
  await shows(ui.plan, "have not been replayed");
  await hold(ui);
}

pageTest("a link's replay is stopped, stays so through an edit, and is taken up again", async (ui) => {
  await stopReplay(ui);
  await ui.press("ControlOrMeta+End");
  await ui.page.keyboard.insertText('output "mine" { value = 7 }');
  await ui.button("Apply").click();
  await shows(ui.notices, "failed");
  await shows(ui.problems, "The replay was stopped");
  await ui.button("Replay them").click();
  await shows(ui.plan, "tainted", "mine = 7");
  await ui.step("2 taint").waitFor();
});

pageTest("after a stopped replay, the files can be planned without the steps", async (ui) => {
  await stopReplay(ui);
  await ui.button(/^Go on without them/).click();
  await shows(ui.plan, "terraform_data.kept will be created");
  assert.equal(await ui.timeline.getByRole("radio").count(), 1);
});

pageTest("Share says when it takes long, and a stopped one makes no link", async (ui) => {
  await hold(ui, "share.review");
  await ui.button("Share").click();
  await shows(ui.notices, "making the link");
  await ui.button("Stop").click();
  await ui.write('output "after" { value = 1 }');
  await shows(ui.plan, "after = 1");
  assert.equal(await ui.page.getByRole("dialog").count(), 0);
  assert.equal(new URL(ui.page.url()).hash, "");
  await hold(ui);
  await ui.button("Share").click();
  await eventually(async () => assert.match(ui.page.url(), /#s\d\./));
});

pageTest("Minimise counts its attempts, and Stop ends its worker and keeps the best so far", async (ui) => {
  const text = 'locals {\nfine = "one"\nbroken = var.missing\n}\n';
  await ui.page.goto(siteOf(ui) + encodeLink(scenarioOfFiles({ "main.tf": text, "other.tf": "locals {}\n" })));
  await shows(ui.problems, "undeclared input variable");
  await ui.button("Share").click();
  await ui.button("Minimise…").click();
  const dialog = ui.page.getByRole("dialog", { name: "Minimise" });
  await shows(dialog, "Steps, files, blocks");
  // Once it has dropped a file, the search seems to go on for ever.
  const named = await Promise.all(
    ui.page.workers().map(async (one) => [one, await one.evaluate("self.name")] as const),
  );
  const [searcher] = named.find(([, name]) => name === "minimise") ?? assert.fail("no worker");
  await searcher.evaluate(`{
    const post = self.postMessage;
    let isSilent = false;
    self.postMessage = (reply) => {
      if (!isSilent) post(reply);
      isSilent ||= reply.progress?.best?.size.files === 1;
    };
    setInterval(() => isSilent && post({ waiting: true }), 500);
  }`);
  await ui.button("Minimise", dialog).click();
  await shows(dialog, "Minimising: ", "1 of 2 files, after");
  await Promise.all([searcher.waitForEvent("close"), ui.button("Stop", dialog).click()]);
  await shows(dialog, "Stopped: ", "1 of 2 files");
  await ui.button("Open the result").click();
  await ui.button("Back to my work").waitFor();
  await shows(ui.editor, "broken = var.missing");
  assert.equal(await ui.button("other.tf").count(), 0);
});

pageTest("a large graph draws what is in sight, sketches the rest, and is exported whole", async (ui) => {
  await ui.write(Array.from({ length: 700 }, (_, i) => `resource "terraform_data" "r${i}" {}`).join("\n"));
  const graph = await ui.tab("Graph");
  const box = (i: number) => graph.locator(`[role=button][aria-label^="terraform_data.r${i},"]`);
  await box(699).waitFor();
  await graph.locator(".sketched").waitFor();
  assert.equal(await box(0).count(), 0);
  await ui.press("ControlOrMeta+Home");
  await box(0).waitFor();
  await box(1).waitFor();
  const [download] = await Promise.all([ui.page.waitForEvent("download"), graph.getByTitle("Export as SVG").click()]);
  const file = await readFile(await download.path(), "utf8");
  assert.equal(
    new Set(file.match(/<text [^>]*font-family[^>]*>terraform_data\.r\d+</g)?.map((text) => text.split(">")[1])).size,
    700,
  );
});

pageTest("formatting a long file keeps the cursor and the view where they were", async (ui) => {
  await ui.write(Array.from({ length: 300 }, (_, i) => `locals {\nname${i}="value${i}"\n}`).join("\n"));
  await ui.press("ControlOrMeta+Alt+g");
  await ui.page.getByRole("textbox", { name: "Go to line" }).fill("452:10");
  await ui.page.keyboard.press("Enter");
  await ui.press("Shift+End");
  await ui.selects('alue150"');
  const top = async () => (await ui.editor.locator(".cm-line", { hasText: "value150" }).boundingBox())?.y;
  const before = await top();
  await ui.button("Format").click();
  await shows(ui.editor, 'name150 = "value150"');
  await ui.press();
  await ui.selects('alue150"');
  assert.equal(await top(), before);
});
