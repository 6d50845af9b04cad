// The tour and the playground work with no pointer, and the focus can always be seen.
import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { eventually, focused, type Playground, pageTest, shows } from "./playground.js";

const MOST_STOPS = 120;

/** Presses Tab until the target has the focus, leaving the editor as its description says to. */
async function reach(ui: Playground, target: Locator, key = "Tab"): Promise<void> {
  await target.waitFor();
  for (let left = MOST_STOPS; !(await hasFocus(target)); left--) {
    assert.ok(left, `Tab never reaches ${target}`);
    if (await ui.page.evaluate(() => document.activeElement?.matches(".cm-content"))) await press(ui, "Escape");
    await press(ui, key);
  }
  assert.ok(await target.isVisible());
}

async function activate(ui: Playground, target: Locator, key = "Tab"): Promise<void> {
  await reach(ui, target, key);
  assert.notEqual(await target.evaluate((element) => getComputedStyle(element).outlineStyle), "none", `${target}`);
  await press(ui, "Enter");
}

async function press(ui: Playground, ...keys: string[]): Promise<void> {
  for (const key of keys) await ui.page.keyboard.press(key);
}

function hasFocus(target: Locator): Promise<boolean> {
  return target.evaluate((element) => element === document.activeElement);
}

for (const width of [1280, 390]) {
  pageTest(
    `a lesson is read, solved and left by keyboard, ${width} px wide`,
    async (ui) => {
      const link = (name: string) => ui.page.getByRole("link", { name, exact: true });
      await activate(ui, link("Learn"));
      await activate(ui, link("Start the tour"));
      await focused(ui.page.getByRole("heading", { name: "What Terraform does" }));
      await activate(ui, link("Next lesson"), "Shift+Tab");
      await focused(ui.page.getByRole("heading", { name: "Blocks and values" }));
      await activate(ui, ui.page.getByText("Hint", { exact: true }));
      await shows(ui.page.getByRole("complementary"), "60 minutes");
      if (width < 760) await activate(ui, ui.button("Go to the code"));
      else await reach(ui, ui.editor);
      await focused(ui.editor);
      await press(ui, "ControlOrMeta+End", "ArrowUp", "ArrowUp", "End", "Backspace");
      await ui.page.keyboard.type("var.hours * 60");
      await activate(ui, link("Next: True or false"), "Shift+Tab");
      await focused(ui.page.getByRole("heading", { name: "True or false" }));

      await activate(ui, ui.page.getByText("Solution", { exact: true }));
      await activate(ui, ui.button("Use this solution"));
      await activate(ui, link("Next: Types"), "Shift+Tab");
      await focused(ui.page.getByRole("heading", { name: "Types" }));
    },
    { viewport: { width, height: 800 } },
  );
}

pageTest("the playground is edited, applied, questioned and shared by keyboard", async (ui) => {
  await activate(ui, ui.button("Skip to the code"));
  await focused(ui.editor);
  await press(ui, "ControlOrMeta+a");
  await ui.page.keyboard.insertText('resource "random_pet" "a" {\nlength = 3\n}');
  await shows(ui.entry("random_pet.a"), "will be created");

  const why = ui.plan.getByRole("button", { name: /^Why\?/ }).first();
  await activate(ui, why);
  await eventually(async () => assert.equal(await why.getAttribute("aria-expanded"), "true"));
  await press(ui, "Escape");

  await activate(ui, ui.button("Apply"), "Shift+Tab");
  await ui.step("1 apply").waitFor();
  await reach(ui, ui.page.getByRole("tab", { name: "Plan" }), "Shift+Tab");
  await press(ui, "ArrowRight", "ArrowRight");
  await shows(ui.page.getByRole("tabpanel", { name: "State" }), "random_pet.a");
  await press(ui, "End");
  const terminal = ui.page.getByRole("tabpanel", { name: "Console" });
  await reach(ui, terminal.getByRole("textbox"));
  await ui.page.keyboard.type("random_pet.a.length * 111\n");
  await shows(terminal, "333");

  await reach(ui, ui.step("now"));
  await press(ui, "ArrowLeft");
  await eventually(async () => assert.ok(await ui.step("1 apply").isChecked()));
  await press(ui, "ArrowRight");

  await activate(ui, ui.button("Format"), "Shift+Tab");
  await shows(ui.editor, "length = 3");
  await eventually(async () => assert.match(await ui.text(), /\n {2}length/));
  await activate(ui, ui.button("Share"));
  await ui.page.getByRole("dialog").waitFor();
  await press(ui, "Escape");
  await focused(ui.button("Share"));
});

pageTest("whoever tabs into the editor is told how to leave it", async (ui) => {
  await reach(ui, ui.editor);
  const hint = ui.page.getByText("Esc, then Tab, leaves the editor");
  await hint.waitFor();
  await press(ui, "Escape", "Tab");
  await hint.waitFor({ state: "hidden" });
});
