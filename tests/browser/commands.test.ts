import assert from "node:assert/strict";
import { eventually, pageTest, shows } from "./playground.js";

const EAST = 'terraform_data.server["east"]';

pageTest("plan options show while they are on, and hold for both the plan and Apply", async (ui) => {
  await ui.button("Options").click();
  await ui.answer({ "-target": "random_pet.cluster", "-exclude": EAST }, "Set");
  await shows(ui.page.getByRole("dialog"), "cannot go with");
  await ui.answer({ "-exclude": "" }, "Set");
  await shows(ui.page.getByRole("region", { name: "Active options" }), "-target=random_pet.cluster");
  await shows(ui.plan, "1 to add");
  await ui.apply("1 apply");
  await shows(ui.notices, "1 added");

  await ui.button("Options").click();
  await ui.answer({ "-target": "", "-exclude": EAST }, "Set");
  await shows(ui.plan, "1 to add", 'terraform_data.server["west"]');
  await ui.button(`Remove -exclude=${EAST}`).click();
  await shows(ui.plan, "2 to add");

  await ui.button("Options").click();
  await ui.page.getByRole("checkbox", { name: "-destroy" }).check();
  await ui.answer({}, "Set");
  await shows(ui.plan, "random_pet.cluster will be destroyed");
});

pageTest("an object can be tainted, untainted and replaced, and one apply spends -replace", async (ui) => {
  await ui.apply("1 apply");
  await ui.button("Taint", await ui.row("State", EAST)).click();
  await shows(await ui.tab("Plan"), `${EAST} is tainted`);
  await ui.button("Untaint", await ui.row("State", EAST)).click();
  await ui.step("3 untaint").waitFor();
  await ui.button("Replace", await ui.row("State", EAST)).click();
  await shows(ui.plan, `${EAST} will be replaced, as requested`);
  await ui.apply("4 apply");
  await shows(ui.plan, "No changes");
});

pageTest("the console runs commands as a shell would split them, and those that write are steps", async (ui) => {
  await shows(await ui.type("tofu apply -auto-approve"), "Apply complete!", "Changed terraform.tfstate");
  await shows(await ui.type("state list"), "random_pet.cluster", EAST);
  await shows(await ui.type(`state rm '${EAST}'`), "Removed");
  await shows(await ui.type(`plan -destroy -target 'terraform_data.server["west"]'`), "1 to destroy");
  await shows(await ui.type('console upper("a b")'), '"A B"');
  await shows(await ui.type("terraform.workspace"), '"default"');
  await shows(await ui.type("tofu aply"), "no command named");
  await shows(await ui.type("taint 'open"), "never closed");
  await shows(ui.timeline, "1 apply 2 state rm now");
  await shows(await ui.tab("Plan"), "1 to add");
});

pageTest("Enter continues an expression that is still open, until its last line is empty", async (ui) => {
  await shows(await ui.type('upper("${lower("http://x")}")'), '"HTTP://X"');
  const prompt = ui.page.getByRole("textbox", { name: "Expression" });
  const continued = async (line: string) => {
    await prompt.fill(line);
    await prompt.press("Enter");
    await ui.page.waitForFunction(
      (text) => (document.activeElement as HTMLTextAreaElement).value === text,
      `${line}\n`,
    );
  };
  await continued("max(41,");
  await prompt.pressSequentially("4000 + 2)");
  await prompt.press("Enter");
  await shows(await ui.tab("Console"), "4002");
  await continued("max(1,");
  await prompt.press("Enter");
  await shows(await ui.tab("Console"), "Missing expression");
});

pageTest("a command's change to a file can be undone in the editor", async (ui) => {
  await ui.write("locals {\na=1\n}\n");
  await ui.type("fmt");
  await ui.holds("locals {\n  a = 1\n}\n");
  await ui.press("ControlOrMeta+z");
  await ui.holds("locals {\na=1\n}\n");
});

pageTest("each run of a test has its own result", async (ui) => {
  const run = (name: string, n: number) => `run "${name}" {
  assert {
    condition     = length(local.subnets) == ${n}
    error_message = "Expected ${n} subnets."
  }
}
`;
  await ui.create("main.tftest.hcl", run("two", 2) + run("three", 3));
  await ui.button("Test").click();
  const panel = ui.page.getByRole("tabpanel", { name: "Console" });
  await shows(panel.getByRole("list", { name: "main.tftest.hcl" }), "two pass three fail");
  await shows(panel, "Expected 3 subnets.", "1 passed, 1 failed");
});

pageTest("stepping through an apply shows what waits for what, and changes nothing", async (ui) => {
  const base = (n: number) => `resource "terraform_data" "base" { triggers_replace = ${n} }\n`;
  await ui.write(`${base(1)}resource "terraform_data" "gone" { input = terraform_data.base.id }\n`);
  await ui.apply("1 apply");
  const graph = await ui.tab("Graph");
  await ui.button("Step through").click();
  await shows(graph, "Step 1, as it ran", "1 of 2");

  await ui.write(base(2));
  const status = graph.getByRole("status");
  await shows(status, "destroy terraform_data.gone", "no longer in the configuration", "Waits for nothing");
  await ui.button("Next operation").click();
  await shows(status, "destroy terraform_data.base main.tf:1", "Waits for destroy terraform_data.gone");
  await eventually(async () => assert.equal(await graph.locator(".edge.lit").count(), 1));
  await ui.button("3. terraform_data.base, create").click();
  await shows(status, "create terraform_data.base", "destroy terraform_data.base");
  await shows(ui.timeline, "1 apply now");
  await shows(await ui.tab("State"), "terraform_data.gone");
});

pageTest("a long apply is drawn a part at a time, down to its last operation", async (ui) => {
  await ui.write('resource "terraform_data" "many" { count = 500 }\n');
  const graph = await ui.tab("Graph");
  await ui.button("Step through").click();
  await shows(graph, "1 of 500");
  await graph.getByRole("slider", { name: "Operation" }).press("End");
  await ui.button(/^500\. terraform_data.many/).waitFor();
  assert.ok((await graph.locator(".box").count()) <= 80);
});
