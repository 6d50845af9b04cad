import assert from "node:assert/strict";
import { pageTest, shows } from "./playground.js";

const holding = (input: string) => `resource "terraform_data" "a" { input = "${input}" }\n`;

pageTest("apply fills the state and empties the plan, and destroy empties the state", async (ui) => {
  await ui.apply("1 apply");
  await shows(ui.notices, "Apply complete! Resources: 3 added");
  await shows(ui.plan, "No changes");
  const state = await ui.tab("State");
  await shows(state, "3 objects", 'terraform_data.server["west"]', '"10.0.1.10"', "Outputs", "subnets");

  const tabs = ui.page.getByRole("navigation", { name: "Files" });
  assert.deepEqual(await tabs.getByRole("button").allInnerTexts(), ["main.tf"]);
  await ui.button("terraform.tfstate", state).click();
  await shows(ui.editor, '"version":4');
  await ui.button("main.tf", tabs).click();

  await ui.button("Destroy").click();
  await ui.step("2 destroy").waitFor();
  await shows(state, "The state is empty");
  await ui.step("1 apply").click();
  await shows(state, "3 objects");
});

pageTest("a step shows its files, plan and state, and the present comes back with its undo history", async (ui) => {
  await ui.write(holding("one"));
  await ui.apply("1 apply");
  await ui.write(holding("two"));
  await ui.apply("2 edit, apply");
  await ui.write(holding("unapplied"));

  await ui.step("1 apply").click();
  await ui.holds(holding("one"));
  await shows(await ui.tab("State"), '"one"');
  await ui.step("2 edit, apply").click();
  await shows(await ui.tab("Plan"), "No changes");
  await ui.button("Before").click();
  await shows(ui.plan, '"one" -> "two"');

  await ui.step("now").click();
  await ui.holds(holding("unapplied"));
  await shows(ui.plan, '"two" -> "unapplied"');
  assert.equal(await ui.timeline.getByRole("combobox").count(), 0);
  await ui.press("ControlOrMeta+z");
  await ui.holds(holding("two"));
});

pageTest("a change at an earlier step starts a branch, and both keep their work", async (ui) => {
  await ui.write(holding("one"));
  await ui.apply("1 apply");
  await ui.button("Destroy").click();
  await ui.step("2 destroy").waitFor();
  await ui.write(holding("first draft"));

  await ui.step("1 apply").click();
  await ui.write(holding("other"));
  await shows(ui.notices, "Started branch 2");
  await ui.apply("2 edit, apply");
  await ui.write(holding("second draft"));

  const branch = ui.timeline.getByRole("combobox", { name: "Branch" });
  await branch.selectOption({ index: 0 });
  await ui.holds(holding("first draft"));
  await shows(ui.plan, "will be created");
  await ui.step("2 destroy").waitFor();
  await branch.selectOption({ index: 1 });
  await shows(ui.plan, '"other" -> "second draft"');
});

pageTest("apply uses the variables' inputs, and one that cannot start is no step", async (ui) => {
  await ui.write('variable "word" {}\noutput "secret" {\n  value = upper(var.word)\n  sensitive = true\n}\n');
  await ui.button("Apply").click();
  await shows(ui.notices, "failed: No value for required variable");
  await ui.page.getByRole("textbox", { name: "Value of var.word" }).fill("typed");
  await ui.apply("1 apply");

  const output = await ui.row("State", "secret");
  await shows(output, "(sensitive value)");
  assert.doesNotMatch(await ui.page.content(), /TYPED/);
  await ui.button("Show", output).click();
  await shows(output, '"TYPED"');
});

pageTest("a damaged state is named, and apply leaves it as it is", async (ui) => {
  await ui.create("terraform.tfstate", "damaged");
  await shows(await ui.tab("State"), "The state cannot be shown");
  await ui.button("Apply").click();
  await shows(ui.notices, "apply failed");
  await ui.holds("damaged");
});

pageTest(
  "on a phone Apply and the timeline are in reach, and nothing overflows",
  async (ui) => {
    await ui.apply("1 apply");
    await ui.step("1 apply").tap();
    await ui.button("Before").tap();
    await shows(await ui.tab("Plan"), "3 to add");
    await shows(await ui.tab("Cloud"), "+30 days");
    assert.equal(await ui.page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { viewport: { width: 360, height: 700 }, hasTouch: true },
);
