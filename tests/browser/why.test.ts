import assert from "node:assert/strict";
import { eventually, focused, type Playground, pageTest, shows } from "./playground.js";

const CHAIN = (words: number) => `variable "words" { default = ${words} }
resource "random_pet" "name" { length = var.words }
locals { tags = { name = random_pet.name.id } }
resource "terraform_data" "server" {
  input = local.tags
}
`;

const lit = (ui: Playground, expected: string[]) =>
  eventually(async () => assert.deepEqual(await ui.editor.locator(".lit").allTextContents(), expected));

pageTest("Why? leads from an unknown to its origin, lights each link, and follows the text", async (ui) => {
  await ui.write(CHAIN(2));
  const entry = ui.entry("terraform_data.server");
  const why = entry.locator(".line", { hasText: "name = (known after apply)" }).getByRole("button", { name: "Why?" });
  await why.click();
  const answer = entry.getByRole("region", { name: "Why terraform_data.server.input.name" });
  await shows(answer, "comes from local.tags.name", "random_pet.name.id is decided by the provider when it creates");
  await lit(ui, ['resource "random_pet" "name"', "random_pet.name.id", "local.tags"]);

  await ui.page.keyboard.press("Tab");
  await lit(ui, ["local.tags"]);
  await answer.getByRole("button").nth(1).hover();
  await lit(ui, ["random_pet.name.id"]);
  await answer.getByRole("button").last().click();
  await ui.selects('resource "random_pet" "name"');

  await ui.write(CHAIN(2).replace("random_pet.name.id", "uuid()"));
  await shows(answer, "calls uuid");
  await answer.getByRole("button").first().press("Escape");
  await answer.waitFor({ state: "detached" });
  await lit(ui, []);
  await focused(why);
});

pageTest("Why? explains a replacement, and Show steps gives both of its plans", async (ui) => {
  await ui.write(CHAIN(2));
  await shows(ui.plan, "2 to add");
  await ui.apply("1 apply");
  await ui.write(CHAIN(3));
  const entry = ui.entry("random_pet.name");
  await shows(entry, "must be replaced");
  await ui.button("Why?", entry.locator("header")).click();
  await shows(entry.getByRole("region"), "changes from 2 to 3", "var.words is 3, taken from its default");

  await ui.button("Show steps", entry).click();
  const tables = ui.plan.getByRole("table");
  await shows(
    tables.first(),
    "Prior state Configuration Proposed Provider's plan",
    "length forces replacement 2 3 3 3",
  );
  await shows(tables.last(), "planned again with no prior state");
  await ui.plan.getByRole("combobox", { name: "Resource" }).selectOption("terraform_data.server");
  await shows(ui.plan, "updated in place");
});

pageTest("the cursor marks its entries and brings them into sight, and an entry lights its block", async (ui) => {
  await ui.write('resource "random_pet" "a" { count = 70 }\n\nresource "random_pet" "z" {\n}');
  const current = ui.plan.locator("article[aria-current]");
  await shows(current, "random_pet.z");
  await eventually(async () => {
    const [entry, panel] = [await current.boundingBox(), await ui.plan.boundingBox()];
    assert.ok(entry && panel && entry.y >= panel.y && entry.y < panel.y + panel.height);
  });
  await current.locator("header").hover();
  await lit(ui, ['resource "random_pet" "z"']);

  await ui.press("ControlOrMeta+Home");
  await shows(current.first(), "random_pet.a[");
  await ui.press("ArrowDown");
  await eventually(async () => assert.equal(await current.count(), 0));
});

pageTest("a change that the plan's text hides is put into words", async (ui) => {
  await ui.write('resource "terraform_data" "a" { input = ["x"] }');
  await shows(ui.plan, "terraform_data.a");
  await ui.apply("1 apply");
  await ui.write('resource "terraform_data" "a" { input = toset(["x"]) }');
  await shows(ui.entry("terraform_data.a"), "Easy to miss: input changes type");
});
