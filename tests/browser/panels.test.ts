// What the panels show of addresses and state files, where the names are unusual.
import assert from "node:assert/strict";
import { encodeLink, parseScenario } from "../../wasm/js/scenario/index.js";
import { eventually, pageTest, shows } from "./playground.js";
import { siteOf } from "./visitors.js";

/** As written between quotes. */
const KEY = 'x.y[0]\\"]';

pageTest("the State tab names the file of the workspace that TF_WORKSPACE chooses", async (ui) => {
  const text = '$ env TF_WORKSPACE=dev\n-- main.tf --\nresource "random_pet" "a" {}\n$ apply';
  await ui.page.goto(siteOf(ui) + encodeLink(parseScenario(text)));
  await shows(ui.plan, "No changes");
  const state = await ui.tab("State");
  await shows(state, "terraform.tfstate.d/dev/terraform.tfstate", 'resource "random_pet" "a" {');
  assert.doesNotMatch(await state.innerText(), /# random_pet/);
});

pageTest("Steps follows the cursor into a module, and returns to the instance that was picked there", async (ui) => {
  const text = `-- main.tf --
resource "random_pet" "first" {}
module "m" {
  source   = "./m"
  for_each = toset(["a", "${KEY}"])
}
output "o" { value = 1 }
-- m/main.tf --
resource "random_pet" "inner" {}`;
  await ui.page.goto(siteOf(ui) + encodeLink(parseScenario(text)));
  await shows(ui.plan, "3 to add", "random_pet.inner");
  await ui.press("ControlOrMeta+Home", "ArrowDown");
  const current = ui.plan.locator("article[aria-current]");
  await eventually(async () => assert.equal(await current.count(), 2));

  await ui.button("Steps", ui.plan.getByRole("group", { name: "Show as" })).click();
  const choice = ui.plan.getByRole("combobox", { name: "Resource" });
  const isChosen = (address: string) => eventually(async () => assert.equal(await choice.inputValue(), address));
  await isChosen('module.m["a"].random_pet.inner');
  const picked = `module.m["${KEY}"].random_pet.inner`;
  await choice.selectOption(picked);
  await isChosen(picked);
  await ui.press("ControlOrMeta+Home");
  await isChosen("random_pet.first");
  await ui.press("ArrowDown");
  await isChosen(picked);
});

pageTest("Import proposes an instance whose key holds dots, brackets and a quote", async (ui) => {
  await ui.write(`resource "acme_box" "b" { for_each = toset(["${KEY}"]) }\n`);
  await shows(ui.plan, "1 to add");
  await ui.button("Add an object", await ui.tab("Cloud")).click();
  await ui.answer({ Type: "acme_box", Id: "old" }, "Add");
  await ui.button("Import").click();
  await ui.answer({}, "Add to imports.tf");
  await shows(ui.plan, `acme_box.b["${KEY}"] will be imported`);
});

pageTest("of an argument's flags, only a risk is coloured", async (ui) => {
  await ui.button("Code actions").waitFor();
  await ui.write('resource "random_pet" "a" {\nlength = 2\n}');
  await shows(ui.plan, "1 to add");
  await ui.press("ControlOrMeta+Home", "ArrowDown", "ArrowRight", "F1");
  await shows(ui.page.locator(".docs-card"), "optional");
  assert.deepEqual(await ui.page.locator(".docs-card .tone-destroy").allTextContents(), ["forces replacement"]);
});
