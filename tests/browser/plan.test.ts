import assert from "node:assert/strict";
import { eventually, pageTest, shows } from "./playground.js";

const TWO = `resource "terraform_data" "first" {
  input = { name = upper("one") }
}

resource "terraform_data" "second" {
  input = terraform_data.first.id
}
`;

pageTest("the page opens on a plan, and names the version that it follows", async (ui) => {
  await shows(ui.plan, "3 to add", "+ random_pet.cluster will be created", '"10.0.1.10"', "tested mock");
  await shows(ui.page.getByRole("banner"), "OpenTofu 1.11");
});

pageTest("typing a configuration gives its plan, its graph and a diagnostic", async (ui) => {
  await ui.press("ControlOrMeta+a", "Delete");
  await ui.page.keyboard.type('locals {\nsize = 6 * 7\n}\nresource "terraform_data" "typed" {\ninput = local.size');
  await ui.holds('locals {\n  size = 6 * 7\n}\nresource "terraform_data" "typed" {\n  input = local.size\n}');
  await shows(ui.entry("terraform_data.typed"), "+ input = 42", "(known after apply)");

  const graph = await ui.tab("Graph");
  await ui.button("terraform_data.typed, create", graph).waitFor();
  await ui.button("local.size", graph).waitFor();
  assert.equal(await graph.locator(".edge").count(), 1);

  await ui.press("x");
  await shows(ui.problems, "1 error", "Reference to undeclared local value", "main.tf:5:11");
  await ui.button(/^terraform_data.typed, has an error/, graph).waitFor();
  // A redraw of the underlines closes the tooltip, and only a move of the pointer opens it again.
  const tooltip = ui.page.locator(".cm-tooltip-lint", { hasText: "Reference to undeclared local value" });
  await eventually(async () => {
    await ui.page.mouse.move(0, 0);
    await ui.editor.locator(".cm-lintRange-error").first().hover();
    await tooltip.waitFor({ timeout: 3000 });
  });
});

pageTest("a block typed key by key comes out as written, indented and with each bracket once", async (ui) => {
  const text = `locals {
  a = merge({
    b = [
      "\${upper("c")}-d",
    ]
  }, { e = [1] })
}
output "o" {}
`;
  await ui.press("ControlOrMeta+a", "Delete");
  await ui.page.keyboard.type(text.replace(/^ +/gm, ""));
  await ui.holds(text);
});

pageTest("the plan can be read as text and as JSON", async (ui) => {
  await ui.write(TWO);
  await ui.button("Text").click();
  await shows(ui.plan.locator("pre"), "# terraform_data.first will be created", "Plan: 2 to add");
  await ui.button("JSON").click();
  await eventually(async () => {
    const plan = JSON.parse((await ui.plan.locator("pre").textContent()) ?? "");
    assert.deepEqual(plan.resource_changes[0].change.after.input, { name: "ONE" });
  });
  await ui.write("resource {");
  await shows(ui.plan, "No plan to print");
});

pageTest("folds hide their lines and outlast an edit", async (ui) => {
  await ui.write(TWO);
  const first = ui.entry("terraform_data.first");
  await shows(first, '"ONE"');
  await ui.button("Contents of input", first).click();
  await ui.button("Details of terraform_data.second").click();
  await ui.write(`resource "terraform_data" "a" {}\n${TWO}`);
  await ui.entry("terraform_data.a").waitFor();
  await shows(first, "1 line");
  assert.doesNotMatch(await first.innerText(), /ONE/);
  assert.doesNotMatch(await ui.entry("terraform_data.second").innerText(), /input/);
});

pageTest("an entry, a node and a problem lead to their source in another file", async (ui) => {
  await ui.write("");
  await ui.create("other.tf", `# é😀\n${TWO}output "o" { value = var.absent }\n`);
  const fromMain = async (target: ReturnType<typeof ui.button>, selection: string) => {
    await ui.button("main.tf").click();
    await target.click();
    await ui.selects(selection);
  };
  await fromMain(ui.button(/^\+ terraform_data.second/, ui.plan), 'resource "terraform_data" "second"');
  await fromMain(ui.button(/Reference to undeclared input variable/, ui.problems), "var.absent");
  await fromMain(ui.button(/^terraform_data.first/, await ui.tab("Graph")), 'resource "terraform_data" "first"');
});

pageTest("broken text keeps the rest of the plan, and what waits for it is no change", async (ui) => {
  await ui.write(`${TWO.replace('upper("one")', "1 +")}resource "terraform_data" "apart" {}\n`);
  await shows(ui.plan, "Partial plan", "1 to add", "+ terraform_data.apart will be created");
  await shows(ui.problems, "1 error", "main.tf:2");
  assert.doesNotMatch(await ui.entry("terraform_data.second").innerText(), /[-+~] |will be/);
  assert.doesNotMatch(await ui.plan.innerText(), /destroy/);
});

