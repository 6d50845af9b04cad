import { pageTest, shows } from "./playground.js";

const users = (names: string) => `locals {
  names = ${names}
}
resource "random_pet" "user" {
  count  = length(local.names)
  prefix = local.names[count.index]
}`;

const OUTPUT = 'output "first" {\n  value = random_pet.user[0].prefix\n}';

pageTest("an index shift has a fix that is previewed, spans files and is undone at once", async (ui) => {
  await ui.write(users('["b", "c"]'));
  await shows(ui.plan, "2 to add");
  await ui.apply("1 apply");
  await ui.write(users('["a", "b", "c"]'));
  await ui.create("outputs.tf", OUTPUT);
  await shows(ui.plan, "must be replaced", "first");
  await shows(ui.problems, "Instances shift to other indexes");

  const preview = ui.button(/^Preview: Use for_each/, ui.problems);
  const dialog = ui.page.getByRole("dialog", { name: /^Preview/ });
  await preview.click();
  await shows(dialog, "main.tf", "+ for_each = toset(local.names)", "outputs.tf", "- value = random_pet.user[0]");
  await ui.page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  await ui.holds(OUTPUT);

  await preview.click();
  await ui.button("Make changes", dialog).click();
  await shows(ui.problems, "No problems");
  await shows(ui.plan, "1 to add", 'random_pet.user["a"] will be created');
  await ui.plan.getByText("must be replaced").first().waitFor({ state: "detached" });

  await ui.press("ControlOrMeta+z");
  await shows(ui.problems, "Instances shift to other indexes");
  await shows(ui.plan, "random_pet.user[0] must be replaced");
  await ui.holds(OUTPUT);
});

pageTest("pasted Terraform 0.11 gets an offer to upgrade it", async (ui) => {
  await ui.write(`variable "sizes" {
  type    = "list"
  default = [7]
}
output "half" {
  value = "\${element(var.sizes, 0) / 2}" # rounded down
}`);
  await shows(ui.problems, "This looks like Terraform 0.11");
  await ui.button(/^Preview: Upgrade/, ui.problems).click();
  const dialog = ui.page.getByRole("dialog", { name: /^Preview/ });
  await shows(dialog, '- type = "list"', "+ value = floor(element(var.sizes, 0) / 2) # rounded down");
  await ui.page.keyboard.press("Enter");
  await shows(ui.problems, "No problems");
  await shows(ui.plan, "half = 3");
});
