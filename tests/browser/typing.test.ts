// A small workspace is planned on the page's own thread while a key is down, and anything heavier in the worker.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, type Playground, pageTest, shows } from "./playground.js";

/** Presses the key, and gives the plan's text as it is in the frame that first shows the edit. */
async function planInFrameOf(ui: Playground, key: string): Promise<string> {
  await ui.page.evaluate(`void (window.seen = new Promise((resolve) => {
    const read = () => resolve(document.getElementById("panel-Plan").textContent);
    const everything = { subtree: true, childList: true, characterData: true };
    new MutationObserver(() => requestAnimationFrame(read)).observe(document.querySelector(".cm-content"), everything);
  }))`);
  await ui.page.keyboard.press(key);
  return ui.page.evaluate("window.seen");
}

pageTest("a key's plan is in the key's own frame, and the worker still answers about it", async (ui) => {
  await ui.write('resource "terraform_data" "a" {\ninput = "1"\ncount = 1\n}');
  await ui.press("ControlOrMeta+Home", "ArrowDown", "End", "ArrowLeft");
  let text = "1";
  // The first keys come before the page's own instance has started, which waits for a pause.
  await eventually(async () => {
    await sleep(1100);
    text += "1";
    assert.ok((await planInFrameOf(ui, "1")).includes(`"${text}"`));
  });
  assert.ok((await planInFrameOf(ui, "2")).includes(`"${text}2"`));
  await shows(await ui.type("terraform_data.a[0].input"), `"${text}2"`);

  await ui.tab("Plan");
  await ui.press("ControlOrMeta+End", "ArrowLeft", "ArrowLeft", "0", "0", "0");
  await shows(ui.plan, "1000 to add");
  await shows(ui.problems, "No problems");
});