pageTest("nothing above Problems moves when an error comes", async (ui) => {
  const corners = async () => {
    const boxes = await Promise.all([ui.plan, ui.editor, ui.button("Diff")].map((part) => part.boundingBox()));
    return boxes.map(({ x, y }) => [x, y]);
  };
  const before = await corners();
  await ui.write('variable "v" {}\nresource "terraform_data" {');
  await shows(ui.problems, "error");
  assert.deepEqual(await corners(), before);
});

pageTest("a mistake in a test file is underlined while typing, and the plan goes on", async (ui) => {
  await ui.create("main.tftest.hcl", 'run "a" {\n  comand = plan\n}');
  await shows(ui.problems, "Unsupported argument", "main.tftest.hcl:2");
  await shows(ui.editor.locator(".cm-lintRange-error"), "comand");
  await shows(ui.plan, "3 to add");
});

pageTest("a plan of 2,000 entries renders only those in view, down to the last", async (ui) => {
  await ui.write('resource "terraform_data" "many" {\n  count = 2000\n  input = "item ${count.index}"\n}\n');
  await shows(ui.plan, "2000 to add", '"item 0"');
  await eventually(async () => {
    await ui.plan.locator(".entries").evaluate((list) => list.scrollTo(0, list.scrollHeight));
    assert.match(await ui.plan.innerText(), /"item 1999"/);
  });
  assert.ok((await ui.plan.getByRole("article").count()) <= 100);
});

pageTest("a variable without a value gets an input, which a later default overrules", async (ui) => {
  const output = 'output "shout" { value = upper(var.word) }\n';
  await ui.write(`variable "word" {}\n${output}`);
  await shows(ui.problems, "No value for required variable");
  await ui.page.getByRole("textbox", { name: "Value of var.word" }).pressSequentially("typed");
  await shows(ui.plan, '"TYPED"');
  await shows(ui.problems, "No problems");
  await ui.write(`variable "word" { default = "written" }\n${output}`);
  await shows(ui.plan, '"WRITTEN"');
});

pageTest("the console evaluates against the configuration and recalls its history", async (ui) => {
  const panel = await ui.tab("Console");
  const prompt = panel.getByRole("textbox", { name: "Expression" });
  for (const [input, answer] of [
    ['local.subnets["west"]', '"10.0.1.0/24"'],
    ["random_pet.cluster.id", "(known after apply)"],
    ["nothing(1)", "Call to unknown function"],
  ] as const) {
    await prompt.fill(input);
    await prompt.press("Enter");
    await shows(panel.getByRole("log"), answer);
  }
  await prompt.fill("draft");
  for (const key of ["ArrowUp", "ArrowUp"]) await prompt.press(key);
  assert.equal(await prompt.inputValue(), "random_pet.cluster.id");
  for (const key of ["ArrowDown", "ArrowDown"]) await prompt.press(key);
  assert.equal(await prompt.inputValue(), "draft");
});

pageTest(
  "on a phone the code and each panel are tabs, and an entry leads back to the code",
  async (ui) => {
    assert.equal(await ui.plan.isVisible(), false);
    await ui.tab("Plan");
    assert.equal(await ui.editor.isVisible(), false);
    await ui.button(/^\+ random_pet.cluster/).tap();
    await ui.selects('resource "random_pet" "cluster"');
    assert.equal(await ui.page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { viewport: { width: 360, height: 700 }, hasTouch: true },
);

pageTest("the keyboard can leave the editor and reach each panel", async (ui) => {
  await ui.press("Escape", "Tab");
  for (const key of ["Tab", "ArrowLeft"]) await ui.page.keyboard.press(key);
  await ui.page.getByRole("tabpanel", { name: "Console" }).waitFor();
  for (const name of ["Cloud", "State", "Graph"]) {
    await ui.page.keyboard.press("ArrowLeft");
    await ui.page.getByRole("tabpanel", { name }).waitFor();
  }
  await ui.button("var.zones").press("Enter");
  await ui.selects('variable "zones"');
});

pageTest("the console shows the first 5 MB of an answer, and says what it cut", async (ui) => {
  const panel = await ui.tab("Console");
  await panel.getByRole("textbox").fill('join("\\n", [for a in range(1000) : format("%6000d", a)])');
  await panel.getByRole("textbox").press("Enter");
  await shows(panel.locator(".answer strong"), "Planpad shows the first 5 MB. 1,001,009 more characters are cut.");
});

pageTest("an entry says when the real provider may plan it otherwise", async (ui) => {
  await ui.write(`resource "aws_sfn_state_machine" "flow" {
  role_arn   = "arn:aws:iam::123456789012:role/flow"
  definition = "{}"
}

resource "aws_vpc" "main" {}
`);
  await shows(ui.entry("aws_sfn_state_machine.flow"), "Not sure:", "code of its own for definition");
  await shows(ui.entry("aws_vpc.main"), "will be created");
  assert.doesNotMatch(await ui.entry("aws_vpc.main").innerText(), /Not sure/);
});
